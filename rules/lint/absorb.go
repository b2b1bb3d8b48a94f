package lint

import (
	"slices"

	"github.com/chartlint/chartlint/chart/source"
)

// Absorb records that f also stands for other, and for all that other stood for.
func (f *Finding) Absorb(other Finding) {
	inner := other.Absorbed
	other.Absorbed = nil
	f.Absorbed = slices.Concat(f.Absorbed, []Finding{other}, inner)
}

// Alias is a rule and a place by which a comment or a baseline may know a finding.
type Alias struct {
	Rule string
	Span source.Span
	// Related is set for a place that only explains the finding.
	Related bool
}

// Aliases returns the finding's own rule and place, then those of the faults
// that it absorbed, and then the related places of each under its rule.
func (f Finding) Aliases() []Alias {
	var aliases []Alias
	seen := map[Alias]bool{}
	add := func(rule string, span source.Span, related bool) {
		if key := (Alias{Rule: rule, Span: span}); span.File != nil && !seen[key] {
			seen[key], aliases = true, append(aliases, Alias{rule, span, related})
		}
	}
	faults := []Finding{f}
	for i := 0; i < len(faults); i++ {
		add(faults[i].Rule, faults[i].Span, false)
		faults = append(faults, faults[i].Absorbed...)
	}
	for _, fault := range faults {
		for _, related := range fault.Related {
			add(fault.Rule, related.Span, true)
		}
	}
	return aliases
}
