package layout

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
)

// notable are the traits for which a hole in a block scalar gets a node.
const notable = flow.Random | flow.Large | flow.Collection

// hole reads a printed value whose text is not known.
func (w *walker) hole(s *state, v *flow.Value, at Origin) {
	if s.muted != nil || s.mode == skipping {
		return
	}
	s.eating = false
	w.splitsAtMarker(s, "", at)
	if s.mode == starting && s.block {
		w.raggedText(s, v, at)
		if w.staysInBlock(s, at); s.mode == skipping {
			return
		}
	} else if s.mode == inBlockLine {
		w.raggedText(s, v, at)
	}
	switch s.mode {
	case inBlockLine:
		w.blockHole(s, v, at)
	case starting, beforeValue:
		w.beginHole(s, v, at)
	case inHead, inPlain:
		w.raggedText(s, v, at)
		s.token, s.last = w.extend(s.token, "", v, at), 0
	case inQuotes:
		w.quotedHole(s, v, at)
	case inFlow:
		s.token, s.last = w.extend(s.token, "", v, at), 0
	case inHeader:
		if v.Has(flow.Newline) || values.Truth(w.defaultOf(v)) {
			w.textInHeader(s, at)
		}
	case afterQuotes, afterValue:
		w.endLine(s)
		w.lose(s, s.top.columnOrZero())
	}
	s.previous = at.Trail
}

func (w *walker) defaultOf(v *flow.Value) any {
	value, _ := w.flow.Default(v)
	return value
}

func (w *walker) blockHole(s *state, v *flow.Value, at Origin) {
	if v.Has(notable) {
		w.add(s, s.top.entry, Node{Kind: Scalar, Style: Block, Text: w.extend(nil, "", v, at), At: at})
	}
}

func (w *walker) beginHole(s *state, v *flow.Value, at Origin) {
	s.head = s.mode == starting
	if !s.head {
		s.column = 0
	}
	s.start, s.from, s.last = s.column, at, 0
	if v.Form == flow.Quote && (!s.head || !w.continues(s)) {
		s.mode, s.token = afterQuotes, w.extend(nil, "", v.Args[0], at)
		return
	}
	w.raggedText(s, v, at)
	if s.token, s.mode = w.extend(nil, "", v, at), inPlain; s.head {
		s.mode, s.column = inHead, s.column+len("----") // too long to be a dash or a marker
	}
}

func (w *walker) quotedHole(s *state, v *flow.Value, at Origin) {
	if v.Form == flow.Quote && v.Name[0] == s.quote && s.last != '\\' && !s.lost {
		// Two single quotes in a row are an escape, so those break only around other text.
		if s.quote == '"' {
			w.note(s, w.flow.Shows(v), Fault{Cause: Malformed, At: at, Other: at, Want: -1, Detail: "quote prints quotes inside a quoted scalar"})
		}
	}
	s.token, s.last = w.extend(s.token, "", v, at), 0
}

// raggedText checks text that may have several lines. Its later lines start in the column w.indent.
func (w *walker) raggedText(s *state, v *flow.Value, at Origin) {
	known := v.Has(flow.Newline) && v.Form != flow.Quote
	if known && v.Subject() != nil {
		text, _ := w.defaultOf(v).(string) // the function may have replaced the line breaks
		known = flow.HasLines(text)
	}
	if s.lost || s.top == nil || w.trail == nil || !known && !w.isIndentedText(v) {
		return
	}
	want := s.column
	switch {
	case s.block && s.mode == starting && s.column <= s.top.column:
		return
	case s.block && s.margin >= 0:
		want = s.margin
	case s.mode != starting && (!known || s.last == ':'):
		return
	case s.mode != starting:
		want = s.top.column + 1
	}
	if w.indent >= want || s.dashed && !known {
		return
	}
	action := w.trail.Beyond(s.lineTrail)
	if action == nil {
		action = w.trail
	}
	w.note(s, w.flow.Shows(v), Fault{
		Cause: Ragged, At: at, Action: action, Value: v, Soft: !known,
		Column: w.indent, Want: want, Key: s.top.entry.any(),
	})
}

// isIndentedText reports whether the value is the user's text and goes through indent, which expects several lines.
func (w *walker) isIndentedText(v *flow.Value) bool {
	indent := w.trail.Indent()
	return indent != nil && indent.Args[0].Bare() == v && v.Form == flow.Ref && v.Kinds.May(values.String)
}

// isWord reports whether text that is all holes is known to be a scalar, and cannot be YAML from the user.
func (w *walker) isWord(t *Text) bool {
	for t != nil && t.hole == nil && t.other == nil {
		t = t.before
	}
	return t != nil && t.hole != nil && t.before == nil && !t.hole.Kinds.May(values.String|values.Nil)
}

// mayBeBlank reports whether text that is all holes may print as nothing.
func (w *walker) mayBeBlank(t *Text) bool {
	for ; t != nil && t.other == nil; t = t.before {
		if t.hole == nil {
			continue
		}
		if v := t.hole.Bare(); v.Form == flow.Ref && v.Node.Default != nil && v.Node.Default != "" {
			return false
		} else if !v.Kinds.May(values.String|values.Nil) || v.Form == flow.Builtin {
			return false
		} else if shows := w.flow.Shows(v); w.conds.Cost(shows) == cond.Free && w.conds.Cost(shows.Not()) > cond.Free && !v.Has(flow.Braces) {
			return false
		}
	}
	return true
}

// mayBeEntry reports whether text that is all holes, after a dash, may be the first key of a mapping.
func (w *walker) mayBeEntry(t *Text) bool {
	hole := t.Hole()
	if hole == nil {
		return true
	}
	text, isText := w.defaultOf(hole).(string)
	return hole.Kinds.May(values.String) && (!isText || strings.Contains(text, ":"))
}
