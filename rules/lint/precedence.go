package lint

import (
	"slices"

	"github.com/chartlint/chartlint/chart/source"
)

// oneForEachCause drops an error or warning where a finding with a greater cause stands on the same text.
func oneForEachCause(findings []Finding) []Finding {
	type line struct {
		file   *source.File
		number int
	}
	loud := map[line][]Finding{}
	for _, f := range findings {
		if f.Cause != Other {
			at := line{f.Span.File, f.Span.From().Line}
			loud[at] = append(loud[at], f)
		}
	}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		return f.Severity > Info && slices.ContainsFunc(loud[line{f.Span.File, f.Span.From().Line}], func(other Finding) bool {
			return other.Cause > f.Cause && other.Severity >= f.Severity && other.Span.Start < f.Span.End && f.Span.Start < other.Span.End
		})
	})
}
