package compare

import (
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

// rupture is an object of the old release that the upgrade cannot carry over.
type rupture struct {
	// next is the object of the same ID. If there is none, it is the likely successor, or nil.
	old, next *summary.Object
	// refusal is the API server's answer. It is nil when the object is gone.
	refusal *apiserver.Refusal
}

// ruptureKey is the same for one change under any values.
type ruptureKey struct{ template, kind, field string }

func (r rupture) key() ruptureKey {
	key := ruptureKey{template: r.old.Template, kind: r.old.Kind}
	if r.refusal != nil {
		key.field = r.refusal.Path[:min(len(r.refusal.Path), 2)].String()
	}
	return key
}

func (r rupture) isAmong(ruptures []rupture) bool {
	return slices.ContainsFunc(ruptures, func(other rupture) bool { return other.key() == r.key() })
}

// ruptures compares the objects of two releases.
func (c *comparison) ruptures(old, next *summary.Inventory) []rupture {
	var found []rupture
	for _, was := range old.Objects {
		switch is := next.Find(was.ID); {
		case was.IsHook():
		case is != nil:
			found = append(found, c.refusedChanges(was, is)...)
		case holdsData(was) && !next.MayHide(was.Kind) && !c.mayStay(was):
			found = append(found, rupture{old: was, next: c.replacementOf(was, old, next)})
		}
	}
	return found
}

func (c *comparison) refusedChanges(was, is *summary.Object) (found []rupture) {
	if is.IsHook() || isShortLived(was) || reflect.DeepEqual(was.Body, is.Body) {
		return nil
	}
	for _, refusal := range c.update(was, is) {
		if refusal.Cause == apiserver.Immutable && was.IsSure(refusal.Path) && is.IsSure(refusal.Path) {
			found = append(found, rupture{was, is, &refusal})
		}
	}
	return found
}

// update returns the server's answer. Most scenarios differ in few objects, so it is remembered.
func (c *comparison) update(was, is *summary.Object) []apiserver.Refusal {
	key := show([]any{was.Body, is.Body}, -1)
	refusals, done := c.updates[key]
	if !done {
		refusals = c.server.Update(was.Body, is.Body)
		c.updates[key] = refusals
	}
	return refusals
}

// isShortLived reports whether an object is a Job that the cluster deletes when it is done.
func isShortLived(o *summary.Object) bool {
	_, expires := apiserver.At(o.Body, apiserver.Path{}.Key("spec").Key("ttlSecondsAfterFinished"))
	return expires
}

// checkObjects compares each document that differs under the values that its own version suggests.
func (c *comparison) checkObjects() {
	// A change that only shows under refused values is given up after this many.
	const maxRefused = 8
	tried, reported, refused := map[string]bool{}, map[ruptureKey]bool{}, map[ruptureKey]int{}
	var found []objectFinding
	for _, t := range c.trials() {
		key := t.key() + show(t.kinds, -1)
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

// trial is a scenario under which to compare the objects of some kinds, or of all for nil.
type trial struct {
	scenario
	kinds []string
}

// trials returns those with the fewest values first.
func (c *comparison) trials() []trial {
	var trials []trial
	for _, pair := range [][2]side{{c.old, c.next}, {c.next, c.old}} {
		own, other := pair[0], pair[1]
		for _, d := range own.unlike {
			if own.Summary == c.next.Summary && !slices.ContainsFunc(c.old.unlike, func(old *summary.Document) bool { return old.MayBe(d.Kinds) }) {
				continue
			}
			probes, all := own.Probes(d, other.documents)
			if !all {
				c.notify("%s has too many ways through it: it was compared under %d sets of values", d.Root.Template.Name, summary.MaxProbes)
			}
			for i, probe := range probes {
				s, ok := c.installed(probe, c.old.names)
				if ok {
					trials = append(trials, trial{s, d.Kinds})
				}
				if ok && i == 0 {
					// Charts shorten their names for a release that is named after them.
					trials = append(trials, trial{scenario{s.values, c.old.Chart.Name}, d.Kinds})
				}
			}
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return c.distance(a.scenario) - c.distance(b.scenario) })
	return trials
}

// distance counts the ways in which a scenario departs from the defaults.
func (c *comparison) distance(s scenario) (n int) {
	if s.release != c.Name {
		n++
	}
	for _, value := range s.values {
		if table, ok := value.(map[string]any); ok && len(table) > 0 {
			n += c.distance(scenario{table, c.Name})
		} else {
			n++
		}
	}
	return n
}

func (c *comparison) rupturesUnder(s scenario, kinds []string) []rupture {
	return c.rupturesBetween(s, s, kinds, false)
}

// rupturesBetween works out both versions as upgrades, so that what a chart does on every upgrade is no change.
func (c *comparison) rupturesBetween(old, next scenario, kinds []string, trace bool) []rupture {
	inventory := func(of side, s scenario) *summary.Inventory {
		documents := slices.DeleteFunc(slices.Clone(of.unlike), func(d *summary.Document) bool { return !d.MayBe(kinds) })
		inv := of.Inventory(documents, c.input(s, true), trace)
		for _, unread := range inv.Unread {
			if unread.Unknown && (unread.Kind == "" || summary.HasImmutableFields(unread.Kind)) && of.Summary == c.next.Summary && !slices.Contains(c.unread, unread.Template) {
				c.unread = append(c.unread, unread.Template)
			}
		}
		return inv
	}
	before := inventory(c.old, old)
	if len(before.Objects) == 0 {
		return nil
	}
	// A template's other documents come with it, and their counterparts may be in templates that do not.
	return slices.DeleteFunc(c.ruptures(before, inventory(c.next, next)), func(r rupture) bool {
		return kinds != nil && !slices.Contains(kinds, r.old.Kind) ||
			r.refusal == nil && c.next.Inventory(c.next.documents, c.input(next, true), false).Find(r.old.ID) != nil
	})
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
			return !isRefuted(first.Finding) && !isRefuted(f.Finding) && first.rule == f.rule && first.Span == f.Span && (first.rupture.next == nil) == (f.rupture.next == nil)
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
		merged[i].Message += " (and " + plural(n, "other object") + ")"
	}
	return merged
}
