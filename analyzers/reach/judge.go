package reach

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Fault is something that goes wrong on some paths, as the judge sees it.
type Fault struct {
	// At is where it goes wrong, and At.When the whole condition within that frame.
	At flow.Place
	// Culprit is the value at fault, if there is one.
	Culprit *sym.Value
	// Absent is the path whose absence is the fault, if that is the fault.
	Absent *values.Node
	// Given are values that the fault needs beyond its condition.
	Given []sym.Assignment
	// Via is the one route to judge. When it is nil, the judge takes the best of all.
	Via *Route
	// Doubt is a reason to stay quiet that a function of this package has found already.
	Doubt Doubt
}

// Confidence says how sure it is that a user can meet a fault.
type Confidence uint8

// The confidences.
const (
	// Impossible is a fault that no values lead to.
	Impossible Confidence = iota
	// Dismissed is a fault that is not the chart's, or that no render can settle.
	Dismissed
	// Unsure is a fault that is reported only if a proof confirms it.
	Unsure
	// Sure is a fault that invited values reach.
	Sure
)

// Verdict is what the judge makes of a fault.
type Verdict struct {
	Route      Route
	Confidence Confidence
	// Doubt is the reason why the fault is not Sure.
	Doubt Doubt
	// Supplied is set for an absent path that a values file kept with the chart gives.
	Supplied bool
}

// Judge returns the surest route to a fault, and of those the nearest to the defaults.
// It alone decides whether a fault is reported.
func (f *Facts) Judge(fault Fault) Verdict {
	var best Verdict
	weigh := func(route Route) bool {
		if best.Confidence == Sure && f.Conds.Cost(route.When) >= f.Conds.Cost(best.Route.When) {
			return true
		}
		v := f.judgeOn(route, fault)
		if v.Confidence > best.Confidence || v.Confidence == best.Confidence && f.Conds.Cost(route.When) < f.Conds.Cost(best.Route.When) {
			best = v
		}
		// No caller can make a place cheaper, nor take away a guess that its own frame needs.
		least := f.Conds.Cost(fault.At.When)
		return f.Conds.Cost(best.Route.When) > least || best.Confidence != Sure && least < cond.Guess && fault.Doubt == ""
	}
	if fault.Via != nil {
		weigh(*fault.Via)
	} else {
		f.Routes(fault.At.Frame, fault.At.When, weigh)
	}
	best.Supplied = best.Confidence != Impossible && fault.Absent != nil && f.isSupplied(fault.Absent)
	return best
}

func (f *Facts) judgeOn(route Route, fault Fault) Verdict {
	if fault.Doubt != "" {
		return Verdict{Route: route, Confidence: Dismissed, Doubt: fault.Doubt}
	}
	t := trial{f.solve(route.passing, nil), f, route, fault}
	for _, look := range [...]func(trial) Doubt{trial.unparsed, trial.mayBeSet, trial.mayBeMerged, trial.absentOnOldCluster, trial.otherItems} {
		if doubt := look(t); doubt != "" {
			return Verdict{Route: route, Confidence: Dismissed, Doubt: doubt}
		}
	}
	for _, look := range [...]func(trial) Doubt{trial.guess, trial.staleTest, trial.oddValue, trial.suggestedType, trial.ancientCluster} {
		if doubt := look(t); doubt != "" {
			return Verdict{Route: route, Confidence: Unsure, Doubt: doubt}
		}
	}
	return Verdict{Route: route, Confidence: Sure}
}

// trial is a fault on one route, with the least values that take it.
type trial struct {
	*solution
	judge *Facts
	route Route
	fault Fault
}
