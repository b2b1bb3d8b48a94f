package lint

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/reach"
)

// EachShapeFault calls report for the faults of the output that a slip makes.
// The fault that it gets has its condition, severity and claim, and stands at the offending text.
func (p *Pass) EachShapeFault(slip layout.Slip, report func(*layout.Manifest, *layout.Fault, Fault)) {
	for _, m := range p.Layout.Manifests {
		shapes := slices.Concat(m.InFiles, m.Faults)
		for i := range shapes {
			shape := &shapes[i]
			if shape.Slip() != slip {
				continue
			}
			f := p.InOutput(m, shape.When)
			if f.Culprit = shape.Value; shape.NeedsUnknownShape() && !p.isMeantAsBlock(m, shape) {
				f.Doubt = reach.UnknownShape
			}
			if f.Predicts = Misplaced(shape); shape.Soft || shape.File != nil {
				f.Severity = Warning
			}
			if shape.File != nil {
				f.Relate(shape.File.At.Span(), "Helm takes this file as text, and the fault shows when a program reads it")
			} else if key := p.Kube.CauseOf(shape); key != nil {
				f.Follows = key.At.Span()
			} else if shape.Cause == layout.UnderScalar && shape.Other.Literal == nil {
				f.Follows = shape.Other.Span() // the scalar may be what does not belong there
			}
			// A line may clash with other text on each path, and be blamed on an action on some.
			if shape.At.Literal != nil && !shape.Joins() && shape.Action == nil {
				f.Mistake = shape.At.Span()
			}
			if stray := m.StrayBefore(shape); stray != nil {
				f.Mistake = stray.At.Span()
			}
			if key := m.Unprinted(p.Flow.Conds, shape); key != nil {
				f.blameUnprinted(key)
			}
			report(m, shape, f)
		}
	}
}

// blameUnprinted says that a fault is in an entry whose key is not printed with it. All such entries are one mistake.
func (f *Fault) blameUnprinted(key *layout.Node) {
	f.Mistake = key.At.Span()
	f.Relate(f.Mistake, "it is written for this key, which is not printed on this path")
	if key.Key != "" {
		f.Help = "print " + key.Key + ": whenever it has entries"
	}
}

// isMeantAsBlock reports whether a value of unknown type must be a map or a list: its field says so, or it goes through indent on a line of its own.
func (p *Pass) isMeantAsBlock(m *layout.Manifest, shape *layout.Fault) bool {
	if t := p.Kube.TypeOf(m, shape.Key); t != nil && t.Shape != kubetypes.Any && (shape.Cause == layout.Ragged || shape.Cause == layout.SameLine) {
		return t.Shape == kubetypes.Object || t.Shape == kubetypes.Map || t.Shape == kubetypes.List
	}
	action := shape.Culprit()
	return shape.Cause == layout.RunTogether || shape.Cause != layout.SameLine && action != nil && action.Indent() != nil
}
