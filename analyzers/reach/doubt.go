package reach

import (
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Doubts counts the guesses and the odd values that a condition needs.
func (f *Facts) Doubts(c cond.Cond) int {
	if f.Conds.Cost(c) == cond.Free || c == cond.False {
		return 0
	}
	c, odd := f.plausible(c)
	setting := f.Conds.Solve(c)
	for _, atom := range f.Conds.Changed(setting) {
		if isOthersSwitch(f.TopicOf(atom).Node) {
			odd++
		}
	}
	return f.Conds.Cost(c).Guesses() + odd + f.staleTests(setting)
}

// isOthersSwitch reports whether a path is a switch that its own section does not offer, and another section
// beside that does. A helper that serves both reads it, but it was never meant to be set here.
func isOthersSwitch(n *values.Node) bool {
	return isUndeclared(n) && n.Parent.Parent != nil && slices.ContainsFunc(n.Parent.Parent.Children(), func(section *values.Node) bool {
		twin := section.Find(n.Key)
		return twin != nil && values.KindOf(twin.Default) == values.Bool
	})
}

// isUndeclared reports whether the chart neither declares nor documents a key. n may be nil.
func isUndeclared(n *values.Node) bool {
	return n != nil && n.Parent != nil && !n.InItem && len(n.Known) == 0 && !n.Documented
}

// staleTests counts the tests that a setting leaves as the defaults have them, although it changes a value
// that they look at in a way that the analysis cannot follow.
func (f *Facts) staleTests(setting cond.Setting) int {
	changed := f.Conds.Changed(setting)
	moved, guessed := map[*values.Node]bool{}, map[*values.Node]bool{}
	for _, atom := range changed {
		about := f.TopicOf(atom)
		if moved[about.Node] = true; about.Node != nil && about.Node.IsItem {
			moved[about.Node.Parent] = true
		}
		for _, n := range pathsIn(about.Value) {
			moved[n], guessed[n] = true, true
		}
	}
	count := 0
	for atom := range setting {
		about := f.TopicOf(atom)
		if !slices.Contains(changed, atom) && (guessed[about.Node] || slices.ContainsFunc(pathsIn(about.Value), func(n *values.Node) bool { return moved[n] })) {
			count++
		}
	}
	return count
}

// FiltersOn reports whether a condition needs a test of a path, or of its key in a loop, to go otherwise than the
// analysis can vouch for. What is known of the path's content then says nothing about what gets through.
func (f *Facts) FiltersOn(c cond.Cond, n *values.Node) bool {
	return f.Conds.Cost(c) >= cond.Guess && slices.ContainsFunc(f.Conds.Changed(f.Conds.Solve(c)), func(atom cond.Atom) bool {
		test := f.TopicOf(atom).Value
		return test != nil && !isWholeTest(test) && slices.ContainsFunc(pathsIn(test), func(tested *values.Node) bool {
			return tested == n || n.IsItem && tested == n.Parent
		})
	})
}

// IsWidened reports whether the cheapest way to a condition goes through a guess that stands for a larger
// condition. Any other test on that way may be one that the guess rules out.
func (f *Facts) IsWidened(c cond.Cond) bool {
	return f.Conds.Cost(c) >= cond.Guess && slices.ContainsFunc(f.Conds.Changed(f.Conds.Solve(c)), func(atom cond.Atom) bool {
		return f.TopicOf(atom).Widened
	})
}

// NeedsUndeclared reports whether the cheapest way to a condition sets a key that the chart neither declares nor documents.
func (f *Facts) NeedsUndeclared(c cond.Cond) bool {
	return slices.ContainsFunc(f.Conds.Changed(f.Conds.Solve(c)), func(atom cond.Atom) bool { return isUndeclared(f.TopicOf(atom).Node) })
}

// GuessesAbout reports whether c rests on a test of the value that the analysis cannot follow.
func (f *Facts) GuessesAbout(c cond.Cond, v *sym.Value) bool {
	return f.Conds.Mentions(c, func(atom cond.Atom) bool {
		tested := f.TopicOf(atom).Value
		return tested != nil && tested.Contains(sym.Variable, v.Same)
	})
}

// MayImplySet reports whether a route rests on something that may go along with setting the path:
// a test of it that the analysis cannot see into, a change to the list item that it lies in or
// a test of which sort of item that is, or a key that nothing documents, whose user has read the template.
func (f *Facts) MayImplySet(route Route, n *values.Node) bool {
	setting := f.Conds.Solve(route.When)
	for atom := range setting {
		if tested := f.TopicOf(atom).Node; n.InItem && tested != nil && tellsItemsApart(tested) && !n.IsWithin(tested) && !tested.IsWithin(n) {
			return true
		}
	}
	return slices.ContainsFunc(f.Conds.Changed(setting), func(atom cond.Atom) bool {
		switch about := f.TopicOf(atom); {
		case about.Value != nil:
			return mayTest(about.Value, n)
		case about.Node == nil || about.Node == n:
			return false
		case about.Node.InItem:
			return n.InItem
		default:
			return len(about.Node.Known) == 0 && !about.Node.Documented && n.IsWithin(about.Node.Parent)
		}
	})
}

// tellsItemsApart reports whether a path lies in an item, and is not the same in all the default ones.
func tellsItemsApart(n *values.Node) bool {
	return n.InItem && (n.Partial || slices.ContainsFunc(n.Known, func(known values.Known) bool {
		return known.Origin == values.FromDefaults && !reflect.DeepEqual(known.Value, n.Default)
	}))
}

// mayTest reports whether a value may depend on a path.
func mayTest(v *sym.Value, n *values.Node) bool {
	return v.Contains(sym.Variable, func(part *sym.Value) bool {
		return part.Form == sym.Unknown && part.Name == "" || part.Form == sym.Ref && (n.IsWithin(part.Node) || part.Node.IsWithin(n))
	})
}

// IsFilledInEveryItem reports whether a value is a key of an item that only examples show, and each of them fills.
func IsFilledInEveryItem(v *sym.Value) bool {
	if v == nil || v.Form != sym.Ref || !v.Node.InItem || v.Node.Declared || v.Node.Partial {
		return false
	}
	known := v.Node.Known
	return len(known) > 0 && len(known) >= len(v.Node.Parent.Known) && !slices.ContainsFunc(known, func(k values.Known) bool { return !values.Truth(k.Value) })
}
