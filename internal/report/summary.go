package report

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// Closing returns the notices and the summary, which go to standard error.
func (r *Report) Closing() string {
	var out strings.Builder
	for _, n := range r.Notices {
		fmt.Fprintf(&out, "%s: notice: %s\n", Printable(source.Relative(r.Dir, n.Chart)), Printable(n.Message))
	}
	fmt.Fprintf(&out, "%s checked: %s\n", Plural(len(r.Charts), "chart"), strings.Join(r.totals(), ", "))
	if hint := r.fixHint(); hint != "" {
		fmt.Fprintln(&out, hint)
	}
	return out.String()
}

func (r *Report) totals() []string {
	var totals []string
	for severity := lint.Error; severity >= lint.Info; severity-- {
		if n := r.count(severity); n > 0 {
			totals = append(totals, r.paint(Plural(n, severity.String()), severityColor(severity)))
		}
	}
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

// Plural returns a count with its noun: 1 chart, 2 charts.
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
