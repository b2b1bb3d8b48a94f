package compare

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

// checkRelease compares the two versions under the user's values alone.
func (c *comparison) checkRelease() {
	s := scenario{c.Given.Values(nil), c.Name}
	var before, after render
	both(func() { before = c.engine.install(s) }, func() { after = c.engine.upgrade(s) })
	control := sync.OnceValue(func() render { return c.engine.control(s) })
	if c.engine.err() != nil {
		return
	}
	if failure := before.failure(); failure != "" {
		c.notify("the old version does not install with these values, so some of its objects may be missing: %s", failure)
	}
	c.checkReleaseObjects(s, before, after, control)
	c.checkReleaseFailures(s, before, after, control)
	c.checkReleaseValidity(s, before, after)
	c.checkReleaseSchema(s)
	c.checkReleaseKeys(s)
}

func (c *comparison) checkReleaseObjects(s scenario, before, after render, control func() render) {
	usual := sync.OnceValue(func() []rupture { return c.ruptures(before.Inventory, control().Inventory) })
	for _, r := range c.ruptures(before.Inventory, after.Inventory) {
		if slices.ContainsFunc(usual(), func(other rupture) bool { return other.key() == r.key() && other.old == r.old }) {
			continue
		}
		var only []string
		if r.refusal != nil {
			only = []string{r.next.Template}
		}
		_, needed := neededKeys(c.Given, s, func(s scenario) bool {
			return r.isAmong(c.ruptures(c.engine.install(s, r.old.Template).Inventory, c.engine.upgrade(s, only...).Inventory))
		})
		shown := r
		if traced := c.traced(r, s); traced.old.ID == r.old.ID && (r.refusal == nil || slices.Equal(traced.refusal.Path, r.refusal.Path)) {
			shown = traced
		}
		f := c.describe(shown, s)
		if c.Claims {
			f.Proof = c.confirm(r, s)
		}
		c.reportToUser(f.rule, f.Finding, needed...)
	}
}

// checkReleaseFailures reports what stops the render of the new version only.
func (c *comparison) checkReleaseFailures(s scenario, before, after render, control func() render) {
	failures := after.Failures
	if after.Refusal != "" && before.Refusal == "" {
		failures = []prove.Failure{{Message: after.Refusal}}
	}
	for _, failure := range failures {
		// Helm's own messages start with a place, which may have moved.
		same := func(other prove.Failure) bool { return causeOf(other) == causeOf(failure) }
		if slices.ContainsFunc(slices.Concat(before.Failures, control().Failures), same) {
			continue
		}
		if !failure.Refused && len(after.Absent) > 0 {
			c.notify("%s does not render without %s, so it was not compared", cmp.Or(failure.Template, "the chart"), strings.Join(after.Absent, ", "))
			continue
		}
		needsCluster := len(c.next.Flow.Calls["lookup"]) > 0 || len(control().Failures) > len(before.Failures)
		if needsCluster && failure.Template != "" && !slices.ContainsFunc(c.engine.renew(s, failure.Template).Failures, same) {
			c.notify("with no cluster to look things up in, the new version refuses the upgrade: %s", phrase.Shorten(strings.Join(strings.Fields(failure.Message), " "), maxShown))
			continue
		}
		_, needed := neededKeys(c.Given, s, func(s scenario) bool {
			return failure.Template == "" || slices.ContainsFunc(c.engine.upgrade(s, failure.Template).Failures, same)
		})
		f := lint.Finding{Span: c.next.placeIn(cmp.Or(failure.Site, failure.Template), failure.Offset), Message: refusalMessage(causeOf(failure))}
		if c.Claims {
			f.Proof = c.proof(lint.Confirmed, lint.StageRender, s, failure.Message)
		}
		c.reportToUser(upgrade.NewRequirement, f, needed...)
	}
}

func causeOf(f prove.Failure) string {
	if at := strings.LastIndex(f.Message, ">: "); at >= 0 && !f.Refused {
		return f.Message[at+len(">: "):]
	}
	return f.Message
}

// reportToUser moves a finding to the last of the user's keys that cause it, or else to the top of their last file.
func (c *comparison) reportToUser(rule *lint.Rule, f lint.Finding, causes ...*setting.Node) {
	var places []source.Span
	for _, key := range causes {
		if key.Parent != nil && key.Place().File != nil {
			places = append(places, key.Place())
		}
	}
	if rule != upgrade.RemovedValue && rule != upgrade.ChangedDefault {
		f.When = strings.Join(c.phrases(causes), " and ")
	}
	if places == nil && c.Top.File != nil {
		places = []source.Span{c.Top}
	}
	if places != nil {
		last := len(places) - 1
		f.Span, f.Related = places[last], slices.Insert(f.Related, 0, lint.Relate(f.Span, "the new version changes here"))
		for _, other := range places[:last] {
			f.Related = append(f.Related, lint.Relate(other, "it also needs this"))
		}
	}
	c.report(rule, f)
}
