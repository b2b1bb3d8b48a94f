// Package source holds the text of a chart's files and the places in them.
//
// Text is normalised once, on the way in, so that a file saved with a BOM or
// CRLF gives the same offsets, lines and columns as its plain form.
package source

import (
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// BOM is the UTF-8 byte order mark.
const BOM = "\xef\xbb\xbf"

// File is one file of a chart, or a values file.
type File struct {
	// Path is absolute. Inside an archive it continues past the archive's
	// name: /charts/demo-0.1.0.tgz/templates/x.yaml.
	Path string
	// Text has no BOM, and its lines end in LF.
	Text string
	// Archived is set for a file inside a .tgz, which is never edited.
	Archived bool

	once  sync.Once
	lines []int
	// asYAML is what AsYAML has returned.
	asYAML atomic.Pointer[File]
}

// NewFile returns the file at path with the given content.
func NewFile(path string, data []byte) *File {
	return &File{Path: path, Text: Normalize(string(data))}
}

// Normalize drops a leading BOM and turns CRLF into LF.
func Normalize(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, BOM), "\r\n", "\n")
}

// AsYAML returns the file with an LF for each bare CR, which ends a line in YAML. Offsets stay the same.
func (f *File) AsYAML() *File {
	if f.asYAML.Load() == nil {
		yaml := f
		if strings.Contains(f.Text, "\r") && !IsUTF16(f.Text) {
			yaml = &File{Path: f.Path, Text: strings.ReplaceAll(f.Text, "\r", "\n"), Archived: f.Archived}
		}
		f.asYAML.CompareAndSwap(nil, yaml)
	}
	return f.asYAML.Load()
}

// Matches reports whether the file's Text is what that content gives, as it is or as YAML.
func (f *File) Matches(content string) bool {
	text := Normalize(content)
	return text == f.Text || strings.ReplaceAll(text, "\r", "\n") == f.Text
}

// IsUTF16 reports whether a text starts with the byte order mark of UTF-16, as PowerShell's > writes it.
func IsUTF16(text string) bool {
	return strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff")
}

// Position is a place as people count it: from 1, in characters.
type Position struct{ Line, Column int }

func (f *File) lineStarts() []int {
	f.once.Do(func() {
		f.lines = make([]int, 1, strings.Count(f.Text, "\n")+1)
		for at := 0; ; {
			i := strings.IndexByte(f.Text[at:], '\n')
			if i < 0 {
				return
			}
			at += i + 1
			f.lines = append(f.lines, at)
		}
	})
	return f.lines
}

// Position returns the line and column of a byte offset.
func (f *File) Position(offset int) Position {
	offset = min(max(offset, 0), len(f.Text))
	starts := f.lineStarts()
	line := sort.SearchInts(starts, offset+1)
	return Position{line, utf8.RuneCountInString(f.Text[starts[line-1]:offset]) + 1}
}

// Offset returns the byte offset of a position, kept inside its line and the file.
func (f *File) Offset(p Position) int {
	line := f.Line(p.Line)
	column := 1
	for i := range line.Text() {
		if column >= p.Column {
			return line.Start + i
		}
		column++
	}
	return line.End
}

// Line returns line n without its newline. A number outside the file gives the nearest line.
func (f *File) Line(n int) Span {
	starts := f.lineStarts()
	n = min(max(n, 1), len(starts))
	if n == len(starts) {
		return f.Span(starts[n-1], len(f.Text))
	}
	return f.Span(starts[n-1], starts[n]-1)
}

// Span returns the bytes from start up to end, kept inside the file.
func (f *File) Span(start, end int) Span {
	start = min(max(start, 0), len(f.Text))
	return Span{f, start, min(max(end, start), len(f.Text))}
}

// Span is a range of bytes in a file's Text. End is exclusive. The zero Span is no place.
type Span struct {
	File       *File
	Start, End int
}

// Text returns what the span covers.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// From returns the position of the first character.
func (s Span) From() Position { return s.File.Position(s.Start) }

// To returns the position just past the last character.
func (s Span) To() Position { return s.File.Position(s.End) }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool {
	return s.File == inner.File && s.Start <= inner.Start && inner.End <= s.End
}

// Before returns the empty span at the start of s.
func (s Span) Before() Span { return Span{s.File, s.Start, s.Start} }

// After returns the empty span at the end of s.
func (s Span) After() Span { return Span{s.File, s.End, s.End} }
