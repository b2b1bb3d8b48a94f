package reach

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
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
			n := f.TopicOf(atom).Node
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
	filled, options := f.PathTruth(n), f.Asked(n).Equals
	if len(options) < 2 {
		return filled, filled
	}
	for _, o := range options {
		named = f.Conds.Or(named, o.Holds)
	}
	return f.Conds.And(named, filled), filled
}

func pathsIn(v *sym.Value) []*values.Node {
	var paths []*values.Node
	if v != nil && !v.Has(sym.Lookup) {
		v.Search(sym.Variable, func(part *sym.Value) bool {
			if part.Form == sym.Ref {
				paths = append(paths, part.Node)
			}
			return true
		})
	}
	return paths
}
