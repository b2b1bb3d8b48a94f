package layout

import (
	"encoding/json"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// maxFlowDepth bounds the brackets within brackets that get nodes.
const maxFlowDepth = 32

// readFlow finds the end of a collection in brackets or braces. Its inside is read when it is whole.
func (w *walker) readFlow(s *state, text string, at Origin) int {
	for i := range len(text) {
		c, last := text[i], s.last
		s.last = 0
		switch {
		case s.quote == '#':
			return len(text)
		case s.quote != 0 && last == '\\':
		case s.quote == '"' && c == '\\':
			s.last = c
		case s.quote != 0:
			if c == s.quote {
				s.quote, s.last = 0, '\''
			}
		case (c == '"' || c == '\'') && last != 0 && (last != ' ' || !endsInWord(text[:i])):
			s.quote = c
		case c == '#' && last == ' ':
			s.token, s.quote = w.extend(s.token, text[:i], nil, at.slice(0, i)), c
			return len(text)
		case c == '[' || c == '{':
			s.depth, s.last = s.depth+1, ','
		case c == ']' || c == '}':
			if s.depth--; s.depth == 0 {
				s.token, s.mode = w.extend(s.token, text[:i+1], nil, at.slice(0, i+1)), afterValue
				return i + 1
			}
		case c == ' ' || c == '\t':
			s.last = ' '
		case c == '&':
			w.anyAnchor = true
		case c == ',' || c == ':':
			s.last = ','
		}
	}
	s.token = w.extend(s.token, text, nil, at)
	return len(text)
}

// endsInWord reports whether text in a flow collection ends in part of a plain scalar, after which a quote is only a character.
func endsInWord(text string) bool {
	text = strings.TrimRight(text, " \t")
	word := text[strings.LastIndexAny(text, " \t,[]{}\"'")+1:]
	return word != "" && !strings.HasSuffix(word, ":") && strings.IndexByte("&!?", word[0]) < 0
}

// endValue finishes a line that ends in a flow collection, or in a scalar of toYaml.
func (w *walker) endValue(s *state) {
	switch literal, _ := s.token.Literal(); {
	case s.last == ':':
		w.unusualKey(s)
	case s.style != Plain:
		w.scalar(s, s.style)
	case literal == "{}":
		w.scalar(s, EmptyMap)
	case literal == "[]":
		w.scalar(s, EmptyList)
	case !s.head || w.placeScalar(s, s.from):
		w.eachEntry(s.top.entry, s.when, func(parent *Node, when cond.Cond) { w.expandFlow(s, parent, when) })
		w.setStatus(s, closed, s.top.at)
	}
}

// unusualKey handles a colon after a flow collection, or after a scalar of toYaml.
func (w *walker) unusualKey(s *state) {
	if s.style == Plain && s.isSure() {
		w.note(s, cond.True, Fault{Cause: Malformed, At: s.from.slice(0, 1), Other: s.from, Want: -1, Detail: collectionAsKey})
	}
	w.lose(s, s.start-1)
}

func (w *walker) expandFlow(s *state, parent *Node, when cond.Cond) {
	forms := s.token.Forms(w.conds, when)
	if len(forms) == 0 || len(forms) > maxEntries {
		w.attach(parent, &Node{Kind: Opaque, When: when, At: s.from, Text: s.token})
		return
	}
	for _, form := range forms {
		if w.inFiles && !w.mayBeRefused(form) {
			// Only faults are kept of a file, and a dashboard has thousands of nodes.
			w.attach(parent, &Node{Kind: Opaque, When: form.When, At: s.from, Text: s.token})
			continue
		}
		r := flowReader{walker: w, parts: form.Parts, when: form.When}
		if r.value(parent, 0); r.doubt != "" && s.isSure() {
			w.confirmDoubt(s, form, &r)
		}
	}
}

// mayBeRefused reports whether confirmDoubt could find a fault in a flow collection.
func (w *walker) mayBeRefused(form Form) bool {
	text, _, known := w.defaultText(form)
	return known && !json.Valid([]byte(text))
}

// confirmDoubt records what looked wrong in a flow collection as a fault, if all its text is known and Helm's decoder refuses it.
func (w *walker) confirmDoubt(s *state, form Form, r *flowReader) {
	text, when, known := w.defaultText(form)
	if !known {
		return
	}
	_, err := yaml.YAMLToJSON([]byte("k: " + text))
	if err == nil || strings.Contains(err.Error(), "unknown anchor") && (w.anyAnchor || w.anchors != nil || w.manifest.Unknown != cond.False) {
		return
	}
	w.note(s, when, Fault{Cause: Malformed, At: r.doubtAt, Other: s.from.slice(0, 1), Want: -1, Detail: r.doubt})
}

// flowReader makes nodes for one form of a flow collection.
type flowReader struct {
	*walker
	parts  []Part
	offset int
	when   cond.Cond
	// doubt says what the first thing that does not look like YAML is, and doubtAt where.
	doubt   string
	doubtAt Origin
}

const collectionAsKey = "this makes a list or a mapping the key of an entry, which JSON cannot hold"

func (r *flowReader) suspect(at Origin, doubt string) {
	if r.doubt == "" {
		r.doubt, r.doubtAt = doubt, at
	}
}

// holeByte stands for a printed value in the stream of characters.
const holeByte = 1

func (r *flowReader) peek() byte {
	for len(r.parts) > 0 && r.parts[0].Value == nil && r.offset == len(r.parts[0].Text) {
		r.parts, r.offset = r.parts[1:], 0
	}
	switch {
	case len(r.parts) == 0:
		return 0
	case r.parts[0].Value != nil:
		return holeByte
	}
	return max(r.parts[0].Text[r.offset], holeByte+1)
}

func (r *flowReader) skipBlanks() byte {
	for r.peek() == ' ' || r.peek() == '\t' {
		r.offset++
	}
	return r.peek()
}

func (r *flowReader) node(parent *Node, n Node) *Node {
	n.When, n.InFlow = r.when, true
	return r.attach(parent, &n)
}

func (r *flowReader) here() Origin { return r.parts[0].At.slice(r.offset, r.offset+1) }

func (r *flowReader) value(parent *Node, depth int) {
	open := r.skipBlanks()
	if open != '[' && open != '{' {
		if n, ok := r.scalar(); ok {
			r.node(parent, n)
		}
		return
	}
	if depth > maxFlowDepth {
		r.parts = nil
		return
	}
	empty := Node{Kind: Scalar, Style: EmptyMap, At: r.here()}
	if r.offset++; open == '[' {
		empty.Style = EmptyList
	}
	if c := r.skipBlanks(); c == ']' || c == '}' {
		r.node(parent, empty)
	}
	for filled := false; ; {
		switch c := r.skipBlanks(); c {
		case 0:
			return
		case ']', '}':
			if (c == ']') != (open == '[') {
				r.suspect(r.here(), "this "+string(c)+" cannot close a "+string(open))
			}
			r.offset++
			return
		case ',':
			if !filled {
				r.suspect(r.here(), "no entry comes before this comma")
			}
			r.offset, filled = r.offset+1, false
		case ':':
			r.suspect(r.here(), "this colon follows no key: a comma or quotes are missing before it")
			r.offset++
		default:
			if filled {
				r.suspect(r.here(), "a comma is missing before this entry, or quotes around it")
			}
			r.entry(parent, open, depth)
			filled = true
		}
	}
}

func (r *flowReader) entry(parent *Node, open byte, depth int) {
	if c := r.peek(); c == '[' || c == '{' {
		holder := &Node{} // a collection as a key has no place in the tree
		if open == '[' {
			holder = r.node(parent, Node{Kind: Item, At: r.here()})
		} else {
			r.suspect(r.here(), collectionAsKey)
		}
		r.value(holder, depth+1)
		return
	}
	first, _ := r.scalar()
	isKey := r.skipBlanks() == ':'
	switch {
	case !isKey && first.Style == Plain && first.Text.onlyHoles() && (open == '{' || first.Text.Traits&sym.Collection != 0):
		r.node(parent, Node{Kind: Opaque, At: first.At}) // it may print several entries
		return
	case open == '[':
		parent = r.node(parent, Node{Kind: Item, At: first.At})
	}
	if !isKey && open == '[' {
		r.node(parent, first)
		return
	}
	key := Node{Kind: Key, At: first.At, Text: first.Text}
	if text, ok := first.Text.Literal(); ok {
		key.Key, key.Text = strings.TrimSpace(text), nil
	}
	if made := r.node(parent, key); isKey {
		if key.Key == "<<" && first.Style == Plain {
			r.merges = append(r.merges, made)
		}
		r.offset++
		r.value(made, depth+1)
	}
}

// startsWord reports whether a part starts with something other than a space.
func (part Part) startsWord() bool {
	if part.Value == nil {
		return part.Text != "" && part.Text[0] != ' '
	}
	return !part.Value.HidesMargins()
}

// scalar reads a plain or quoted scalar.
func (r *flowReader) scalar() (n Node, ok bool) {
	quote := r.peek()
	if quote == 0 || strings.IndexByte(",]}", quote) >= 0 {
		return n, false
	}
	n = Node{Kind: Scalar, At: r.here()}
	if part := r.parts[0]; quote == holeByte && part.Value.Form == sym.Quote {
		n.Style, n.Text, r.parts = Quoted, r.extend(nil, "", part.Value.Args[0], part.At), r.parts[1:]
		return n, true
	}
	if quote == '"' || quote == '\'' {
		n.Style = Quoted
		r.offset++
	} else if strings.IndexByte("@`%|>*", quote) >= 0 || quote == '-' && strings.HasPrefix(r.parts[0].Text[r.offset:], "- ") {
		r.suspect(n.At, "an unquoted scalar cannot start with "+string(quote))
	}
	for c := r.peek(); c != 0; c = r.peek() {
		part := r.parts[0]
		if c == holeByte && part.Value != nil {
			n.Text, r.parts = r.extend(n.Text, "", part.Value, part.At), r.parts[1:]
			continue
		}
		end, done := scalarEnd(part.Text, r.offset, n.Style, quote)
		if done && n.Style == Plain && part.Text[end:] == ":" && len(r.parts) > 1 && r.parts[1].startsWord() {
			end, done = end+1, false // host:port is one scalar
		}
		if n.Style == Plain && strings.IndexByte(part.Text[r.offset:end], '?') >= 0 {
			r.suspect(part.At.slice(r.offset, end), "between brackets or braces, a scalar with a ? needs quotes")
		} else if quote == '"' && strings.IndexByte(part.Text[r.offset:end], '\\') >= 0 {
			r.suspect(part.At.slice(r.offset, end), "this has an escape that YAML does not know in double quotes")
		}
		if end > r.offset {
			if at := part.At.slice(r.offset, end); n.Text == nil {
				n.At = at
			}
			n.Text = r.extend(n.Text, part.Text[r.offset:end], nil, part.At.slice(r.offset, end))
		}
		if r.offset = end; done {
			if n.Style == Quoted {
				r.offset++
			}
			break
		}
	}
	return n, true
}

func scalarEnd(text string, from int, style Style, quote byte) (end int, done bool) {
	for i := from; i < len(text); i++ {
		switch c := text[i]; {
		case style == Quoted && c == '\\' && quote == '"', style == Quoted && quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case style == Quoted && c == quote,
			style == Plain && (strings.IndexByte(",[]{}", c) >= 0 || c == ':' && (i+1 == len(text) || text[i+1] == ' ')):
			return i, true
		}
	}
	return len(text), false
}
