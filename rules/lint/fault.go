package lint

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// maxCallers is the most calls that a finding lists as related.
const maxCallers = 4

// Fault is a finding that happens on some paths only. Reporting it works out
// whether any values get there, which ones, and through which calls.
type Fault struct {
	// Finding's Span defaults to the place's. When and Claim are filled in.
	Finding
	// At is where it goes wrong, and at.When the whole condition within that frame.
	At flow.Place
	// Culprit is the value at fault. A fault in a vendored chart is reported only
	// if a call of this chart passes the culprit in, and then at that call.
	Culprit *sym.Value
	// Certain drops the fault if it needs an odd value, or a test that the analysis cannot tie to values.
	// It may need as many of those as one of the conditions in reached does, which get to its places at all.
	Certain bool
	Reached []cond.Cond
	// Given are values that the fault needs beyond its condition, such as a particular text.
	Given []sym.Assignment
	// Predicts has the Stage, and the Path and Expect if any. It is zero if there is
	// nothing to observe. Its Place defaults to the place of the fault.
	Predicts Claim
}

// Under returns the place with one more condition.
func (p *Pass) Under(at flow.Place, c cond.Cond) flow.Place {
	at.When = p.Flow.Conds.And(at.When, c)
	return at
}

// ReportFault reports a fault on the cheapest route to it, and tells whether there is one.
func (p *Pass) ReportFault(f Fault) bool {
	route, ok := p.Reach.Route(f.At.Frame, f.At.When)
	return ok && p.ReportOnRoute(f, route)
}

// ReportOnRoute reports a fault on a route that the rule has chosen.
func (p *Pass) ReportOnRoute(f Fault, route reach.Route) bool {
	if f.Certain && !p.isCertain(route, f) {
		return false
	}
	if f.Predicts.Place.File == nil && f.At.Node != nil {
		f.Predicts.Place = f.At.Span()
	}
	if f.Span.File == nil && f.At.Node != nil {
		f.Span = f.At.Span()
	}
	if !p.Chart.Owns(f.Span) && !p.moveToCaller(&f, route) {
		return false
	}
	cost := p.Flow.Conds.Cost(route.When) + cond.Cost(len(f.Given))
	if f.Severity == 0 {
		f.Severity = p.rule.Severity
	}
	if !p.improves(f.Finding, cost) {
		return true
	}
	for _, call := range route.Calls[:min(len(route.Calls), maxCallers)] {
		f.Relate(call.Span(), "called from here")
	}
	f.When = p.Reach.Describe(route, f.Given...)
	p.keep(f.Finding, cost, p.predict(f, route))
	return true
}

func (p *Pass) isCertain(route reach.Route, f Fault) bool {
	if p.Reach.IsWidened(route.When) {
		return slices.ContainsFunc(f.Reached, func(c cond.Cond) bool { return p.Flow.Conds.Implies(c, f.At.When) })
	}
	doubts := p.Reach.Doubts(route.When)
	return doubts == 0 || slices.ContainsFunc(f.Reached, func(c cond.Cond) bool { return p.Reach.Doubts(c) >= doubts })
}

// moveToCaller moves a fault that stands in no file of this chart to the call that causes it.
func (p *Pass) moveToCaller(f *Fault, route reach.Route) bool {
	inner := f.Span
	for _, call := range route.Calls {
		if span := call.Span(); p.Chart.Owns(span) {
			if inner.File != nil {
				if !call.Passes(f.Culprit) {
					return false
				}
				f.Related = append(f.Related, Relate(inner, "it goes wrong here"))
			}
			f.Span, f.Fix = span, nil
			return true
		}
	}
	return false
}
