package sym

import (
	"math"
	"slices"

	"github.com/spf13/cast"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

const (
	// maxScale is the most steps that a ladder has between one whole number and the next.
	maxScale = 1e6
	// maxSteps keeps a number of steps within what a float64 and an int both hold exactly.
	maxSteps = 1 << 53
)

// Ladder holds the conditions that a number is at least k, sorted by k.
type Ladder []Rung

// Rung is the condition that a number is at least K.
type Rung struct {
	K     int
	Holds cond.Cond
}

// climb returns the rung for k, and adds it between its neighbours if it is new.
func (a *atoms) climb(l *Ladder, k int, newAtom func() cond.Cond) cond.Cond {
	i, found := slices.BinarySearchFunc(*l, k, func(r Rung, k int) int { return r.K - k })
	if !found {
		holds := newAtom()
		if i > 0 {
			holds = a.conds.And(holds, (*l)[i-1].Holds)
		}
		if i < len(*l) {
			holds = a.conds.Or(holds, (*l)[i].Holds)
		}
		*l = slices.Insert(*l, i, Rung{k, holds})
	}
	return (*l)[i].Holds
}

// bound is the least of the numbers from limit on, or with strict of those above it.
type bound struct {
	limit  float64
	strict bool
}

// steps returns the least number of steps of 1/scale that is within the bound.
func (b bound) steps(scale int) int {
	at := min(max(b.limit*float64(scale), -maxSteps), maxSteps)
	if whole := math.Round(at); isNear(at, whole) {
		return int(whole) + int(cond.Of(b.strict))
	}
	return int(math.Ceil(at))
}

// beforeTruncation returns the bound that a number meets when its whole part meets b.
func (b bound) beforeTruncation() bound {
	k := b.steps(1)
	if k > 0 {
		return bound{limit: float64(k)}
	}
	return bound{float64(k - 1), true}
}

// isNear allows for the error of scaling a decimal fraction.
func isNear(a, b float64) bool { return math.Abs(a-b) < 1e-7 }

// scaleFor returns the steps to a whole number that leave room between numbers with as many decimals as x.
func scaleFor(x float64) int {
	scale := 1
	for scale < maxScale/10 && !isNear(x*float64(scale), math.Round(x*float64(scale))) {
		scale *= 10
	}
	if scale > 1 {
		scale *= 10
	}
	return scale
}

// withLadder returns the questions about a path, with the first rungs of its ladder. The number is taken to be
// whole and not negative, unless a known value of the path or the first bound that it meets shows otherwise.
func (a *atoms) withLadder(n *values.Node, first bound) *Questions {
	p := a.Asked(n)
	if p.Size != nil {
		return p
	}
	p.scale = scaleFor(first.limit)
	signed := first.steps(p.scale) <= 0 && !n.NonNegative
	for _, known := range n.Known {
		if values.KindOf(known.Value).May(values.Number) {
			x := cast.ToFloat64(known.Value)
			p.scale, signed = max(p.scale, scaleFor(x)), signed || x < 0
		}
	}
	set := a.PathTruth(n)
	if p.Size = (Ladder{{1, set}}); signed {
		negative := a.pathAtom(n, Question{Kind: asksNegative}, p.stepsOf(n.Default) < 0, cond.Change)
		p.Size = Ladder{{0, a.conds.And(set, negative).Not()}, {1, a.conds.And(set, negative.Not())}}
	}
	return p
}

// isSigned reports whether the ladder goes below zero.
func (p *Questions) isSigned() bool { return len(p.Size) > 0 && p.Size[0].K <= 0 }

// stepsOf returns where a value stands on the ladder.
func (p *Questions) stepsOf(value any) int {
	if x, ok := value.(float64); ok {
		return bound{limit: x}.steps(max(p.scale, 1))
	}
	return Measure(value) * max(p.scale, 1)
}

// pathWithin is the condition that a number, or the length of anything else, is within a bound.
func (a *atoms) pathWithin(n *values.Node, b bound) cond.Cond {
	p := a.withLadder(n, b)
	k := b.steps(p.scale)
	if k <= 0 && !p.isSigned() {
		return cond.True
	}
	return a.climb(&p.Size, k, func() cond.Cond {
		holds, flip := p.stepsOf(n.Default) >= k, cond.Change
		if holds && values.KindOf(n.Default) == values.Map {
			flip = cond.Never
		}
		return a.pathAtom(n, Question{asksAtLeast, float64(k) / float64(p.scale)}, holds, flip)
	})
}

// PathAtLeast is the condition that a map or a list has k entries or more.
func (a *atoms) PathAtLeast(n *values.Node, k int) cond.Cond {
	if k <= 0 {
		return cond.True
	}
	return a.pathWithin(n, bound{limit: float64(k)})
}

// Number returns the number that is not zero, meets the rungs that hold and no other, and is nearest to the usual one.
func (p *Questions) Number(usual any, holds func(cond.Cond) bool) any {
	least, most := 1, math.MaxInt
	if p.isSigned() {
		least = math.MinInt
	}
	for _, r := range p.Size {
		if !holds(r.Holds) {
			most = r.K - 1
			break
		}
		least = r.K
	}
	scale := max(p.scale, 1)
	steps := max(least, min(p.stepsOf(usual), most))
	if steps%scale == 0 {
		return steps / scale
	}
	return float64(steps) / float64(scale)
}

// Measure returns a number as an int, or the length of a map or a list.
func Measure(value any) int {
	switch value := value.(type) {
	case []any:
		return len(value)
	case map[string]any:
		return len(value)
	}
	return cast.ToInt(value)
}

// counted returns the path whose number or length the value is, or nil, and whether only its whole part is taken.
func counted(v *Value) (n *values.Node, truncated bool) {
	kinds := values.Number
	for v.Form == Unknown && len(v.Args) == 1 {
		switch v.Name {
		case "int", "int64", "atoi":
			truncated = true
		case "float64":
		case "len":
			kinds = values.Collection
		default:
			return nil, false
		}
		v = v.Args[0].Bare()
	}
	if v.Form == Ref && (v.Kinds.Is(kinds) || v.Node.Default == nil && v.Kinds.May(kinds)) {
		return v.Node, truncated
	}
	return nil, false
}

func countable(v *Value) bool {
	n, _ := counted(v)
	return n != nil || v.Form == Unknown && v.Name == "len" && v.Args[0].Form != Unknown && v.Args[0].Form != Ref
}

// atLeast is the condition that a number is k or more.
func (d *Domain) atLeast(v *Value, k int) cond.Cond { return d.within(v, bound{limit: float64(k)}) }

// within is the condition that a number is within a bound.
func (d *Domain) within(v *Value, b bound) cond.Cond {
	isLength := v.Form == Unknown && v.Name == "len"
	switch n, truncated := counted(v); {
	case v.Form == Const:
		x := cast.ToFloat64(v.Const)
		return cond.Of(x > b.limit || x == b.limit && !b.strict)
	case v.Form == Choice && v.size <= MaxWalk:
		return d.either(v.Cond, d.within(v.Args[0], b), d.within(v.Args[1], b))
	case n != nil && isLength:
		d.Asked(n).Counted = false
		return d.PathAtLeast(n, b.steps(1))
	case n != nil:
		if d.Asked(n).Counted = true; truncated {
			b = b.beforeTruncation()
		}
		return d.pathWithin(n, b)
	case isLength && b.steps(1) <= 1:
		return d.Conds.Or(cond.Of(b.steps(1) <= 0), d.Truth(v.Args[0]))
	case v.Form == Unknown && (v.Name == "int" || v.Name == "int64") && v.Args[0].Form == Choice && v.Args[0].Kinds.Is(values.Number):
		return d.within(v.Args[0], b.beforeTruncation())
	}
	test := "ge"
	if v.Kinds == values.Int {
		b = bound{limit: float64(b.steps(1))} // so that > 1 and >= 2 are one guess
	} else if b.strict {
		test = "gt"
	}
	return d.Guess(d.Result(test, values.Bool, d.Result("float64", values.Float, v), d.Constant(b.limit)))
}

// equalsNumber is the condition that a countable value is x.
func (d *Domain) equalsNumber(v *Value, x float64) cond.Cond {
	if x == 0 {
		// A test for zero is no sign that the number may be negative.
		positive := d.within(v, bound{0, true})
		if n, _ := counted(v); n == nil || !d.Asked(n).isSigned() {
			return positive.Not()
		}
	}
	return d.Conds.And(d.within(v, bound{limit: x}), d.within(v, bound{x, true}).Not())
}

// Less is the condition that a < b, or a <= b with orEqual.
func (d *Domain) Less(a, b *Value, orEqual bool) cond.Cond {
	if b.Form == Const && b.Kinds.May(values.Number) {
		return d.within(a, bound{cast.ToFloat64(b.Const), orEqual}).Not()
	}
	if orEqual || a.Form == Const && a.Kinds.May(values.Number) {
		return d.Less(b, a, !orEqual).Not()
	}
	return d.Guess(d.Result("lt", values.Bool, a, b))
}
