// Package report writes the outcome of a run, for people and for other programs.
// In every format, text that comes from a chart stays text.
package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// Report is the outcome of a run, and how to show it.
type Report struct {
	// Charts are the absolute paths of the charts that were linted.
	Charts []string
	// Releases counts those that were judged. It is nil for a run that is about charts.
	Releases *int
	Findings []lint.Finding
	Notices  []lint.Notice
	// Suppressed and Refuted count the findings that are hidden. Fixed counts those that were mended.
	Suppressed, Refuted, Fixed int
	// Stale counts the entries of the baseline that match no finding.
	Stale int

	// Dir is the absolute folder from which paths are shown.
	Dir string
	// Version is chartlint's.
	Version string
	Color   bool
}

// Format is a way to write findings.
type Format struct {
	Name  string
	write func(*bytes.Buffer, *Report) error
}

// Formats returns every format, the default first.
func Formats() []Format {
	return []Format{
		{"text", writeText},
		{"line", writeLines},
		{"json", writeJSON},
		{"sarif", writeSARIF},
		{"github", writeGitHub},
		{"gitlab", writeGitLab},
		{"junit", writeJUnit},
		{"checkstyle", writeCheckstyle},
	}
}

// Write writes the report's findings, sorted by the path that is shown.
func (f Format) Write(w io.Writer, r Report) error {
	paths := map[*source.File]string{}
	for _, found := range r.Findings {
		paths[found.Span.File] = r.path(found.Span)
	}
	r.Findings = slices.SortedStableFunc(slices.Values(r.Findings), func(a, b lint.Finding) int {
		return cmp.Or(cmp.Compare(paths[a.Span.File], paths[b.Span.File]), lint.Compare(a, b))
	})
	var out bytes.Buffer
	if err := f.write(&out, &r); err != nil {
		return err
	}
	_, err := out.WriteTo(w)
	return err
}

func (r *Report) path(s source.Span) string { return source.Relative(r.Dir, s.File.Path) }

// place returns file:line:column.
func (r *Report) place(s source.Span) string {
	from := s.From()
	return fmt.Sprintf("%s:%d:%d", r.path(s), from.Line, from.Column)
}

func count(findings []lint.Finding, severity lint.Severity) int {
	n := 0
	for _, f := range findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// note is a labelled line below a finding's message.
type note struct{ label, text string }

// advice returns when a finding happens and what to do about it.
func advice(f lint.Finding) []note {
	notes := []note{{"when", f.When}, {"help", f.Help}}
	return slices.DeleteFunc(notes, func(n note) bool { return n.text == "" })
}

// describe returns a finding's message and advice, for formats that have one field for it all.
func describe(f lint.Finding) string {
	lines := []string{Printable(f.Message)}
	for _, n := range advice(f) {
		lines = append(lines, n.label+": "+Printable(n.text))
	}
	return strings.Join(lines, "\n")
}
