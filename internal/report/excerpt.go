package report

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/chartlint/chartlint/chart/source"
)

// A line of more than maxLine bytes is clipped to that length around its span,
// of which at most maxLead come before the span.
const (
	maxLine  = 200
	maxLead  = 60
	ellipsis = "..."
)

// excerpt returns the first line of a span as it is shown, the number of
// terminal cells before the span, and the number that it covers, at least one.
func excerpt(s source.Span) (line string, before, marked int) {
	text := s.File.Text
	whole := s.File.Line(s.From().Line)
	start, end := whole.Start, whole.End
	var opening, closing string
	if end-start > maxLine && s.Start-start > maxLead {
		start, opening = runeStart(text, s.Start-maxLead), ellipsis
	}
	if end-start > maxLine {
		end, closing = runeStart(text, start+maxLine), ellipsis
	}
	stop := min(s.End, end)
	lead, span := opening+display(text[start:s.Start]), display(text[s.Start:stop])
	return lead + span + display(text[stop:end]) + closing, cells(lead), max(cells(span), 1)
}

// runeStart moves an offset back to the start of the character that it is in.
func runeStart(text string, offset int) int {
	for back := 0; back < utf8.UTFMax && back <= offset; back++ {
		if utf8.RuneStart(text[offset-back]) {
			return offset - back
		}
	}
	return offset
}

// display makes source text printable. Tabs become spaces, as terminals disagree on their width.
func display(text string) string { return Printable(strings.ReplaceAll(text, "\t", "    ")) }

// cells returns the width of printable text on a terminal.
func cells(text string) int {
	n := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
