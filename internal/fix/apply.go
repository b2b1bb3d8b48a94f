package fix

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// edit replaces a range of a file's normalised text.
type edit struct {
	start, end int
	text       string
}

func editOf(e lint.Edit) edit {
	span := e.Span
	return edit{span.Start, span.End, e.Text}
}

func compareEdits(a, b edit) int {
	return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
}

// collides reports whether the edits of two fixes depend on their order. An
// insertion does so with any edit that it touches.
func (e edit) collides(other edit) bool {
	if e.start == e.end || other.start == other.end {
		return e.start <= other.end && other.start <= e.end
	}
	return e.start < other.end && other.start < e.end
}

// apply returns raw with the edits of one file made in it. The text may have
// the BOM and the CRLFs that the edits' offsets do not count, and keeps them.
// Insertions at one place come out in the order given.
func apply(raw string, edits []edit) (string, error) {
	var out strings.Builder
	rest, hasBOM := strings.CutPrefix(raw, source.BOM)
	if hasBOM {
		out.WriteString(source.BOM)
	}
	at := 0
	for _, e := range slices.SortedStableFunc(slices.Values(edits), compareEdits) {
		if e.start < at {
			return "", errors.New("edits overlap")
		}
		kept, tail := cut(rest, e.start-at)
		old, tail := cut(tail, e.end-e.start)
		out.WriteString(kept)
		out.WriteString(withEndings(e.text, old, lineEnding(raw, len(raw)-len(tail))))
		rest, at = tail, e.end
	}
	out.WriteString(rest)
	return out.String(), nil
}

// cut splits raw after n bytes, of which a CRLF is one.
func cut(raw string, n int) (before, after string) {
	at := 0
	for ; n > 0 && at < len(raw); n-- {
		if strings.HasPrefix(raw[at:], "\r\n") {
			at++
		}
		at++
	}
	return raw[:at], raw[at:]
}

// lineEnding returns the ending of the line at offset or, when that has none, of the line before.
func lineEnding(raw string, offset int) string {
	end := offset + strings.IndexByte(raw[offset:], '\n')
	if end < offset {
		end = strings.LastIndexByte(raw, '\n')
	}
	if end > 0 && raw[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// withEndings gives the lines of text the endings of the lines that they
// replace, and any further lines the ending given.
func withEndings(text, old, ending string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		line, ended := strings.CutSuffix(line, "\n")
		out.WriteString(line)
		if !ended {
			break
		}
		if i := strings.IndexByte(old, '\n'); i >= 0 {
			out.WriteString(lineEnding(old, i))
			old = old[i+1:]
		} else {
			out.WriteString(ending)
		}
	}
	return out.String()
}
