package rules

import (
	"slices"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// speakers lists the rules that speak first for a cause, in order. Any of them silences the rest.
var speakers = []string{
	"syntax", "dashed-key", "template-pipe", "dot-scope", "define-collision", "nil-deref", "undefined-value", "whitespace-trim",
	"document-separator", "missing-toyaml", "indent", "env-quote", "unquoted-string",
}

// oneForEachCause drops an error or warning where a rule that speaks earlier has one on the same text.
func oneForEachCause(findings []lint.Finding) []lint.Finding {
	type line struct {
		file   *source.File
		number int
	}
	rank := func(f lint.Finding) int {
		if i := slices.Index(speakers, f.Rule); i >= 0 {
			return i
		}
		return len(speakers)
	}
	loud := map[line][]lint.Finding{}
	for _, f := range findings {
		if rank(f) < len(speakers) {
			at := line{f.Span.File, f.Span.From().Line}
			loud[at] = append(loud[at], f)
		}
	}
	return slices.DeleteFunc(findings, func(f lint.Finding) bool {
		return f.Severity > lint.Info && slices.ContainsFunc(loud[line{f.Span.File, f.Span.From().Line}], func(other lint.Finding) bool {
			return rank(other) < rank(f) && other.Severity >= f.Severity && other.Span.Start < f.Span.End && f.Span.Start < other.Span.End
		})
	})
}
