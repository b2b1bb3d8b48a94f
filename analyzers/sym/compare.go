package sym

import (
	"strings"

	"github.com/spf13/cast"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Equal returns the condition that eq holds for the two values.
func (d *Domain) Equal(a, b *Value) cond.Cond {
	if a.Form == Const {
		a, b = b, a
	}
	if b.Form == Const && b.Const == "" && a.Kinds == values.String {
		return d.Truth(a).Not()
	}
	equal := cond.False
	for _, x := range d.Cases(a) {
		for _, y := range d.Cases(b) {
			if both := d.Conds.And(x.When, y.When); both != cond.False {
				equal = d.Conds.Or(equal, d.Conds.And(both, d.equalCases(x.Value, y.Value)))
			}
		}
	}
	return equal
}

func (d *Domain) equalCases(a, b *Value) cond.Cond {
	if a.Form == Const {
		a, b = b, a
	}
	switch {
	case a.hash == b.hash, a.Kinds == values.Nil && b.Kinds == values.Nil:
		return cond.True
	case a.Form == Const:
		return cond.Of(a.Kinds.May(values.Number) && b.Kinds.May(values.Number) && cast.ToFloat64(a.Const) == cast.ToFloat64(b.Const))
	case b.Form != Const:
	case a.Form == Ref:
		return d.PathEquals(a.Node, b.Const)
	case b.Const == nil:
		return d.KindIs(a, values.Nil)
	case a.Form == Test && b.Kinds == values.Bool:
		return a.Cond ^ cond.Of(b.Const == false)
	case b.Const == "" && a.Kinds == values.String:
		return d.Truth(a).Not()
	case b.Kinds.May(values.Number) && countable(a):
		return d.equalsNumber(a, cast.ToFloat64(b.Const))
	case b.Kinds == values.String && a.Form == Unknown && (a.Name == "lower" || a.Name == "upper") && a.Args[0].Bare().Form == Ref:
		return d.equalsInAnyCase(a.Args[0].Bare().Node, b)
	}
	return d.Guess(d.symmetric(a, b))
}

// equalsInAnyCase is the condition that a path holds a word, written as its default or an earlier test has it.
func (d *Domain) equalsInAnyCase(n *values.Node, word *Value) cond.Cond {
	text, _ := word.Str()
	for _, known := range d.Candidates(n) {
		if strings.EqualFold(known, text) {
			return d.PathEquals(n, known)
		}
	}
	return d.PathEquals(n, text)
}

// symmetric returns eq of two values, which hashes alike in either order.
func (d *Domain) symmetric(a, b *Value) *Value {
	v := d.Result("eq", values.Bool, a, b)
	v.hash = combine(d.hashOf("eq"), a.hash+b.hash)
	return v
}

// Several returns the condition that a map or list has two entries or more.
func (d *Domain) Several(v *Value) cond.Cond {
	switch {
	case v.Form == Ref:
		return d.PathAtLeast(v.Node, 2)
	case v.Form == Choice && v.size <= MaxWalk:
		return d.either(v.Cond, d.Several(v.Args[0]), d.Several(v.Args[1]))
	case v.Form == Unknown && v.Name == "until":
		return d.atLeast(v.Args[0], 2)
	case v.Form == Unknown && (v.Name == "keys" || v.Name == "sortAlpha" || v.Name == "uniq") && len(v.Args) == 1:
		return d.Several(v.Args[0])
	case v.Form != Dict && v.Form != List:
		return d.Conds.And(d.Truth(v), d.Guess(d.Result("gt", values.Bool, d.Result("len", values.Int, v), d.Constant(1))))
	}
	one, two := cond.False, cond.False
	count := func(when cond.Cond) {
		one, two = d.either(when, cond.True, one), d.either(when, d.Conds.Or(one, two), two)
	}
	for _, m := range d.Members(v) {
		count(m.When)
	}
	for _, spread := range d.Spreads(v) {
		if spread.Value.Form != Ref || !values.Truth(spread.Value.Node.Default) || v.Form == List {
			two = d.Conds.Or(two, d.Conds.And(spread.When, d.Several(spread.Value)))
		}
	}
	return two
}

// Unchanged returns the condition that every path in the value still has its default, so that Default holds.
func (d *Domain) Unchanged(v *Value) cond.Cond {
	unchanged := cond.True
	v.Search(Variable, func(part *Value) bool {
		if part.Form == Ref {
			unchanged = d.Conds.And(unchanged, d.Holds(part.Node, part.Node.Default))
		}
		return true
	})
	return unchanged
}

// Holds returns the condition that a path has the given value, as far as tests can tell.
func (d *Domain) Holds(n *values.Node, value any) cond.Cond {
	if kind := values.KindOf(value); kind.May(values.Collection) {
		return d.Conds.And(d.PathTruth(n)^cond.Of(!values.Truth(value)), d.pathIs(n, kind))
	}
	return d.PathEquals(n, value)
}
