package layout

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
)

// beginProperty reads the & of an anchor or the ! of a tag.
func (w *walker) beginProperty(s *state, text string, at Origin) {
	word := text
	if end := strings.IndexAny(text, " \t"); end >= 0 {
		word = text[:end]
	}
	// A printed value may follow, and be the rest of the name.
	whole := len(word) < len(text) || at.Literal != nil && strings.HasPrefix(at.Literal.Name[int(at.Offset)+len(text):], "\n")
	s.mode, s.from, s.tagged = inProperty, at.slice(0, len(word)), s.tagged || word[0] == '!'
	if word[0] == '&' {
		if w.anchors == nil {
			w.anchors = map[string]bool{}
		}
		w.anchors[anchorName(word)], w.anyAnchor = true, w.anyAnchor || !whole
	}
	switch rest := word[1+len(anchorName(word)):]; {
	case !s.isSure():
		if s.head {
			w.lose(s, s.column-1)
		}
	case word[0] == '!' && strings.ContainsAny(word, "\"#\\^`{|}"):
		w.malformed(s, s.from, "text that starts with ! is a tag, and this is not a valid one")
	case word[0] == '&' && (word == "&" && whole || rest == ":" && whole || rest != "" && rest[0] != ':' && rest[0] != '?'):
		w.malformed(s, s.from, "text that starts with & is an anchor, whose name may hold only letters, digits, - and _")
	}
}

// anchorName returns the name that follows the & or * at the start of a text.
func anchorName(text string) string {
	end := strings.IndexFunc(text[1:], func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_'
	})
	if end < 0 {
		return text[1:]
	}
	return text[1 : 1+end]
}

// readProperty reads to the end of an anchor or a tag. A key after it counts as standing in its column.
func (w *walker) readProperty(s *state, text string, at Origin) int {
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return len(text)
	}
	end += blanks(text[end:])
	switch {
	case !s.head:
		s.mode = beforeValue
	case strings.HasPrefix(text[end:], "- "):
		w.malformed(s, at.slice(end, end+1), "a list cannot start on the line of an anchor or a tag")
	default:
		s.mode = starting
	}
	return end
}

// endProperty checks that an anchor or a tag which is all of its line stands where a value may start.
func (w *walker) endProperty(s *state) {
	if s.head && s.top != nil && s.start <= s.top.column {
		w.malformed(s, s.from, "text that starts with & or ! is an anchor or a tag, so this line is no entry")
	}
}

// danglingAlias reports, as a fault, a token that starts with * and names no anchor.
func (w *walker) danglingAlias(s *state) bool {
	text, whole := s.token.Literal()
	if w.anyAnchor || w.manifest.Unknown != cond.False || w.anchors[anchorName(text)] || !whole && w.anchors != nil {
		return false
	}
	w.malformed(s, s.from, "a scalar that starts with * is an alias, and there is no anchor of that name before it")
	return true
}

// checkMerges records a fault for each << whose value is neither a mapping nor a list of mappings.
func (w *walker) checkMerges() {
	for _, key := range w.merges {
		if bad := w.conds.And(w.notMapping(key), w.manifest.Unknown.Not()); bad != cond.False {
			w.note(&state{when: bad}, cond.True, Fault{
				Cause: Malformed, At: key.At, Other: key.At, Want: -1,
				Detail: "<< merges a mapping or a list of mappings, and its value here is neither",
			})
		}
	}
}

// notMapping returns the condition that the value of a key, or of one of its items, is surely null or a scalar.
func (w *walker) notMapping(entry *Node) cond.Cond {
	filled, bad := cond.False, cond.False
	for n := range entry.Children() {
		switch filled = w.conds.Or(filled, n.When); {
		case n.Kind == Item && entry.Kind == Key:
			bad = w.conds.Or(bad, w.notMapping(n))
		case n.Kind == Scalar && (n.Style == Quoted || n.Style == Block):
			bad = w.conds.Or(bad, n.When)
		case n.Kind == Scalar && n.Style == Plain:
			for _, form := range n.Text.Forms(w.conds, n.When) {
				if text, when, known := w.defaultText(form); known && !strings.ContainsAny(text, "*&!{[:\n") {
					bad = w.conds.Or(bad, when)
				}
			}
		}
	}
	return w.conds.Or(bad, w.conds.And(entry.When, filled.Not()))
}
