package lint

import (
	"strings"

	"github.com/chartlint/chartlint/chart/source"
)

// Respell returns the fix that writes a near miss in the place of a misspelt name, or nil unless the span has that
// name exactly once. It is a guess, and so is not safe.
func Respell(span source.Span, wrong, meant string) *Fix {
	if span.File == nil || wrong == meant || meant == "" || strings.Count(span.Text(), wrong) != 1 {
		return nil
	}
	start := span.Start + strings.Index(span.Text(), wrong)
	return Rewrite(span.File.Span(start, start+len(wrong)), meant, false)
}
