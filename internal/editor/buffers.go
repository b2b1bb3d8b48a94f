package editor

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/chartlint/chartlint/chart/source"
)

// Buffers holds the text of the files that are open in the editor, by path. It never changes once it is shared.
type Buffers map[string]*source.File

// Overlay returns the buffers as a chart.Loader takes them.
func (b Buffers) Overlay() map[string][]byte {
	overlay := make(map[string][]byte, len(b))
	for path, file := range b {
		// The loader turns CRLF into LF, which has been done already: what is left is two line ends.
		overlay[path] = []byte(strings.ReplaceAll(file.Text, "\r\n", "\r\r\n"))
	}
	return overlay
}

// Follower returns a function that tells where a place in an earlier text of a file is in its buffer.
// That fails for a place on a line that has changed. A place in a file that is not open stays as it is.
func (b Buffers) Follower() func(source.Span) (source.Span, bool) {
	changes := map[*source.File][]udiff.Edit{}
	return func(span source.Span) (source.Span, bool) {
		if span.File == nil || b[span.File.Path] == nil {
			return span, true
		}
		now := b[span.File.Path]
		edits, known := changes[span.File]
		if !known {
			edits = udiff.Lines(span.File.AsYAML().Text, now.AsYAML().Text)
			changes[span.File] = edits
		}
		shift := 0
		for _, edit := range edits {
			if edit.End <= span.Start {
				shift += len(edit.New) - (edit.End - edit.Start)
			} else if edit.Start < max(span.End, span.Start+1) {
				return span, false
			}
		}
		return now.Span(span.Start+shift, span.End+shift), true
	}
}
