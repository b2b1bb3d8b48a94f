package compare

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

// checkObjects compares each document that differs under the values that its own version suggests.
func (c *comparison) checkObjects() {
	// A change that only shows under refused values is given up after this many.
	const maxRefused = 8
	tried, reported, refused := map[string]bool{}, map[ruptureKey]bool{}, map[ruptureKey]int{}
	var found []objectFinding
	for _, t := range c.trials() {
		key := t.key() + encode(t.kinds)
		if tried[key] {
			continue
		}
		tried[key] = true
		ruptures := slices.DeleteFunc(c.rupturesUnder(t.scenario, t.kinds), func(r rupture) bool { return reported[r.key()] })
		for _, r := range ruptures {
			if refused[r.key()] >= maxRefused {
				continue
			}
			s, ok := c.accepted(t.scenario, func(s scenario) bool { return r.isAmong(c.rupturesUnder(s, t.kinds)) })
			if !ok || !c.selectsItsPods(r.old, s) {
				refused[r.key()]++
				continue
			}
			reported[r.key()] = true
			found = append(found, c.explain(r, s))
		}
	}
	for _, f := range mergeByCause(found) {
		c.report(f.rule, f.Finding)
	}
	if len(c.unread) > 0 {
		c.notify("the names of some objects cannot be worked out without rendering, so they were not compared (-f compares a release in full): %s", listOf(c.unread))
	}
}

// objectFinding is the finding of a rupture, before it is merged with others.
type objectFinding struct {
	lint.Finding
	rule    *lint.Rule
	rupture rupture
}

// explain returns the finding of a rupture under the least values that it needs.
func (c *comparison) explain(r rupture, s scenario) objectFinding {
	kinds := []string{r.old.Kind}
	least, when := c.least(s, func(s scenario) bool { return r.isAmong(c.rupturesUnder(s, kinds)) && !c.isRefused(s) })
	f := c.describe(c.traced(r, least), least)
	f.When = when
	if c.Claims {
		f.Proof = c.proveRupture(r, least, s)
	}
	return f
}

// traced returns the rupture again, with objects that know where their text comes from, if they can be worked out.
func (c *comparison) traced(r rupture, s scenario) rupture {
	again := slices.DeleteFunc(c.rupturesBetween(s, s, []string{r.old.Kind}, true), func(other rupture) bool { return other.key() != r.key() })
	if len(again) == 0 {
		return r
	}
	return again[max(slices.IndexFunc(again, func(other rupture) bool { return other.old.ID == r.old.ID }), 0)]
}

func (c *comparison) describe(r rupture, s scenario) objectFinding {
	if r.refusal != nil {
		return objectFinding{c.immutableChange(r, s), upgrade.ImmutableChange, r}
	}
	return objectFinding{c.renamedObject(r, s), upgrade.RenamedObject, r}
}

// mergeByCause makes one finding of those that one line causes.
func mergeByCause(found []objectFinding) []objectFinding {
	var merged []objectFinding
	others := map[int]int{}
	for _, f := range found {
		i := slices.IndexFunc(merged, func(first objectFinding) bool {
			return !first.IsRefuted() && !f.IsRefuted() && first.rule == f.rule && first.Span == f.Span && (first.rupture.next == nil) == (f.rupture.next == nil)
		})
		if i < 0 {
			merged = append(merged, f)
			continue
		}
		if merged[i].rupture.old.ID != f.rupture.old.ID {
			others[i]++
		}
		if len(f.Related) > 0 && !slices.ContainsFunc(merged[i].Related, func(r lint.Related) bool { return r.Span == f.Related[0].Span }) {
			merged[i].Related = append(merged[i].Related, lint.Relate(f.Related[0].Span, "so does "+nameOf(f.rupture.old)+withWhen(f.When)))
		}
	}
	for i, n := range others {
		merged[i].Message += " (and " + phrase.Count(n, "other object") + ")"
	}
	return merged
}
