package lint

import (
	"cmp"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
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

// repetition is the slip that a finding may share with others, and how far from the defaults it is.
type repetition struct {
	Repeat
	cost cond.Cost
}

// JoinRepeats makes one finding of those of a rule that repeat one slip. It stands at the place that is nearest to the
// defaults, has the others as related places, and its fix mends them all. Each is a fault of its own, so they are joined
// only after comments and baselines have hidden some.
func JoinRepeats(findings []Finding) []Finding {
	type slip struct {
		rule string
		Repeat
	}
	slips := map[slip][]Finding{}
	for _, f := range findings {
		if key := (slip{f.Rule, f.repeats.Repeat}); key.Repeat != (Repeat{}) {
			slips[key] = append(slips[key], f)
		}
	}
	findings = slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.repeats.Repeat != Repeat{} })
	for _, repeats := range slips {
		findings = append(findings, join(repeats))
	}
	slices.SortStableFunc(findings, Compare)
	return findings
}

func join(repeats []Finding) Finding {
	slices.SortStableFunc(repeats, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.repeats.cost, b.repeats.cost), Compare(a, b))
	})
	first := repeats[0]
	first.Related, first.Joined = slices.Clone(first.Related), repeats[1:]
	for _, f := range first.Joined {
		if f.Message == first.Message {
			first.Relate(f.Span, "the same here")
		} else {
			first.Related = append(first.Related, Relate(f.Span, "also: "+f.Message))
		}
		first.Fix = first.Fix.with(f.Fix)
	}
	return first
}
