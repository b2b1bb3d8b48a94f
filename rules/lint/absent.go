package lint

import (
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/values"
)

// ReportAbsent reports a fault that happens while nobody has set a path, and tells whether it can.
// Most candidates are guarded, so word fills in the finding only for one that is not.
func (p *Pass) ReportAbsent(f Fault, n *values.Node, word func(*Fault)) bool {
	f.At, f.Absent = p.Under(f.At, p.Flow.Absent(n)), n
	verdict := p.judge(f)
	if verdict.Confidence == reach.Impossible {
		return false
	}
	f.Related = RelateValue(n)
	word(&f)
	return p.record(f, verdict)
}

// Absence says how a path comes to be nil.
func Absence(n *values.Node) string {
	switch {
	case n.Dormant != nil:
		return "comes from " + n.Dormant.Name + " and is absent while that dependency is off"
	case n.Default != nil:
		return "is missing from some of the default entries"
	case n.Declared:
		return "is null by default"
	}
	return "is absent by default"
}

// RelateValue points at the line of a value, or else of the nearest section around it that has one.
func RelateValue(n *values.Node) []Related {
	if n.Dormant != nil {
		n = n.Source()
	}
	for at := n; at.Parent != nil; at = at.Parent {
		switch place := at.Place(); {
		case place.File == nil:
		case at == n:
			return []Related{Relate(place, at.String()+" is declared here")}
		default:
			return []Related{Relate(place, at.String()+" is declared here, without it")}
		}
	}
	return nil
}
