package report

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/fatih/color"

	"github.com/chartlint/chartlint/rules/lint"
)

func writeLines(out *bytes.Buffer, r *Report) error {
	for _, f := range r.Findings {
		fmt.Fprintln(out, r.headline(f))
	}
	return nil
}

func writeText(out *bytes.Buffer, r *Report) error {
	for i, f := range r.Findings {
		if i > 0 && (f.Severity > lint.Info || r.Findings[i-1].Severity > lint.Info) {
			out.WriteByte('\n')
		}
		fmt.Fprintln(out, r.headline(f))
		if f.Severity == lint.Info {
			continue
		}
		number := fmt.Sprintf("%5d", f.Span.From().Line)
		margin := strings.Repeat(" ", len(number))
		line, before, marked := excerpt(f.Span)
		fmt.Fprintln(out, r.paint(number+" |", color.FgBlue), line)
		fmt.Fprintln(out, r.paint(margin+" |", color.FgBlue),
			strings.Repeat(" ", before)+r.paint(strings.Repeat("^", marked), color.Bold, severityColor(f.Severity)))
		for _, n := range r.notes(f) {
			fmt.Fprintln(out, margin, r.paint(n.label+":", color.FgCyan), Printable(n.text))
		}
	}
	return nil
}

func (r *Report) headline(f lint.Finding) string {
	return fmt.Sprintf("%s %s %s %s",
		r.paint(Printable(r.place(f.Span))+":", color.Bold),
		r.paint(f.Severity.String()+":", color.Bold, severityColor(f.Severity)),
		Printable(f.Message),
		r.paint("["+f.Rule+"]", color.Faint))
}

// notes returns all that the text format says below the excerpt.
func (r *Report) notes(f lint.Finding) []note {
	notes := advice(f)
	for _, related := range f.Related {
		notes = append(notes, note{"see", related.Message + " (" + r.place(related.Span) + ")"})
	}
	if f.Proof != nil {
		notes = append(notes, r.proofNotes(f.Proof)...)
	}
	return notes
}

func severityColor(s lint.Severity) color.Attribute {
	switch s {
	case lint.Error:
		return color.FgRed
	case lint.Warning:
		return color.FgYellow
	default:
		return color.FgCyan
	}
}

func (r *Report) paint(text string, attributes ...color.Attribute) string {
	if !r.Color {
		return text
	}
	style := color.New(attributes...)
	style.EnableColor()
	return style.Sprint(text)
}
