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
			if shape.Slip() != slip || isWrongAnyway(m, shape) {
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
			}
			report(m, shape, f)
		}
	}
}

// isWrongAnyway reports whether a literal line that disagrees with an action also disagrees with literal text on another path.
func isWrongAnyway(m *layout.Manifest, shape *layout.Fault) bool {
	return shape.At.Literal != nil && !shape.Joins() && shape.Action == nil && shape.Culprit() != nil && slices.ContainsFunc(slices.Concat(m.InFiles, m.Faults), func(other layout.Fault) bool {
		return other.At == shape.At && !other.Soft && other.Culprit() == nil
	})
}

// isMeantAsBlock reports whether a value of unknown type must be a map or a list: its field says so, or it goes through indent on a line of its own.
func (p *Pass) isMeantAsBlock(m *layout.Manifest, shape *layout.Fault) bool {
	if t := p.Kube.TypeOf(m, shape.Key); t != nil && t.Shape != kubetypes.Any && (shape.Cause == layout.Ragged || shape.Cause == layout.SameLine) {
		return t.Shape == kubetypes.Object || t.Shape == kubetypes.Map || t.Shape == kubetypes.List
	}
	action := shape.Culprit()
	return shape.Cause == layout.RunTogether || shape.Cause != layout.SameLine && action != nil && action.Indent() != nil
}
