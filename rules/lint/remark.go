package lint

import (
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/chart"
)

// Spot is what a remark is made about once: a node of this chart, or a whole vendored chart.
type Spot struct {
	node    parse.Node
	Library *chart.Chart
}

// SpotOf returns the spot of a place.
func SpotOf(at flow.Place) Spot {
	if owner := at.Frame.Template.Chart; owner != nil && owner.Vendored {
		return Spot{Library: owner}
	}
	return Spot{node: at.Node}
}

// Remark reports something that is true of a place whoever calls it. A place
// in a vendored chart is shown at a call that leads there.
func (p *Pass) Remark(at flow.Place, f Finding) (reported bool) {
	p.Reach.Routes(at.Frame, at.When, func(route reach.Route) bool {
		if inner := at.Span(); inner.File != nil && !p.Chart.Owns(inner) {
			i := slices.IndexFunc(route.Calls, func(call *flow.Call) bool { return p.Chart.Owns(call.Span()) })
			if i < 0 {
				return true
			}
			f.Span, f.Related = route.Calls[i].Span(), []Related{Relate(inner, "it happens here")}
		}
		reported = p.ReportFault(Fault{Finding: f, At: at, Via: &route})
		return !reported
	})
	return reported
}
