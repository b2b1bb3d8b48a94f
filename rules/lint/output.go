package lint

import (
	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// InOutput starts a fault in what a manifest prints under a condition.
func (p *Pass) InOutput(m *layout.Manifest, when cond.Cond) Fault {
	return Fault{At: flow.Place{Frame: m.Frame, When: when}}
}

// InResource starts a fault of a node of a resource, which the API server refuses at the node's path.
func (p *Pass) InResource(at kube.Placement, when cond.Cond) Fault {
	f := p.InOutput(at.Resource.Manifest, when)
	f.Predicts = Claim{Stage: StageSchema, Path: at.Node.Path()}
	return f
}

// Place puts a fault at a piece of output, with the actions around it as related. A piece
// in a vendored chart is not ours to mend, and the fault is then left with no place.
func (p *Pass) Place(f *Fault, at layout.Origin) {
	f.Span = at.Span()
	trail := at.Trail
	if at.Literal == nil && trail != nil {
		trail = trail.Outer
	}
	f.RelateTrail(trail)
}

// RelateTrail adds the actions that print a piece of output, from the innermost outwards.
func (f *Fault) RelateTrail(trail *layout.Trail) {
	for ; trail != nil && len(f.Related) < maxCallers; trail = trail.Outer {
		f.Relate(trail.Span(), "printed from here")
	}
}

// UseKnown ties a fault to a known value: it names the value's line, and asks for the value unless it is the default.
func (f *Fault) UseKnown(n *values.Node, known *values.Known) {
	if n == nil {
		return
	}
	if known == nil {
		f.Relate(n.Place(), n.String()+" is declared here")
		return
	}
	f.Relate(known.Span, n.String()+" is set here")
	if known.Origin != values.FromDefaults || n.InItem && known != &n.Known[0] {
		f.Given = append(f.Given, sym.Assignment{Node: n, Value: known.Value})
	}
}

// InMisfit starts the fault for a misfit, at the action that prints it or else at its literal text.
func (p *Pass) InMisfit(m *kube.Misfit) Fault {
	f := p.InResource(m.Placement, m.When)
	if f.Predicts.Path, f.Predicts.Refusal = m.Path(), apiserver.WrongType; m.Field != "" {
		f.Predicts.Refusal = apiserver.UnknownField
	}
	if m.Follows != nil {
		f.Follows = m.Follows.At.Span()
	} else if m.Intrusion != nil {
		f.Follows = m.Intrusion.Key.At.Span()
	}
	at := m.Node.At
	if m.Node.Kind != layout.Key && m.Node.Kind != layout.Item {
		if m.Part.At.Trail != nil {
			at = m.Part.At
		}
		if action := m.Node.ValueAction(at); action != nil {
			at = layout.Origin{Trail: action}
		}
	}
	p.Place(&f, at)
	if m.Unprinted != nil {
		f.blameUnprinted(m.Unprinted)
	} else if at == m.Node.At && at.Literal != nil && len(m.Inside) == 0 {
		f.Mistake = f.Span
	}
	if known := m.Known; known != nil && known.Origin == values.FromCI && len(m.Inside) > 0 && p.Chart.Owns(known.Key) {
		// The template only passes on what a test's values hold, so those are what to edit.
		printer := f.Span
		f.Span = known.Key
		f.Relate(printer, "it is printed here")
	}
	f.UseKnown(m.Source, m.Known)
	return f
}

// Lacking says that a fault is the lack of one of some fields in a resource, and so follows from a key that is misspelt or misplaced for it.
func (p *Pass) Lacking(f *Fault, r *kube.Resource, fields ...string) {
	if key := p.Kube.Displaced(r, f.At.When, fields...); key != nil {
		f.Follows = key.At.Span()
	}
}
