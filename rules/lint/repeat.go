package lint

import (
	"cmp"
	"slices"

	"github.com/chartlint/chartlint/chart/source"
)

// Repeat tells one slip that shows in several places from a rule's other faults, by a place, a name or both.
type Repeat struct {
	Of   source.Span
	Name string
}

// ReportRepeat records a finding that does not depend on a path, and that may be one of several for one slip.
func (p *Pass) ReportRepeat(f Finding, of Repeat) {
	p.complete(&f)
	p.entries = append(p.entries, &entry{Fault: Fault{Finding: f, Repeats: of}})
}

// oneForEachRepeat makes one finding of a rule's faults that repeat one slip. It stands at the
// place that is nearest to the defaults, has the others as related places, and its fix mends them all.
func oneForEachRepeat(entries []*entry) {
	type slip struct {
		rule string
		Repeat
	}
	repeats := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.Repeats == Repeat{} || !e.stands() })
	slices.SortStableFunc(repeats, func(a, b *entry) int { return cmp.Or(a.compare(b), Compare(a.Finding, b.Finding)) })
	firsts := map[slip]*entry{}
	for _, e := range repeats {
		first := firsts[slip{e.Rule, e.Repeats}]
		if first == nil {
			firsts[slip{e.Rule, e.Repeats}] = e
			continue
		}
		if e.Message == first.Message {
			first.Relate(e.Span, "the same here")
		} else {
			first.Related = append(first.Related, Relate(e.Span, "also: "+e.Message))
		}
		first.Fix = first.Fix.with(e.Fix)
		first.absorb(e)
	}
}
