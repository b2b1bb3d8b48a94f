package layout

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/sym"
)

// placeScalar checks that a scalar which starts a line, or follows a dash, has an entry to be the value of.
func (w *walker) placeScalar(s *state, at Origin) bool {
	if s.lost {
		s.mode = skipping
		return false
	}
	if w.isRagged(s, s.start) {
		return false
	}
	if s.top == nil {
		w.startDocument(s, at)
	}
	top := s.top
	// The header of a block scalar, unlike other scalars, may stand in the column of its key.
	if deeper := s.start > top.column; (deeper || s.mode == starting && s.start == top.column) && top.admitsValue() {
		w.markRagged(s)
		return true
	} else if deeper && (top.status == continued || top.status == spliced && !s.printsEmpty()) {
		// It goes on with the scalar above, which may be the last that toYaml printed.
		if top.status == continued {
			w.add(s, top.entry, Node{Kind: Opaque, At: at})
		}
		s.mode = skipping
		return false
	}
	for top.column > s.start {
		top = top.parent
	}
	f := Fault{Cause: StrayScalar, At: at, Other: s.top.at, Column: s.start, Want: s.top.column + 2, Key: s.top.entry.any()}
	if s.printsEmpty() {
		f.Action = at.Trail.Beyond(s.top.at.Trail)
		if f.Cause, f.Value = EmptyAmongEntries, s.token.hole.Args[0]; s.top.status == pending {
			f.Cause = EmptyLevel
		}
	}
	w.failLine(s, top, f)
	return false
}

func (s *state) printsEmpty() bool { return s.token.Hole() != nil && s.token.hole.Form == sym.YAML }

// scalar reads a finished scalar.
func (w *walker) scalar(s *state, style Style) {
	unsure := style == Plain && s.token.onlyHoles()
	if s.head && unsure && !s.dashed && !w.isWord(s.token) {
		w.opaque(s)
		return
	}
	if s.head && !w.placeScalar(s, s.from) {
		return
	}
	n := Node{Kind: Scalar, Style: style, Text: s.token, At: s.from}
	status := closed
	switch literal, isWhole := s.token.Literal(); {
	case style == Plain && strings.HasPrefix(literal, "*"):
		if n.Kind = Opaque; w.danglingAlias(s) {
			return
		}
	case style == Plain && isWhole && !s.tagged && refusedWord(literal) != "":
		w.malformed(s, s.from, refusedWord(literal))
		return
	case unsure && (s.head && w.mayBeEntry(s.token) || w.mayBeBlank(s.token, s.when)):
		status = vague
	case style == Plain:
		status = continued
	case style == EmptyMap || style == EmptyList || style == Encoded && s.head && !s.dashed:
		status = emptied
	}
	if s.tagged && n.Style != EmptyMap && n.Style != EmptyList {
		n.Kind = Opaque
	}
	w.add(s, s.top.entry, n)
	if (s.head && !s.dashed || status == emptied) && s.top.status != loose {
		w.setStatus(s, status, s.from)
	} else if s.top.status != loose {
		w.setStatus(s, status, s.top.at)
	}
}

// refusedWord says why a whole plain scalar is no value to Helm, if it is not.
func refusedWord(text string) string {
	if text == "" || text[0] > '?' {
		return ""
	}
	switch text = strings.TrimRight(text, " "); text {
	case "-", "?":
		return "a lone " + text + " needs quotes"
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF", ".nan", ".NaN", ".NAN":
		return text + " is read as a number that JSON cannot hold"
	}
	return ""
}

// opaque reads a line of unknown text, which may be any YAML.
func (w *walker) opaque(s *state) {
	if s.lost {
		return
	}
	if s.top == nil {
		w.startDocument(s, s.from)
	}
	top := s.top
	for top.column > s.start {
		top = top.parent
	}
	n := Node{Kind: Opaque, Text: s.token}
	w.anyAnchor = true
	switch {
	case top.column == s.start:
		if top.status == pending {
			w.add(s, top.entry, Node{Kind: Opaque, At: s.from})
		}
		w.enter(s, w.copyFrame(top), n, loose)
	case top == s.top && top.admitsValue():
		w.enter(s, w.push(top, s.start, either), n, loose)
	default:
		w.lose(s, top.column)
	}
	if s.top != nil && s.top.column <= 0 {
		// At the top of a document it may hold whole objects, and the markers between them.
		s.top = nil
		w.lose(s, 0)
	}
}
