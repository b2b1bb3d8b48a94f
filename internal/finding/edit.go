package finding

import (
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/chartlint/chartlint/internal/source"
)

// Fix is a set of edits that mends a finding.
type Fix struct {
	Description string
	// Safe means that the render stays the same wherever it was right before.
	Safe  bool
	Edits []Edit
}

// Edit replaces a range of one file. Its positions count from 1 in that file.
type Edit struct {
	File *source.File
	analysis.TextEdit
}

// Replace returns the edit that puts text in the place of span.
func Replace(span source.Span, text string) Edit {
	return Edit{span.File, analysis.TextEdit{Pos: pos(span.Start), End: pos(span.End), NewText: []byte(text)}}
}

// Span returns the text that the edit replaces.
func (e Edit) Span() source.Span { return spanOf(e.File, e.Pos, e.End) }

// Related is another place that explains a finding. Its positions count from 1 in its file.
type Related struct {
	File *source.File
	analysis.RelatedInformation
}

// Relate returns a related place.
func Relate(span source.Span, message string) Related {
	return Related{span.File, analysis.RelatedInformation{Pos: pos(span.Start), End: pos(span.End), Message: message}}
}

// Span returns the related place.
func (r Related) Span() source.Span { return spanOf(r.File, r.Pos, r.End) }

func pos(offset int) token.Pos { return token.Pos(offset + 1) }

func spanOf(file *source.File, start, end token.Pos) source.Span {
	return file.Span(int(start)-1, int(end)-1)
}
