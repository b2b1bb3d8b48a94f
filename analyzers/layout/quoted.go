package layout

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

func (w *walker) readQuoted(s *state, text string, at Origin) int {
	if s.folds && s.column == 0 && w.indent == 0 && s.last == ' ' && strings.HasPrefix(text, "---") {
		w.unclosed(s)
		return len(text)
	}
	for i := range len(text) {
		switch c := text[i]; {
		case s.last == '\\':
			s.last = 0
			if !strings.ContainsRune("0abtnvfre \t\"'/\\N_LPxuU", rune(c)) {
				w.malformed(s, at.slice(max(i-1, 0), i+1), `\`+text[i:i+1]+" is not an escape that YAML knows in double quotes")
				return len(text)
			} else if lacksDigits(text[i:]) {
				w.malformed(s, at.slice(max(i-1, 0), i+1), `\`+text[i:i+1]+" starts a number in hexadecimal in double quotes, and none follows")
				return len(text)
			}
		case s.last == ' ' && c != s.quote && c != '\\':
			s.last = 0
		case c == '\\' && s.quote == '"':
			s.last = c
		case c == s.quote:
			s.token = w.extend(s.token, text[:i], nil, at.slice(0, i))
			if s.from.Literal == at.Literal && s.from.Trail == at.Trail && !s.folds {
				s.from.Length = at.Offset + int32(i) + 1 - s.from.Offset
			}
			s.mode, s.last = afterQuotes, c
			return i + 1
		}
	}
	s.token = w.extend(s.token, text, nil, at)
	return len(text)
}

// lacksDigits reports whether an escape, given from its letter on, has something else where it needs hexadecimal digits.
func lacksDigits(escape string) bool {
	kind := strings.IndexByte("xuU", escape[0])
	return kind >= 0 && strings.Trim(escape[1:min(len(escape), 1+2<<kind)], "0123456789abcdefABCDEF") != ""
}

func (w *walker) unclosed(s *state) {
	what := "this quote is never closed"
	if s.mode == inFlow {
		what = "this bracket is never closed"
	}
	w.malformed(s, s.from.slice(0, 1), what)
}

// readTail reads what follows a finished token.
func (w *walker) readTail(s *state, text string, at Origin) int {
	switch c := text[0]; {
	case s.mode == afterQuotes && c == '\'' && s.last == '\'':
		s.mode, s.last = inQuotes, 0
	case s.last == ':' && c == ' ' && s.mode == afterValue && s.style == Plain:
		w.unusualKey(s)
	case s.last == ':' && c == ' ':
		w.key(s)
		return 0
	case s.last == ':':
		w.junk(s, text, at)
	case c == ' ' || c == '\t':
		s.last = ' '
	case c == '#':
		w.endLine(s)
		s.mode = inComment
	case c == ':' && s.head && s.mode != afterMarker && !s.folds:
		s.last = c
	default:
		w.junk(s, text, at)
	}
	return 1
}

// junk handles text after a token that must end its line.
func (w *walker) junk(s *state, text string, at Origin) {
	switch {
	case s.mode == afterMarker:
		w.textOnMarker(s, at)
	case s.lost || s.token != nil && s.token.hole != nil && s.token.hole.Kinds.May(values.Nil):
		w.lose(s, s.top.columnOrZero()) // quote prints nothing for nil
	case s.folds:
		w.unclosed(s)
	default:
		w.malformed(s, at.slice(0, len(strings.TrimRight(text, " "))), "text follows the closing quote or bracket of a value")
	}
}

// quotedHole reads a printed value between quotes, which it may end early.
func (w *walker) quotedHole(s *state, v *sym.Value, at Origin) {
	if breaks, why := w.breaksQuotes(v, s.quote); breaks != cond.False && s.last != '\\' && !s.lost {
		w.note(s, breaks, Fault{Cause: Malformed, At: at, Other: at, Want: -1, Detail: why})
	}
	s.token, s.last = w.extend(s.token, "", v, at), 0
}

// breaksQuotes returns the condition that a value is known to print what cannot stand between two quotes.
func (w *walker) breaksQuotes(v *sym.Value, quote byte) (cond.Cond, string) {
	switch {
	case v.Form == sym.Quote && quote == '"' && v.Name == `"`:
		return w.flow.Shows(v), "quote prints quotes inside a quoted scalar"
	case v.Form == sym.Unknown && strings.HasSuffix(v.Name, "Json") && quote == '"' && v.Args[0].Kinds.Is(values.Map|values.String):
		return w.flow.Truth(v.Args[0]), v.Name + " prints quotes inside a quoted scalar"
	case v.Form == sym.Ref:
		if text, _ := v.Node.Default.(string); strings.ContainsAny(text, `\`+string(quote)) && !strings.Contains(text, "{{") {
			if _, err := values.Decode("k: " + string(quote) + text + string(quote)); err != nil {
				return w.flow.Unchanged(v), "the default of " + v.String() + " cannot stand between these quotes: print it with quote"
			}
		}
	}
	return cond.False, ""
}
