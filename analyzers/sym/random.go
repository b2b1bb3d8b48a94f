package sym

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
)

// maxRandomSteps bounds one RandomSearch.
const maxRandomSteps = 10_000

// RandomSearch follows printed values down to the calls that make them differ on each render.
type RandomSearch struct {
	domain *Domain
	steps  int
}

// SearchRandom returns a search with a budget of its own.
func (d *Domain) SearchRandom() *RandomSearch { return &RandomSearch{domain: d} }

// In calls visit for each random call whose result shows in a value, unless it stands in for what lookup does not find.
func (s *RandomSearch) In(v *Value, when cond.Cond, visit func(call *Value, when cond.Cond)) {
	conds := s.domain.Conds
	if s.steps++; !v.Has(Random) || !conds.Possible(when) || s.steps > maxRandomSteps {
		return
	}
	switch {
	case v.Form == Choice:
		if !s.domain.DependsOnLookup(v.Cond) {
			s.In(v.Args[0], conds.And(when, v.Cond), visit)
			s.In(v.Args[1], conds.And(when, v.Cond.Not()), visit)
		}
	case v.Form == Unknown && v.Has(Lookup), v.Form == Dict && v.Name != "":
		// As with dig, the function may pick what is stored. A built-in object is only handed on.
	case v.IsChecksum() && v.Args[0].Has(Literal):
		// The checksum of a manifest: that one is judged where it is printed.
	case v.Form == Unknown && v.Site.Node != nil && !slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg.Has(Random) }):
		if !s.domain.DependsOnLookup(when) {
			visit(v, when)
		}
	default:
		for _, arg := range v.Args {
			s.In(arg, when, visit)
		}
		for _, entry := range v.Entries {
			s.In(entry.Value, conds.And(when, entry.When), visit)
		}
	}
}
