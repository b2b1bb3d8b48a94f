package lint

import (
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/specimen"
)

// InRefusal starts the fault for a refusal of validation: at the text or the action that
// prints the field, with the defaults in it and the fields that it disagrees with as related.
func (p *Pass) InRefusal(r *specimen.Refusal) Fault {
	f := p.InOutput(r.Resource.Manifest, r.When)
	f.Doubt, f.Predicts = r.Doubt, Claim{Stage: StageSchema, Path: r.Path.Keys(), Refusal: r.Cause}
	// What an action prints when it fails is a guess.
	f.Given, f.Follows = r.Given, r.Printer.Span()
	switch {
	case r.Subject != specimen.Field:
		p.PlaceOwn(&f, r.Key.At)
	case r.Node.Kind == layout.Scalar:
		p.PlaceAtEntry(&f, r.Node, r.Part)
	default:
		p.PlaceOwn(&f, r.Node.At)
	}
	for _, n := range r.Sources[:min(len(r.Sources), maxCallers)] {
		f.UseKnown(n, nil)
	}
	if _, isText := r.Value.(string); isText && len(r.Sources) == 1 && r.Rivals == nil {
		f.Repeats = Repeat{Name: r.Sources[0].String()} // one default is refused in several fields
	}
	if r.Key.Key == "labels" && r.Node == r.Key && !r.OfKey {
		// The later of two labels wins, and may so take away one that a selector asks for.
		for _, twin := range r.Resource.Manifest.Twins(p.Flow) {
			if twin.Second.Parent == r.Key && twin.Key != "" && twin.Source == nil {
				f.Follows = twin.At().Span()
			}
		}
	}
	for _, rival := range r.Rivals {
		f.Relate(rival.At.Span(), "it disagrees with this")
	}
	return f
}
