package flow

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// plausible narrows a condition to the values that somebody would really set, where it can.
// It also counts the values that must stay odd: a port of 0, or a mode that no template names.
func (f *Facts) plausible(c cond.Cond) (narrowed cond.Cond, odd int) {
	judged := map[*values.Node]bool{}
	for again := true; again && len(judged) < maxDetours && f.Conds.Possible(c); {
		again = false
		setting := f.Conds.Solve(c)
		for _, atom := range f.Conds.Changed(setting) {
			n := f.subject(atom).node
			if n == nil || judged[n] {
				continue
			}
			named, filled := f.usualValues(n)
			if f.Conds.Holds(named, setting) {
				continue
			}
			judged[n], again = true, true
			if f.affords(c, named) {
				c = f.Conds.And(c, named)
			} else if odd++; f.affords(c, filled) {
				c = f.Conds.And(c, filled)
			}
			break
		}
	}
	return c, odd
}

// affords reports whether c can hold together with another condition, at no further guess.
func (f *Facts) affords(c, also cond.Cond) bool {
	return f.Conds.Cost(f.Conds.And(c, also)).Guesses() <= f.Conds.Cost(c).Guesses()
}

// usualValues returns, for a path whose default is a string or a number that is not empty, the conditions
// that it is one of the constants that the templates know, if they know several, and that it is not empty.
func (f *Facts) usualValues(n *values.Node) (named, filled cond.Cond) {
	if !values.Truth(n.Default) || !values.KindOf(n.Default).May(values.String|values.Number) {
		return cond.True, cond.True
	}
	filled, options := f.pathTruth(n), f.of(n).equals
	if len(options) < 2 {
		return filled, filled
	}
	for _, o := range options {
		named = f.Conds.Or(named, o.holds)
	}
	return f.Conds.And(named, filled), filled
}

// Doubts counts the guesses and the odd values that a condition needs.
func (f *Facts) Doubts(c cond.Cond) int {
	if f.Conds.Cost(c) == cond.Free || c == cond.False {
		return 0
	}
	c, odd := f.plausible(c)
	setting := f.Conds.Solve(c)
	for _, atom := range f.Conds.Changed(setting) {
		if isOthersSwitch(f.subject(atom).node) {
			odd++
		}
	}
	return f.Conds.Cost(c).Guesses() + odd + f.entangled(setting)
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

// entangled counts the tests that a setting leaves as the defaults have them, although it changes a value
// that they look at in a way that the analysis cannot follow.
func (f *Facts) entangled(setting cond.Setting) int {
	changed := f.Conds.Changed(setting)
	moved, guessed := map[*values.Node]bool{}, map[*values.Node]bool{}
	for _, atom := range changed {
		about := f.subject(atom)
		if moved[about.node] = true; about.node != nil && about.node.IsItem {
			moved[about.node.Parent] = true
		}
		for _, n := range pathsIn(about.value) {
			moved[n], guessed[n] = true, true
		}
	}
	count := 0
	for atom := range setting {
		about := f.subject(atom)
		if !slices.Contains(changed, atom) && (guessed[about.node] || slices.ContainsFunc(pathsIn(about.value), func(n *values.Node) bool { return moved[n] })) {
			count++
		}
	}
	return count
}

func pathsIn(v *Value) []*values.Node {
	var paths []*values.Node
	if v != nil && !v.Has(Lookup) {
		v.Search(Variable, func(part *Value) bool {
			if part.Form == Ref {
				paths = append(paths, part.Node)
			}
			return true
		})
	}
	return paths
}

// Screens reports whether a condition needs a test of a path, or of its key in a loop, to go otherwise than the
// analysis can vouch for. What is known of the path's content then says nothing about what gets through.
func (f *Facts) Screens(c cond.Cond, n *values.Node) bool {
	return f.Conds.Cost(c) >= cond.Guess && slices.ContainsFunc(f.Conds.Changed(f.Conds.Solve(c)), func(atom cond.Atom) bool {
		test := f.subject(atom).value
		return test != nil && !isWholeTest(test) && slices.ContainsFunc(pathsIn(test), func(tested *values.Node) bool {
			return tested == n || n.IsItem && tested == n.Parent
		})
	})
}

// IsBlurred reports whether the cheapest way to a condition goes through a guess that stands for a larger
// condition. Any other test on that way may be one that the guess rules out.
func (f *Facts) IsBlurred(c cond.Cond) bool {
	return f.Conds.Cost(c) >= cond.Guess && slices.ContainsFunc(f.Conds.Changed(f.Conds.Solve(c)), func(atom cond.Atom) bool {
		return f.subject(atom).widened
	})
}

// NeedsUndeclared reports whether the cheapest way to a condition sets a key that the chart neither declares nor documents.
func (f *Facts) NeedsUndeclared(c cond.Cond) bool {
	return slices.ContainsFunc(f.Conds.Changed(f.Conds.Solve(c)), func(atom cond.Atom) bool { return isUndeclared(f.subject(atom).node) })
}
