package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

// maxRounds is the most values of one key that are tried on a schema.
const maxRounds = 16

// checkSchema looks for values that the old version invites and the new one's schema refuses.
// Each round gives every key the next of those values.
func (c *comparison) checkSchema() {
	if !c.schemasDiffer() {
		return
	}
	reported := map[string]bool{}
	base := scenario{c.old.Accepted(), c.Name}
	try := func(given map[string]any, onlyKeys bool) {
		s := base.with(given)
		for _, refusal := range c.newRefusals(s) {
			if key := strings.Join(refusal.Path, "\x00"); !reported[key] && (refusal.Extra || !onlyKeys) {
				reported[key] = c.reportSchema(refusal, base, s)
			}
		}
	}
	root := valueChange{c.old.Flow.Values.Root, c.next.Flow.Values.Root}
	try(nil, false)
	for round := range maxRounds {
		given := c.meantInRound(root, round)
		if len(given) == 0 {
			break
		}
		try(given, false)
	}
	try(c.unsetKeys(root), true)
}

// reportSchema reports a refusal under the least values that it needs, unless the old version does not take those.
func (c *comparison) reportSchema(refusal values.Violation, base, s scenario) bool {
	least, when := c.least(s, func(s scenario) bool {
		return slices.ContainsFunc(c.next.SchemaRefusals(c.input(s, true)), sameAs(refusal))
	})
	in := c.input(base.with(least.values), false)
	if len(c.old.SchemaRefusals(in)) > len(c.old.SchemaRefusals(c.input(base, false))) || c.old.Fails(in) {
		return false
	}
	f := schemaFinding(refusal)
	f.When, f.Help = when, "loosen the schema, or say in the notes of a breaking version what to set"
	c.report(upgrade.NewRequirement, f)
	return true
}

// unsetKeys gives a sample to each key that both versions read and that has no default. A closed schema may lack it.
func (c *comparison) unsetKeys(at valueChange) map[string]any {
	given := map[string]any{}
	for _, was := range at.old.Children() {
		is := at.next.Child(was.Key)
		if was.Foreign || !c.old.Printed().Within(was) || !c.next.Printed().Within(is) {
			continue
		}
		if section := c.unsetKeys(valueChange{was, is}); len(section) > 0 {
			given[was.Key] = section
		} else if was.Default == nil && (was.IsOffered() || c.isReadByOwn(was)) {
			given[was.Key] = summary.Sample
		}
	}
	return given
}

// schemasDiffer reports whether the new version has a schema that the old one has not.
func (c *comparison) schemasDiffer() bool {
	return slices.ContainsFunc(c.next.Chart.All(), func(next *chart.Chart) bool {
		return next.Schema != nil && !slices.ContainsFunc(c.old.Chart.All(), func(old *chart.Chart) bool {
			return old.Schema != nil && old.Schema.Text == next.Schema.Text
		})
	})
}

// meantInRound returns, for each key that both versions read, one of the values that the old one invites.
func (c *comparison) meantInRound(at valueChange, round int) map[string]any {
	given := map[string]any{}
	for _, was := range at.old.Children() {
		is := at.next.Child(was.Key)
		if !was.IsOffered() || !c.old.Usage.IsRead(was) || !c.next.Usage.IsRead(is) {
			continue
		}
		if values.KindOf(was.Default) == values.Map && len(was.Children()) > 0 && values.KindOf(is.Default) == values.Map {
			if section := c.meantInRound(valueChange{was, is}, round); len(section) > 0 {
				given[was.Key] = section
			}
		} else if meant := c.old.Meant(was); round < len(meant) && !isBlankText(meant[round]) {
			given[was.Key] = meant[round]
		}
	}
	return given
}

// isBlankText reports whether a value is an empty string, map or list, which nobody sets to mean anything.
func isBlankText(value any) bool { return isBlank(value) && value != false }

// newRefusals returns what only the new version's schemas have against a scenario.
func (c *comparison) newRefusals(s scenario) []values.Violation {
	refusals := c.next.SchemaRefusals(c.input(s, true))
	if len(refusals) == 0 {
		return nil
	}
	old := c.old.SchemaRefusals(c.input(s, false))
	return slices.DeleteFunc(refusals, func(r values.Violation) bool { return slices.ContainsFunc(old, sameAs(r)) })
}

func sameAs(r values.Violation) func(values.Violation) bool {
	return func(other values.Violation) bool { return slices.Equal(r.Path, other.Path) }
}

func schemaFinding(r values.Violation) lint.Finding {
	name := strings.Join(r.Path, ".")
	if name == "" {
		name = "the values"
	}
	if r.Missing {
		return lint.Finding{Span: r.Span, Message: fmt.Sprintf("the new schema requires %s, which the old version installed without", name)}
	}
	return lint.Finding{Span: r.Span, Message: fmt.Sprintf("the new schema refuses %s, which installed before: %s", name, r.Reason)}
}

func (c *comparison) checkReleaseSchema(s scenario) {
	for _, refusal := range c.newRefusals(s) {
		nearest, _ := c.Given.Nearest(refusal.Path)
		c.reportToUser(upgrade.NewRequirement, schemaFinding(refusal), nearest)
	}
}
