package flow

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

const (
	// maxCases bounds the alternatives that are told apart. A value with more stays whole.
	maxCases = 24
	// maxWalk is the size past which a value is not taken apart.
	maxWalk = 2000
	// maxNarrowed is that size for lines of output, and for each read of a variable once conditions abound.
	maxNarrowed = 128
)

// Case is one alternative of a value.
type Case struct {
	When  cond.Cond
	Value *Value
}

// Cases splits a value into alternatives that exclude each other. Text that is
// constant on a path becomes a Const, and a string that is only passed on becomes itself.
func (d *Domain) Cases(v *Value) []Case {
	if v.size <= maxWalk && (v.size <= maxNarrowed || !v.Has(Newline) || !v.Has(Variable)) {
		if cases := d.cases(nil, v, cond.True, false); len(cases) <= maxCases {
			return cases
		}
	}
	return []Case{{cond.True, v}}
}

func (d *Domain) cases(into []Case, v *Value, when cond.Cond, printed bool) []Case {
	if when == cond.False || len(into) > maxCases {
		return into
	}
	switch v.Form {
	case Choice:
		into = d.cases(into, v.Args[0], d.both(when, v.Cond), printed)
		return d.cases(into, v.Args[1], d.both(when, v.Cond.Not()), printed)
	case Text:
		return append(into, Case{when, d.constant(v.Name)})
	case Print, Tpl:
		return d.cases(into, v.Args[0], when, true)
	case Seq:
		return d.seqCases(into, v, when)
	case Trim:
		for _, c := range d.cases(nil, v.Args[0], when, true) {
			if text, ok := c.Value.Str(); ok {
				c.Value = d.constant(strings.TrimSpace(text))
			}
			into = append(into, c)
		}
		return into
	}
	switch {
	case !printed || v.Kinds.Is(values.String):
	case v.Form == Const && v.Const != nil:
		v = d.constant(fmt.Sprint(v.Const))
	case v.Kinds == values.Bool:
		return d.cases(into, d.choose(d.Truth(v), d.constant("true"), d.constant("false")), when, false)
	default:
		v = d.wrap(Seq, v)
	}
	return append(into, Case{when, v})
}

// seqCases multiplies out the parts of a Seq for as long as at most one is not constant or empty.
func (d *Domain) seqCases(into []Case, v *Value, when cond.Cond) []Case {
	sofar := []Case{{when, d.empty}}
	for _, part := range v.Args {
		var next []Case
		for _, before := range sofar {
			for _, c := range d.cases(nil, part, before.When, true) {
				next = append(next, Case{c.When, d.join(before.Value, c.Value)})
			}
		}
		if sofar = next; len(sofar) > maxCases {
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
	case leftKnown && rightKnown && len(left)+len(right) <= maxText:
		return d.constant(left + right)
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

// overCases applies f to each alternative of v, and joins the results.
func (d *Domain) overCases(cases []Case, f func(Case) *Value) *Value {
	results := make([]*Value, len(cases))
	for i, c := range cases {
		results[i] = f(c)
	}
	joined := results[len(cases)-1]
	for i := len(cases) - 2; i >= 0; i-- {
		joined = d.choose(cases[i].When, results[i], joined)
	}
	return joined
}

// narrow drops the alternatives of a value that cannot be met under a condition.
func (d *Domain) narrow(v *Value, when cond.Cond) *Value {
	if v.Form != Choice || v.size > maxWalk || v.size > maxNarrowed && d.Conds.Len() > plentyOfConditions {
		return v
	}
	yes, no := d.both(when, v.Cond), d.both(when, v.Cond.Not())
	switch {
	case no == cond.False:
		return d.narrow(v.Args[0], yes)
	case yes == cond.False:
		return d.narrow(v.Args[1], no)
	}
	a, b := d.narrow(v.Args[0], yes), d.narrow(v.Args[1], no)
	if a == v.Args[0] && b == v.Args[1] {
		return v
	}
	return d.choose(v.Cond, a, b)
}

// Arms calls visit on each arm of a Choice that can be met under a condition, and on any other value itself.
func (d *Domain) Arms(v *Value, when cond.Cond, visit func(*Value, cond.Cond)) {
	switch {
	case when == cond.False:
	case v.Form == Choice && v.size <= d.room():
		d.Arms(v.Args[0], d.both(when, v.Cond), visit)
		d.Arms(v.Args[1], d.both(when, v.Cond.Not()), visit)
	default:
		visit(v, when)
	}
}
