package report

import (
	"fmt"
	"io"

	"github.com/chartlint/chartlint/rules/lint"
)

// WriteDropped writes the faults of a rule that the judge left out, each with the reason.
func (r Report) WriteDropped(w io.Writer, dropped []lint.Finding, rule string) {
	for _, f := range dropped {
		if f.Rule != rule {
			continue
		}
		fmt.Fprintf(w, "%s: quiet: %s [%s]\n", Printable(r.place(f.Span)), Printable(f.Message), f.Rule)
		if f.When != "" {
			fmt.Fprintf(w, "  when: %s\n", Printable(f.When))
		}
		fmt.Fprintf(w, "  why: %s\n", f.Dropped)
	}
}
