package rules

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

// ruleFor returns the rule that speaks for a fault in the shape of the output.
func ruleFor(f *layout.Fault) string {
	action := f.Culprit()
	switch f.Cause {
	case layout.Glued, layout.OnMarker:
		if pulled := f.Cut.Action; pulled != nil && pulled.Indent() != nil && pulled.Action.Args[0].Form == flow.Indent {
			return "indent"
		}
		return "whitespace-trim"
	case layout.RunTogether:
		return "document-separator"
	case layout.AfterSplice:
		return "misplaced-block"
	case layout.EmptyAmongEntries, layout.Malformed:
		return "yaml-syntax"
	case layout.ItemInMapping, layout.UnderScalar, layout.Folded:
		if list, _ := f.Interrupted(); list != nil {
			return "misplaced-block"
		}
	}
	if isClash := f.Cause == layout.ItemInMapping || f.Cause == layout.StrayScalar; isClash && action == nil {
		return "yaml-syntax"
	}
	return "indent"
}

// eachShapeFault calls report for the faults of the output that the running rule speaks for.
// The fault that it gets has its condition, severity and claim, and stands at the offending text.
func (p *Pass) eachShapeFault(report func(*layout.Manifest, *layout.Fault, fault)) {
	for _, m := range p.Layout.Manifests {
		for i := range m.Faults {
			shape := &m.Faults[i]
			if ruleFor(shape) != p.rule.Name {
				continue
			}
			if shape.Presumes() && !p.isMeantAsBlock(m, shape) || isWrongAnyway(m, shape) {
				continue
			}
			if v := shape.Value; v != nil && v.Form == flow.Ref && v.Node.IsItem && v.Node.Default != nil && p.Flow.Screens(shape.When, v.Node) {
				continue // the entries that get here are not the ones whose shape is known
			}
			if shape.Cause == layout.EmptyAmongEntries && isFilledInEveryItem(shape.Value) {
				continue
			}
			f := p.inOutput(m, shape.When, shape.Reached)
			f.claim = lint.Claim{Stage: lint.StageYAML, Place: shape.At.Span()}
			if shape.Soft {
				f.Severity, f.claim = lint.Warning, lint.Claim{}
			}
			report(m, shape, f)
		}
	}
}

// isFilledInEveryItem reports whether a value is a key of an item that only examples show, and each of them fills.
func isFilledInEveryItem(v *flow.Value) bool {
	if v == nil || v.Form != flow.Ref || !v.Node.InItem || v.Node.Declared || v.Node.Partial {
		return false
	}
	known := v.Node.Known
	return len(known) > 0 && len(known) >= len(v.Node.Parent.Known) && !slices.ContainsFunc(known, func(k values.Known) bool { return !values.Truth(k.Value) })
}

// isWrongAnyway reports whether a literal line that disagrees with an action also disagrees with literal text on another path.
func isWrongAnyway(m *layout.Manifest, shape *layout.Fault) bool {
	return shape.At.Literal != nil && !shape.Joins() && shape.Action == nil && shape.Culprit() != nil && slices.ContainsFunc(m.Faults, func(other layout.Fault) bool {
		return other.At == shape.At && !other.Soft && other.Culprit() == nil
	})
}

// isMeantAsBlock reports whether a value of unknown type must be a map or a list: its field says so, or it goes through indent on a line of its own.
func (p *Pass) isMeantAsBlock(m *layout.Manifest, shape *layout.Fault) bool {
	if t := p.typeOf(m, shape.Key); t != nil && t.Shape != kubetypes.Any && (shape.Cause == layout.Ragged || shape.Cause == layout.SameLine) {
		return t.Shape == kubetypes.Object || t.Shape == kubetypes.Map || t.Shape == kubetypes.List
	}
	action := shape.Culprit()
	return shape.Cause == layout.RunTogether || shape.Cause != layout.SameLine && action != nil && action.Indent() != nil
}
