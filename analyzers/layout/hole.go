package layout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// notable are the traits for which a hole in a block scalar gets a node.
const notable = sym.Random | sym.Large | sym.Collection

// hole reads a printed value whose text is not known.
func (w *walker) hole(s *state, v *sym.Value, at Origin) {
	if s.muted != nil || s.mode == skipping {
		return
	}
	s.eating = false
	if v.HidesMargins() && s.endsInMarker() {
		w.startAfterMarker(s)
	}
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
		if v.HidesMargins() && s.lacksSpace() {
			w.lose(s, s.start)
			return
		} else if s.last != 0 && w.lostSpace(s, w.flow.Shows(v), at) {
			return
		}
		w.raggedText(s, v, at)
		s.token, s.last = w.extend(s.token, "", v, at), 0
	case inQuotes:
		w.quotedHole(s, v, at)
	case inFlow:
		s.token, s.last = w.extend(s.token, "", v, at), 0
	case inHeader:
		if v.HidesMargins() {
			w.lose(s, s.top.columnOrZero()) // it may start with the line break that ends the header
		} else if v.Has(sym.Newline) || values.Truth(w.defaultOf(v)) {
			w.textInHeader(s, at)
		}
	case afterQuotes, afterValue:
		w.endLine(s)
		w.lose(s, s.top.columnOrZero())
	}
	s.previous = at.Trail
}

func (w *walker) defaultOf(v *sym.Value) any {
	value, _ := w.flow.Default(v)
	return value
}

func (w *walker) beginHole(s *state, v *sym.Value, at Origin) {
	s.head = s.mode == starting
	if !s.head {
		s.column = 0
	}
	s.start, s.from, s.last = s.column, at, 0
	if v.Form == sym.Quote && (!s.head || !w.continues(s)) {
		s.mode, s.token = afterQuotes, w.extend(nil, "", v.Args[0], at)
		return
	}
	w.raggedText(s, v, at)
	if s.token, s.mode = w.extend(nil, "", v, at), inPlain; s.head {
		s.mode, s.column = inHead, s.column+len("----") // too long to be a dash or a marker
	}
}

// raggedText checks text that may have several lines. Its later lines start in the column w.indent.
func (w *walker) raggedText(s *state, v *sym.Value, at Origin) {
	if s.lost || s.top == nil || w.trail == nil {
		return
	}
	known, own := w.hasLines(v)
	if !known && !w.isIndentedText(v) {
		return
	}
	want := s.column
	text, _ := w.defaultOf(v).(string)
	switch {
	case !s.block && (strings.HasSuffix(v.Name, "Json") || strings.IndexAny(text, `{["'`) == 0):
		return // between brackets or quotes, lines may stand in any column
	case s.block && s.mode == starting && s.column <= s.top.column:
		return
	case s.block && s.margin >= 0:
		want = s.margin
	case s.mode != starting && (!known || s.last == ':'):
		return
	case s.mode != starting:
		want = s.top.column + 1
	}
	if w.indent+own >= want || s.dashed && !known {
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

// hasLines reports whether a value is known to print several lines, and the least indentation that the later ones bring.
func (w *walker) hasLines(v *sym.Value) (known bool, own int) {
	isPretty := v.Form == sym.Unknown && (strings.HasSuffix(v.Name, "PrettyJson") || strings.HasSuffix(v.Name, "oToml"))
	if v.Form == sym.Quote || !isPretty && !v.Has(sym.Newline) {
		return false, 0
	}
	text, _ := w.defaultOf(v).(string)
	if !sym.HasLines(text) {
		// A function such as replace may have taken the line breaks out.
		return v.Subject() == nil && (!isPretty || v.Args[0].Kinds.Is(values.Collection)), 0
	}
	own = len(text)
	for _, line := range strings.Split(text, "\n")[1:] {
		if indentation := blanks(line); indentation < len(line) {
			own = min(own, indentation)
		}
	}
	return true, own
}

// isIndentedText reports whether the value is the user's text and goes through indent, which expects several lines.
func (w *walker) isIndentedText(v *sym.Value) bool {
	indent := w.trail.Indent()
	return indent != nil && indent.Args[0].Bare() == v && v.Form == sym.Ref && v.Kinds.May(values.String) && !isOneWord(v.Node)
}

// isOneWord reports whether a path's default is a single word, and no known value of it has several lines.
func isOneWord(n *values.Node) bool {
	word, _ := n.Default.(string)
	return word != "" && !strings.ContainsAny(word, " :=\n") && !slices.ContainsFunc(n.Known, func(k values.Known) bool {
		text, _ := k.Value.(string)
		return sym.HasLines(text)
	})
}

// isWord reports whether text that is all holes is known to be a scalar, and cannot be YAML from the user.
func (w *walker) isWord(t *Text) bool {
	for t != nil && t.hole == nil && t.other == nil {
		t = t.before
	}
	return t != nil && t.hole != nil && t.before == nil && !t.hole.Kinds.May(values.String|values.Nil)
}

// mayBeBlank reports whether text that is all holes may print as nothing under a condition.
func (w *walker) mayBeBlank(t *Text, when cond.Cond) bool {
	for ; t != nil && t.other == nil; t = t.before {
		if t.hole == nil {
			continue
		}
		if v := t.hole.Bare(); v.Form == sym.Ref && v.Node.Default != nil && v.Node.Default != "" {
			return false
		} else if !v.Kinds.May(values.String|values.Nil) || v.Form == sym.Builtin {
			return false
		} else if shows := w.flow.Shows(v); !v.Has(sym.Braces) &&
			(w.conds.Cost(shows) == cond.Free && w.conds.Cost(shows.Not()) > cond.Free || w.conds.And(when, shows.Not()) == cond.False) {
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
	return hole.Kinds.May(values.String) && (!isText || hole.HidesMargins() || strings.Contains(text, ":"))
}

// defaultText returns a form's text under the defaults, and the condition of that. An empty default is for the user to fill.
func (w *walker) defaultText(form Form) (text string, when cond.Cond, known bool) {
	var all strings.Builder
	when = form.When
	for _, part := range form.Parts {
		if all.WriteString(part.Text); part.Value == nil {
			continue
		}
		if part.Value.Form == sym.Quote {
			all.WriteString(part.Value.Name + "x" + part.Value.Name)
			when = w.conds.And(when, w.flow.IsNil(part.Value.Args[0]).Not())
			continue
		}
		value := w.defaultOf(part.Value)
		if value == nil || value == "" || !values.KindOf(value).Is(values.Scalar) || part.Templated {
			return "", cond.False, false
		}
		fmt.Fprint(&all, value)
		when = w.conds.And(when, w.flow.Unchanged(part.Value))
	}
	return all.String(), when, true
}
