package lint

import "github.com/chartlint/chartlint/analyzers/layout"

// OwnAction returns the innermost action of a trail that stands in a file being linted, or nil.
func (p *Pass) OwnAction(trail *layout.Trail) *layout.Trail {
	for trail != nil && !p.Chart.Owns(trail.Action.Site.Span()) {
		trail = trail.Outer
	}
	return trail
}

// PlaceOwn is place, but for a piece of a vendored chart it takes the action of this chart that prints it.
func (p *Pass) PlaceOwn(f *Fault, at layout.Origin) {
	if !p.Chart.Owns(at.Span()) {
		at = layout.Origin{Trail: p.OwnAction(at.Trail)}
	}
	p.Place(f, at)
}

// PlaceAtEntry puts a fault on the line of a scalar's key: at the action that prints a part, or at the part itself.
func (p *Pass) PlaceAtEntry(f *Fault, n *layout.Node, part layout.Origin) {
	if action := n.ValueAction(part); action != nil {
		part = layout.Origin{Trail: action}
	}
	p.PlaceOwn(f, part)
}
