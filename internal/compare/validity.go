package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

// invalidity is a reason to refuse an object of the new version by itself.
type invalidity struct {
	template, kind, field string
}

// checkReleaseValidity reports the objects that the API server takes from the old version and refuses from the new one.
func (c *comparison) checkReleaseValidity(s scenario, before, after render) {
	if after.failure() != "" || before.failure() != "" {
		return // A required value that is missing prints nothing.
	}
	found, words := c.newInvalidities(before, after)
	for _, each := range found {
		_, needed := neededKeys(c.Given, s, func(s scenario) bool {
			again, _ := c.invalidities(c.engine.upgrade(s, each.template))
			return slices.Contains(again, each)
		})
		f := lint.Finding{Span: c.next.placeIn(each.template, 0), Message: refusalMessage(words[each])}
		if c.Claims {
			f.Proof = c.proof(lint.Confirmed, lint.StageSchema, s, words[each])
		}
		c.reportToUser(upgrade.NewRequirement, f, needed...)
	}
}

// newInvalidities returns those of one render that an earlier one does not have.
func (c *comparison) newInvalidities(before, after render) ([]invalidity, map[invalidity]string) {
	old, _ := c.invalidities(before)
	found, words := c.invalidities(after)
	return slices.DeleteFunc(found, func(each invalidity) bool {
		return slices.ContainsFunc(old, func(was invalidity) bool { return was.kind == each.kind && was.field == each.field })
	}), words
}

// invalidities returns what is wrong with the objects of a render, in words.
func (c *comparison) invalidities(r render) (found []invalidity, words map[invalidity]string) {
	words = map[invalidity]string{}
	add := func(key invalidity, text string) {
		if words[key] == "" {
			found, words[key] = append(found, key), text
		}
	}
	for _, unread := range r.Unread {
		if unread.Template != "" && unread.Kind == "" {
			add(invalidity{template: unread.Template}, "a template prints something that is no object")
		}
	}
	for _, o := range r.Objects {
		for _, refusal := range c.server.Create(o.Body) {
			add(invalidity{o.Template, o.Kind, fieldOf(refusal)}, fmt.Sprintf("%s is invalid: %s", nameOf(o), refusal))
		}
	}
	return found, words
}

func fieldOf(r apiserver.Refusal) string { return strings.Join(r.Path.Keys(), ".") }

// wasInvalid reports whether the API server refused what the old version made of the values that a stop tests.
// The stop then only says so sooner.
func (c *comparison) wasInvalid(s scenario, stop *summary.Stop) bool {
	var tested []*values.Node
	for _, n := range c.next.TestedBy(stop).Sorted() {
		if was := c.old.Flow.Values.Root.At(n.Path()); !values.Truth(was.Default) && !values.Has(s.values, n.Path()) {
			tested = append(tested, was)
		}
	}
	roots := c.old.ManifestsOf(tested)
	count := func(s scenario) int {
		sure, _ := c.faults(c.old, roots, s)
		return sure
	}
	bare := count(s)
	return bare > 0 && slices.ContainsFunc(tested, func(n *values.Node) bool {
		return !n.InItem && n.Parent != nil && count(s.with(values.Nest(n.Path(), summary.Sample))) < bare
	})
}

// faults counts what is wrong with the objects that some templates come to, and what may be.
func (c *comparison) faults(of side, roots []*flow.Frame, s scenario) (sure, unsure int) {
	count := func(isSure bool) {
		if isSure {
			sure++
		} else {
			unsure++
		}
	}
	inv := of.Whole(roots, c.input(s, false))
	for _, o := range inv.Objects {
		for _, refusal := range c.server.Create(o.Body) {
			count(o.IsSure(refusal.Path))
		}
	}
	for _, unread := range inv.Unread {
		count(!unread.Unknown)
	}
	return sure, unsure
}
