package concrete

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

type answer struct{ holds, known bool }

// Holds returns whether a condition holds, where that is known.
func (r *Release) Holds(c cond.Cond) (holds, known bool) {
	if c <= cond.True {
		return c == cond.True, true
	}
	a, done := r.answers[c]
	if !done {
		if r.steps++; r.steps <= maxSteps {
			r.answers[c] = answer{} // for a test that rests on itself
			a = r.decide(c)
		}
		r.answers[c] = a
	}
	return a.holds, a.known
}

func (r *Release) decide(c cond.Cond) (a answer) {
	atom, ifFalse, ifTrue := r.flow.Conds.Top(c)
	if on, known := r.atom(atom); known && on {
		a.holds, a.known = r.Holds(ifTrue)
		return a
	} else if a.holds, a.known = r.Holds(ifFalse); known || !a.known {
		return a
	}
	other, known := r.Holds(ifTrue)
	return answer{other, known && other == a.holds}
}

func (r *Release) atom(atom cond.Atom) (on, known bool) {
	switch about := r.flow.TopicOf(atom); {
	case about.Node != nil:
		value, known := r.path(about.Node)
		return about.Question.Answer(value), known
	case about.Version:
		return about.Question.Answer(r.in.Minor), true
	case about.Upgrade:
		return r.in.Upgrade, true
	case about.API != "":
		return slices.Contains(r.in.APIVersions, about.API), true
	case about.Widened:
		return r.Holds(about.Whole)
	case about.Value != nil:
		value, known := r.Value(about.Value)
		return values.Truth(value), known
	}
	return false, false
}

// runs reports whether the render surely gets to a place.
func (r *Release) runs(at flow.Place) bool {
	frames := map[*flow.Frame]bool{}
	var runs func(flow.Place) bool
	runs = func(at flow.Place) bool {
		if holds, known := r.Holds(at.When); !holds || !known {
			return false
		}
		if len(at.Frame.Callers) == 0 {
			holds, known := r.Holds(at.Frame.Enabled)
			return holds && known
		}
		tried := frames[at.Frame]
		frames[at.Frame] = true
		return !tried && slices.ContainsFunc(at.Frame.Callers, func(call *flow.Call) bool { return runs(call.Place) })
	}
	return runs(at)
}

// Breaks reports whether a chain of fields surely meets a scalar, or nil before its end.
func (r *Release) Breaks(read *flow.Read) bool {
	if read.Result.Form != sym.Ref {
		return false
	}
	base, _ := r.Value(read.Base)
	result, known := r.Value(read.Result)
	isScalar := values.Truth(base) && values.KindOf(base).Is(values.Scalar)
	return known && result == nil && (isScalar || base != nil && len(read.Rest) > 0) && r.runs(read.Place)
}

// Refuses reports whether a call of fail or required surely stops the render.
func (r *Release) Refuses(call *flow.Call) bool {
	if !r.runs(call.Place) {
		return false
	}
	if call.Func == "fail" {
		return true
	}
	value, known := r.Value(call.Args[1])
	return known && (value == nil || value == "")
}
