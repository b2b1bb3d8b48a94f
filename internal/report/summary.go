package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// Closing returns the notices and the summary, which go to standard error.
func (r *Report) Closing() string {
	var out strings.Builder
	for _, n := range r.Notices {
		fmt.Fprintf(&out, "%s: notice: %s\n", Printable(source.Relative(r.Dir, n.Chart)), Printable(n.Message))
	}
	r.writeByRule(&out)
	checked := phrase.Count(len(r.Charts), "chart")
	if r.Releases != nil {
		checked = phrase.Count(*r.Releases, "release")
	}
	fmt.Fprintf(&out, "%s checked: %s\n", checked, strings.Join(r.totals(), ", "))
	switch {
	case r.Stale == 1:
		fmt.Fprintln(&out, "1 entry of the baseline no longer matches: --write-baseline drops it")
	case r.Stale > 1:
		fmt.Fprintln(&out, r.Stale, "entries of the baseline no longer match: --write-baseline drops them")
	}
	if hint := r.fixHint(); hint != "" {
		fmt.Fprintln(&out, hint)
	}
	return out.String()
}

// writeByRule writes a line for each rule that has findings, those with the most errors and then warnings first.
func (r *Report) writeByRule(out *strings.Builder) {
	byRule, width := map[string][]lint.Finding{}, 0
	for _, f := range r.Findings {
		byRule[f.Rule], width = append(byRule[f.Rule], f), max(width, len(f.Rule))
	}
	for _, rule := range slices.SortedFunc(maps.Keys(byRule), func(a, b string) int {
		more := func(severity lint.Severity) int { return count(byRule[b], severity) - count(byRule[a], severity) }
		return cmp.Or(more(lint.Error), more(lint.Warning), more(lint.Info), cmp.Compare(a, b))
	}) {
		fmt.Fprintf(out, "  %-*s  %s\n", width, rule, strings.Join(r.bySeverity(byRule[rule]), ", "))
	}
}

// bySeverity returns the counts that are not zero: 2 errors, 1 info.
func (r *Report) bySeverity(findings []lint.Finding) []string {
	var counts []string
	for severity := lint.Error; severity >= lint.Info; severity-- {
		if n := count(findings, severity); n > 0 {
			counts = append(counts, r.paint(phrase.Count(n, severity.String()), severityColor(severity)))
		}
	}
	return counts
}

func (r *Report) totals() []string {
	totals := r.bySeverity(r.Findings)
	if len(totals) == 0 {
		totals = append(totals, "no findings")
	}
	for _, hidden := range []struct {
		n    int
		what string
	}{{r.Fixed, "fixed"}, {r.Suppressed, "suppressed"}, {r.Refuted, "refuted"}} {
		if hidden.n > 0 {
			totals = append(totals, fmt.Sprint(hidden.n, " ", hidden.what))
		}
	}
	return totals
}

func (r *Report) fixHint() string {
	var safe, unsafe int
	for _, f := range r.Findings {
		switch {
		case f.Fix == nil || f.Span.File.Archived:
		case f.Fix.Safe:
			safe++
		default:
			unsafe++
		}
	}
	switch {
	case safe > 0 && unsafe > 0:
		return fmt.Sprintf("%d can be mended with --fix, and %d more with --fix --unsafe-fixes", safe, unsafe)
	case safe > 0:
		return fmt.Sprintf("%d can be mended with --fix", safe)
	case unsafe > 0:
		return fmt.Sprintf("%d can be mended with --fix --unsafe-fixes", unsafe)
	}
	return ""
}
