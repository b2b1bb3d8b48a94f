package rules

import (
	"github.com/chartlint/chartlint/analyzers/values"
)

// reportAbsent reports a fault that happens while nobody has set a path, and tells whether it can.
// Most candidates are guarded, so word fills in the finding only for one that is not.
func (p *Pass) reportAbsent(f fault, n *values.Node, word func(*fault)) bool {
	f.at = p.under(f.at, p.Flow.Absent(n))
	route, ok := p.Flow.Route(f.at.Frame, f.at.When)
	if !ok || p.Flow.Presumes(route, n) {
		return false
	}
	f.Related = relateValue(n)
	word(&f)
	return p.reportOnRoute(f, route)
}

// absence says how a path comes to be nil.
func absence(n *values.Node) string {
	switch {
	case n.Default != nil:
		return "is missing from some of the default entries"
	case n.Declared:
		return "is null by default"
	}
	return "is absent by default"
}
