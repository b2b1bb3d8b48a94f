package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/rules/lint"
)

// writeGitHub writes the workflow commands that GitHub Actions turns into annotations.
func writeGitHub(out *bytes.Buffer, r *Report) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, f := range r.Findings {
		level, message, location := f.Severity.String(), describe(f), ""
		if f.Severity == lint.Info {
			level = "notice"
		}
		if f.Span.File.Archived {
			message = Printable(r.place(f.Span)) + ": " + message
		} else {
			from, to := f.Span.From(), f.Span.To()
			location = fmt.Sprintf("file=%s,line=%d,endLine=%d,", property.Replace(Printable(r.path(f.Span))), from.Line, to.Line)
			// GitHub takes columns only within one line.
			if from.Line == to.Line {
				location += fmt.Sprintf("col=%d,endColumn=%d,", from.Column, to.Column)
			}
		}
		fmt.Fprintf(out, "::%s %stitle=%s::%s\n", level, location, f.Rule, data.Replace(message))
	}
	return nil
}
