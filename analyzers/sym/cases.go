package sym

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

const (
	// MaxCases bounds the alternatives that are told apart. A value with more stays whole.
	MaxCases = 24
	// MaxWalk is the size past which a value is not taken apart.
	MaxWalk = 2000
	// MaxNarrowed is that size for lines of output, and for each read of a variable once conditions abound.
	MaxNarrowed = 128
)

// Case is one alternative of a value.
type Case struct {
	When  cond.Cond
	Value *Value
}

// Cases splits a value into alternatives that exclude each other. Text that is
// constant on a path becomes a Const, and a string that is only passed on becomes itself.
func (d *Domain) Cases(v *Value) []Case {
	if v.size <= MaxWalk && (v.size <= MaxNarrowed || !v.Has(Newline) || !v.Has(Variable)) {
		if cases := d.cases(nil, v, cond.True, false); len(cases) <= MaxCases {
			return cases
		}
	}
	return []Case{{cond.True, v}}
}

func (d *Domain) cases(into []Case, v *Value, when cond.Cond, printed bool) []Case {
	if when == cond.False || len(into) > MaxCases {
		return into
	}
	switch v.Form {
	case Choice:
		into = d.cases(into, v.Args[0], d.Both(when, v.Cond), printed)
		return d.cases(into, v.Args[1], d.Both(when, v.Cond.Not()), printed)
	case Text:
		return append(into, Case{when, d.Constant(v.Name)})
	case Print, Tpl:
		return d.cases(into, v.Args[0], when, true)
	case Seq:
		return d.seqCases(into, v, when)
	case Trim:
		for _, c := range d.cases(nil, v.Args[0], when, true) {
			if text, ok := c.Value.Str(); ok {
				c.Value = d.madeOf(strings.TrimSpace(text), c.Value.Traits)
			}
			into = append(into, c)
		}
		return into
	}
	switch {
	case !printed || v.Kinds.Is(values.String):
	case v.Form == Const && v.Const != nil:
		v = d.Constant(fmt.Sprint(v.Const))
	case v.Kinds == values.Bool:
		return d.cases(into, d.Choose(d.Truth(v), d.Constant("true"), d.Constant("false")), when, false)
	default:
		v = d.Wrap(Seq, v)
	}
	return append(into, Case{when, v})
}

// seqCases multiplies out the parts of a Seq for as long as at most one is not constant or empty.
func (d *Domain) seqCases(into []Case, v *Value, when cond.Cond) []Case {
	sofar := []Case{{when, d.Empty}}
	for _, part := range v.Args {
		var next []Case
		for _, before := range sofar {
			for _, c := range d.cases(nil, part, before.When, true) {
				next = append(next, Case{c.When, d.join(before.Value, c.Value)})
			}
		}
		if sofar = next; len(sofar) > MaxCases {
			return append(into, Case{when, v})
		}
	}
	return append(into, sofar...)
}

func (d *Domain) join(a, b *Value) *Value {
	left, leftKnown := a.Str()
	right, rightKnown := b.Str()
	switch {
	case leftKnown && left == "":
		return b
	case rightKnown && right == "":
		return a
	case leftKnown && rightKnown && len(left)+len(right) <= MaxText:
		return d.madeOf(left+right, a.Traits|b.Traits)
	}
	return d.node(Seq, values.String, a, b)
}

// Fixed returns the value as a Const if it is the same scalar on every path.
func (d *Domain) Fixed(v *Value) (*Value, bool) {
	if v.Form != Const && !v.Has(Variable|Branching) {
		if cases := d.Cases(v); len(cases) == 1 {
			v = cases[0].Value
		}
	}
	return v, v.Form == Const
}

// FixedText returns the text of a string that is the same on every path.
func (d *Domain) FixedText(v *Value) (string, bool) {
	v, _ = d.Fixed(v)
	return v.Str()
}

// OverCases applies f to each alternative of v, and joins the results.
func (d *Domain) OverCases(cases []Case, f func(Case) *Value) *Value {
	results := make([]*Value, len(cases))
	for i, c := range cases {
		results[i] = f(c)
	}
	joined := results[len(cases)-1]
	for i := len(cases) - 2; i >= 0; i-- {
		joined = d.Choose(cases[i].When, results[i], joined)
	}
	return joined
}

// Narrow drops the alternatives of a value that cannot be met under a condition.
func (d *Domain) Narrow(v *Value, when cond.Cond) *Value {
	if v.Form != Choice || v.size > MaxWalk || v.size > MaxNarrowed && d.Conds.Len() > plentyOfConditions {
		return v
	}
	yes, no := d.Both(when, v.Cond), d.Both(when, v.Cond.Not())
	switch {
	case no == cond.False:
		return d.Narrow(v.Args[0], yes)
	case yes == cond.False:
		return d.Narrow(v.Args[1], no)
	}
	a, b := d.Narrow(v.Args[0], yes), d.Narrow(v.Args[1], no)
	if a == v.Args[0] && b == v.Args[1] {
		return v
	}
	return d.Choose(v.Cond, a, b)
}

// Arms calls visit on each arm of a Choice that can be met under a condition, and on any other value itself.
func (d *Domain) Arms(v *Value, when cond.Cond, visit func(*Value, cond.Cond)) {
	switch {
	case when == cond.False:
	case v.Form == Choice && v.size <= d.Room():
		d.Arms(v.Args[0], d.Both(when, v.Cond), visit)
		d.Arms(v.Args[1], d.Both(when, v.Cond.Not()), visit)
	default:
		visit(v, when)
	}
}
