package rules

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// maxCallers is the most calls that a finding lists as related.
const maxCallers = 4

// fault is a finding that happens on some paths only. Reporting it works out
// whether any values get there, which ones, and through which calls.
type fault struct {
	// Finding's Span defaults to the place's. When and Claim are filled in.
	lint.Finding
	// at is where it goes wrong, and at.When the whole condition within that frame.
	at flow.Place
	// culprit is the value at fault. A fault in a vendored chart is reported only
	// if a call of this chart passes the culprit in, and then at that call.
	culprit *flow.Value
	// certain drops the fault if it needs an odd value, or a test that the analysis cannot tie to values.
	// It may need as many of those as one of the conditions in reached does, which get to its places at all.
	certain bool
	reached []cond.Cond
	// given are values that the fault needs beyond its condition, such as a particular text.
	given []flow.Assignment
	// claim has the Stage, and the Path and Expect if any. It is zero if there is
	// nothing to observe. Its Place defaults to the place of the fault.
	claim lint.Claim
}

// under returns the place with one more condition.
func (p *Pass) under(at flow.Place, c cond.Cond) flow.Place {
	at.When = p.Flow.Conds.And(at.When, c)
	return at
}

// reportFault reports a fault on the cheapest route to it, and tells whether there is one.
func (p *Pass) reportFault(f fault) bool {
	route, ok := p.Flow.Route(f.at.Frame, f.at.When)
	return ok && p.reportOnRoute(f, route)
}

// reportOnRoute reports a fault on a route that the rule has chosen.
func (p *Pass) reportOnRoute(f fault, route flow.Route) bool {
	if f.certain && !p.isCertain(route, f) {
		return false
	}
	if f.claim.Place.File == nil && f.at.Node != nil {
		f.claim.Place = f.at.Span()
	}
	if f.Span.File == nil && f.at.Node != nil {
		f.Span = f.at.Span()
	}
	if !p.owns(f.Span) && !p.moveToCaller(&f, route) {
		return false
	}
	cost := p.Flow.Conds.Cost(route.When) + cond.Cost(len(f.given))
	if f.Severity == 0 {
		f.Severity = p.rule.Severity
	}
	if !p.improves(f.Finding, cost) {
		return true
	}
	for _, call := range route.Calls[:min(len(route.Calls), maxCallers)] {
		f.relate(call.Span(), "called from here")
	}
	f.When = p.Flow.Describe(route, f.given...)
	p.keep(f.Finding, cost, p.predict(f, route))
	return true
}

func (p *Pass) isCertain(route flow.Route, f fault) bool {
	if p.Flow.IsBlurred(route.When) {
		return slices.ContainsFunc(f.reached, func(c cond.Cond) bool { return p.Flow.Conds.Implies(c, f.at.When) })
	}
	doubts := p.Flow.Doubts(route.When)
	return doubts == 0 || slices.ContainsFunc(f.reached, func(c cond.Cond) bool { return p.Flow.Doubts(c) >= doubts })
}

// moveToCaller moves a fault that stands in no file of this chart to the call that causes it.
func (p *Pass) moveToCaller(f *fault, route flow.Route) bool {
	inner := f.Span
	for _, call := range route.Calls {
		if span := call.Span(); p.owns(span) {
			if inner.File != nil {
				if !passes(call, f.culprit) {
					return false
				}
				f.Related = append(f.Related, lint.Relate(inner, "it goes wrong here"))
			}
			f.Span, f.Fix = span, nil
			return true
		}
	}
	return false
}

// passes reports whether the argument of a call holds a value, other than by way of the root.
func passes(call *flow.Call, v *flow.Value) bool {
	if v == nil {
		return false
	}
	if from, _, ok := v.Missing(); ok {
		v = from
	}
	return call.Args[len(call.Args)-1].Contains(0, func(part *flow.Value) bool {
		return part.Same(v) && !part.IsRoot() ||
			part.Form == flow.Ref && v.Form == flow.Ref && part.Node.Parent != nil && v.Node.IsWithin(part.Node)
	})
}

// owns reports whether a place is in a file that is being linted.
func (p *Pass) owns(span source.Span) bool {
	if p.vendored == nil {
		p.vendored = map[*source.File]bool{}
		for _, c := range p.Chart.All() {
			if !c.Vendored {
				continue
			}
			p.vendored[c.Values] = true
			for _, t := range c.Templates {
				p.vendored[t.File] = true
			}
			for _, file := range c.Files {
				p.vendored[file] = true
			}
		}
	}
	return span.File != nil && !p.vendored[span.File]
}
