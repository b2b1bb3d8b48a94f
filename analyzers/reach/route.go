// Package reach knows who gets to a place in a template, with which values, and how sure that is.
// Every reason to doubt that a fault can happen is here.
package reach

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Facts answers questions about the ways through the templates of a release.
type Facts struct {
	*flow.Facts
	isSupplied func(*values.Node) bool
	refusals   *refusalIndex
}

// Of returns the ways through what a walk has found.
func Of(f *flow.Facts) *Facts { return &Facts{Facts: f, isSupplied: f.Values.Supplier()} }

const (
	// maxRouteSteps bounds the search for the callers of one place.
	maxRouteSteps = 4000
	// maxDetours bounds the refusals that one route works around.
	maxDetours = 40
)

// Route is a way in which a render gets to a place.
type Route struct {
	Root *flow.Frame
	// Calls leads from the place out to the root.
	Calls []*flow.Call
	// When is the condition of the whole way.
	When cond.Cond
	// passing is When, without the values that the chart itself refuses.
	passing cond.Cond
}

// Routes calls visit for the ways to a frame on which a condition, relative to
// that frame, can hold. It stops when visit returns false.
func (f *Facts) Routes(frame *flow.Frame, when cond.Cond, visit func(Route) bool) {
	steps := 0
	var climb func(*flow.Frame, cond.Cond, []*flow.Call) bool
	climb = func(frame *flow.Frame, when cond.Cond, calls []*flow.Call) bool {
		if steps++; !f.Conds.Possible(when) || steps > maxRouteSteps {
			return steps <= maxRouteSteps
		}
		if len(frame.Callers) == 0 {
			route, ok := f.passable(Route{Root: frame, Calls: calls, When: f.Conds.And(when, frame.Enabled)})
			route.Calls = slices.Clone(calls)
			return !ok || visit(route)
		}
		for _, call := range frame.Callers {
			if !climb(call.Frame, f.Both(when, call.When), append(calls, call)) {
				return false
			}
		}
		return true
	}
	climb(frame, when, nil)
}

// Route returns the way to a frame that needs the fewest changes to the defaults.
func (f *Facts) Route(frame *flow.Frame, when cond.Cond) (best Route, ok bool) {
	f.Routes(frame, when, func(route Route) bool {
		if !ok || f.Conds.Cost(route.When) < f.Conds.Cost(best.When) {
			best, ok = route, true
		}
		return f.Conds.Cost(best.When) > f.Conds.Cost(when)
	})
	return best, ok
}

// passable narrows a route to the values that no fail or required refuses, if there are any.
func (f *Facts) passable(route Route) (Route, bool) {
	route.When, _ = f.plausible(route.When)
	route.passing = route.When
	for range maxDetours {
		if !f.Conds.Possible(route.passing) {
			return route, false
		}
		setting := f.Conds.Solve(route.passing)
		refused := f.refusalUnder(setting)
		if refused == cond.False {
			refused = f.excluded(setting)
		}
		if refused == cond.False {
			break
		}
		route.passing, _ = f.plausible(f.Conds.And(route.passing, refused.Not()))
	}
	return route, f.Conds.Possible(route.passing)
}

// excluded returns the condition that a setting's switches are flipped, if the schema forbids that, and otherwise False.
func (f *Facts) excluded(setting cond.Setting) cond.Cond {
	var switches []*values.Node
	for _, atom := range f.Conds.Changed(setting) {
		if n := f.TopicOf(atom).Node; n != nil && !n.InItem && values.KindOf(n.Default) == values.Bool {
			switches = appendNew(switches, n)
		}
	}
	if !f.Values.Excludes(switches) {
		return cond.False
	}
	flipped := cond.True
	for _, n := range switches {
		flipped = f.Conds.And(flipped, f.PathTruth(n)^cond.Of(values.Truth(n.Default)))
	}
	return flipped
}

// Guesses returns how many tests on the route the analysis cannot tie to values.
func (f *Facts) Guesses(route Route) int { return f.Conds.Cost(route.passing).Guesses() }
