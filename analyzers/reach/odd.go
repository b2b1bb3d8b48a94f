package reach

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// oddValue doubts a route that needs a value which nobody would set.
func (t trial) oddValue() Doubt {
	if _, odd := t.judge.plausible(t.route.passing); odd > 0 || slices.ContainsFunc(t.paths, isOthersSwitch) || slices.ContainsFunc(t.paths, t.hasUnnamedType) {
		return OddValue
	}
	for atom, on := range t.setting {
		// What an absent dependency leaves open the user can set either way, and what some default item lacks is ordinary.
		if n := t.TopicOf(atom).Node; n != nil && !n.Foreign && !n.Partial && t.Conds.Price(atom, on) >= cond.Guess {
			return OddValue
		}
	}
	if v := t.fault.Culprit; v != nil && v.IsPath() && (t.emptiesExample(v.Node) || t.inventsSection(v.Node)) {
		return OddValue
	}
	return ""
}

// hasUnnamedType reports whether the route is what is left when an item is neither a map nor a string, as no known one is.
func (t trial) hasUnnamedType(n *values.Node) bool {
	const usual = values.Map | values.String
	var excluded, left values.Kind
	for _, o := range t.Asked(n).Kinds {
		if t.Conds.Possible(t.Conds.And(t.route.When, t.Conds.And(t.PathPresent(n), o.Holds))) {
			left |= o.Answer
		} else {
			excluded |= o.Answer
		}
	}
	return n.IsItem && excluded&usual == usual && left.May(values.List) && left.May(values.Bool) &&
		!slices.ContainsFunc(n.Known, func(k values.Known) bool { return !values.KindOf(k.Value).May(usual) })
}

// emptiesExample reports whether the route needs a key of an item to be empty, although every example fills it.
func (t trial) emptiesExample(n *values.Node) bool {
	return isFilledInEveryItem(n) && t.Conds.Implies(t.route.When, t.PathTruth(n).Not())
}

// inventsSection reports whether the route needs the user to set a section around a path that the chart does not offer.
func (t trial) inventsSection(n *values.Node) bool {
	return slices.ContainsFunc(t.paths, func(set *values.Node) bool { return set != n && n.IsWithin(set) && isUndeclared(set) })
}

// isOthersSwitch reports whether a path is a switch that its own section does not offer, and another section
// beside that does. A helper that serves both reads it, but it was never meant to be set here.
func isOthersSwitch(n *values.Node) bool {
	return isUndeclared(n) && n.Parent.Parent != nil && slices.ContainsFunc(n.Parent.Parent.Children(), func(section *values.Node) bool {
		twin := section.Find(n.Key)
		return twin != nil && values.KindOf(twin.Default) == values.Bool
	})
}

// isUndeclared reports whether the chart neither declares nor documents a key.
func isUndeclared(n *values.Node) bool {
	return n.Parent != nil && !n.InItem && len(n.Known) == 0 && !n.Documented
}

// isFilledInEveryItem reports whether a path is a key of an item that only examples show, and each of them fills.
func isFilledInEveryItem(n *values.Node) bool {
	return n.InItem && !n.Declared && !n.Partial && len(n.Known) > 0 && len(n.Known) >= len(n.Parent.Known) &&
		!slices.ContainsFunc(n.Known, func(k values.Known) bool { return !values.Truth(k.Value) })
}

// suggestedType doubts a route on which a path of unknown type has the one that a shared helper tests for.
// The helper has that branch for the sake of other values.
func (t trial) suggestedType() Doubt {
	for _, n := range t.paths {
		options := t.Asked(n).Kinds
		i := slices.IndexFunc(options, func(o sym.Option[values.Kind]) bool { return t.holds(o.Holds) })
		if i <= 0 || n.Kinds|values.Nil != values.Any && n.Kinds.May(options[i].Answer) {
			continue
		}
		if t.isTypedBySharedHelper(n) {
			return SuggestedType
		}
	}
	return ""
}

// isTypedBySharedHelper reports whether a path's type is tested, and each such test is also made of other values.
func (t trial) isTypedBySharedHelper(n *values.Node) bool {
	ref, calls, tested := t.Ref(n), t.TypeTests(), false
	for _, call := range calls {
		isOther := func(other *flow.Call) bool { return other.Node == call.Node && !other.Context().Same(call.Context()) }
		if len(call.Args) == 0 || !call.Context().Contains(sym.Variable, ref.Same) {
			continue
		}
		if tested = true; !slices.ContainsFunc(calls, isOther) {
			return false
		}
	}
	return tested
}
