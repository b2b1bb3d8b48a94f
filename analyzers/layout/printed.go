package layout

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// Printed is Holes for a trait that constants have too. A constant is laid out as text, so visit gets the action that prints it.
func (t *Text) Printed(conds *cond.Table, traits sym.Traits, when cond.Cond, visit func(*sym.Value, *Trail, cond.Cond)) {
	steps := 0
	var walk func(*Text, cond.Cond)
	walk = func(t *Text, when cond.Cond) {
		for ; t != nil && conds.Possible(when) && steps < 64*maxForms; t = t.before {
			switch steps++; {
			case t.other != nil:
				walk(t.other, conds.And(when, t.when.Not()))
				when = conds.And(when, t.when)
			case t.hole != nil:
				if t.hole.Has(traits) {
					visit(t.hole, t.at.Trail, when)
				}
			case t.at.Literal == nil && t.at.Trail != nil && t.at.Trail.Action.Has(traits):
				visit(t.at.Trail.Action, t.at.Trail, when)
			}
		}
	}
	walk(t, when)
}

// Of lays out one template, also of a vendored chart.
func Of(f *flow.Facts, root *flow.Frame) *Manifest {
	return (&walker{flow: f, conds: f.Conds}).manifestOf(root)
}
