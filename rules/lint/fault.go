package lint

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
)

// maxCallers is the most calls that a finding lists as related.
const maxCallers = 4

// Fault is a finding that happens on some paths only. Reporting it asks the judge
// whether invited values get there, which ones, and through which calls.
type Fault struct {
	// Finding's Span defaults to the place's. When and Claim are filled in.
	Finding
	// At is where it goes wrong, and At.When the whole condition within that frame.
	At flow.Place
	// Culprit is the value at fault. A fault in a vendored chart is reported only
	// if a call of this chart passes the culprit in or lacks a section that a library reads, and then at that call.
	Culprit *sym.Value
	// Absent is the path whose absence is the fault. A rule's faults of one absent section make one finding.
	Absent *values.Node
	// Misspelt is the path that is read in place of a declared one. A rule's faults of one such path make one finding.
	Misspelt *values.Node
	// Via is the route to the fault, for a rule that words it differently for each caller.
	Via *reach.Route
	// Doubt is a reason to stay quiet that package reach has found.
	Doubt reach.Doubt
	// Follows is the place of a fault that this one follows from. Where that is reported under the same values, it stands for both.
	Follows source.Span
	// Mistake is the place of the one mistake behind this fault. The faults that name it make one finding, whatever values each needs.
	Mistake source.Span
	// Repeats names the slip, where one may show in several places. The faults that name it make one finding.
	Repeats Repeat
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

// ReportFault hands a fault to the judge, and tells whether it is reported.
func (p *Pass) ReportFault(f Fault) bool { return p.record(f, p.judge(f)) }

func (p *Pass) judge(f Fault) reach.Verdict {
	return p.Reach.Judge(reach.Fault{At: f.At, Culprit: f.Culprit, Absent: f.Absent, Given: f.Given, Via: f.Via, Doubt: f.Doubt})
}

// record keeps a fault with its verdict, and tells whether it is reported.
func (p *Pass) record(f Fault, verdict reach.Verdict) bool {
	if verdict.Confidence == reach.Impossible {
		return false
	}
	route := verdict.Route
	if f.Predicts.Place.File == nil && f.At.Node != nil {
		f.Predicts.Place = f.At.Span()
	}
	if f.Span.File == nil && f.At.Node != nil {
		f.Span = f.At.Span()
	}
	if !p.Chart.Owns(f.Span) && !p.moveToCaller(&f, route) {
		return false
	}
	p.complete(&f.Finding)
	if f.Dropped = verdict.Doubt; verdict.Supplied {
		f.Severity = min(f.Severity, Warning)
	}
	judged := &entry{Fault: f, verdict: verdict, cost: p.Flow.Conds.Cost(route.When) + cond.Cost(len(f.Given))}
	if p.keep(judged) {
		for _, call := range route.Calls[:min(len(route.Calls), maxCallers)] {
			judged.Relate(call.Span(), "called from here")
		}
		judged.When = p.Reach.Describe(route, f.Given...)
	}
	return verdict.Confidence == reach.Sure
}

// lacksForLibrary reports whether the fault is a section that a library reads from its caller's values, and so the caller's to define.
func (f *Fault) lacksForLibrary() bool {
	owner := f.At.Frame.Template.Chart
	return f.Absent != nil && owner != nil && owner.IsLibrary()
}

// moveToCaller moves a fault that stands in no file of this chart to the call that causes it.
func (p *Pass) moveToCaller(f *Fault, route reach.Route) bool {
	inner := f.Span
	for _, call := range route.Calls {
		if span := call.Span(); p.Chart.Owns(span) {
			if inner.File != nil {
				if !call.Passes(f.Culprit) && !f.lacksForLibrary() {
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
