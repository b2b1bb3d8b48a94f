package layout

import (
	"regexp"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
)

// feed reads constant text with no line break.
func (w *walker) feed(s *state, text string, at Origin) {
	if s.muted != nil {
		return
	}
	if s.eating {
		trimmed := strings.TrimLeft(text, " \t")
		if trimmed == "" {
			return
		}
		s.eating, at, text = false, at.slice(len(text)-len(trimmed), len(text)), trimmed
	}
	if s.mode != starting && s.mode != skipping && at.Offset == 0 && w.glued(s, text, at) {
		return
	}
	for i := 0; i < len(text) && s.mode != skipping && s.mode != inComment && s.mode != inBlockLine && s.mode != afterSplice; {
		i += w.read(s, text[i:], at.slice(i, len(text)))
	}
	if s.mode != starting && blanks(text) < len(text) {
		s.previous = at.Trail
	}
}

// read takes one step in a line, and returns how many bytes it used.
func (w *walker) read(s *state, text string, at Origin) int {
	switch s.mode {
	case starting:
		return w.readIndentation(s, text, at)
	case beforeValue:
		if blank := blanks(text); blank > 0 {
			s.column += blank
			return blank
		}
		return w.begin(s, text, at)
	case inHead, inPlain:
		return w.readPlain(s, text, at)
	case inQuotes:
		return w.readQuoted(s, text, at)
	case inFlow:
		return w.readFlow(s, text, at)
	case inProperty:
		return w.readProperty(s, text, at)
	case inHeader:
		return w.readHeader(s, text, at)
	}
	return w.readTail(s, text, at)
}

func blanks(text string) int {
	i := 0
	for i < len(text) && (text[i] == ' ' || text[i] == '\t') {
		i++
	}
	return i
}

func (w *walker) readIndentation(s *state, text string, at Origin) int {
	spaces := 0
	for spaces < len(text) && text[spaces] == ' ' {
		spaces++
	}
	if spaces > 0 {
		s.column, s.lineTrail = s.column+spaces, at.Trail
		return spaces
	}
	if s.block && w.staysInBlock(s, at) || s.mode == skipping {
		return len(text)
	}
	if text[0] == '\t' {
		s.tab, s.from = true, at.slice(0, 1)
		return 1
	}
	if s.tab && text[0] != '#' && !s.lost && (s.top == nil || s.column <= s.top.column || s.top.status != continued && s.top.status != loose) {
		w.malformed(s, at, "a tab indents this line, and YAML allows only spaces there")
		return len(text)
	}
	if s.top == nil && !s.commented && s.column > 0 && text[0] != '#' {
		s.trimmed, s.column = s.column, 0
	}
	s.head = true
	return w.begin(s, text, at)
}

// mappingAsKey matches an explicit key that holds a key of its own.
var mappingAsKey = regexp.MustCompile(`^\? +\w[^ #]*:( |$)`)

// begin reads the first character of a token.
func (w *walker) begin(s *state, text string, at Origin) int {
	s.start, s.from, s.token, s.last = s.column, at, nil, 0
	c := text[0]
	switch {
	case c == '#':
		w.beginComment(s)
		return len(text)
	case s.head && w.inFiles && w.skipsForeignFile(s, text):
		return len(text)
	case s.head && w.continues(s):
		s.mode, s.head = inHead, true
		return 0
	}
	switch c {
	case '"', '\'':
		if s.head && s.top != nil && s.top.status == spliced && s.column > s.top.column {
			w.lose(s, s.top.column) // it may go on with the last scalar that toYaml printed, and then is no quote
			return len(text)
		}
		s.mode, s.quote = inQuotes, c
		s.column++
		return 1
	case '[', '{':
		s.mode = inFlow
		return 0
	case '|', '>':
		if s.head && !w.placeScalar(s, at) {
			return len(text)
		}
		s.mode, s.head, s.margin = inHeader, false, -1
		return 1
	case '&', '!':
		w.beginProperty(s, text, at)
		return 1
	case '?', '%':
		if s.head && s.isSure() && mappingAsKey.MatchString(text) {
			w.malformed(s, at.slice(0, 1), "this ? makes a mapping the key, which JSON cannot hold")
			return len(text)
		} else if s.head && (c == '?' && (len(text) == 1 || text[1] == ' ') || strings.HasPrefix(text, "%YAML") || strings.HasPrefix(text, "%TAG")) {
			w.lose(s, s.column-1)
			return 1
		}
	}
	if !s.lost && cannotStartScalar(text, s.head) {
		w.malformed(s, at.slice(0, len(strings.TrimRight(text, " "))), "an unquoted scalar cannot start with "+text[:1])
		return len(text)
	}
	if s.mode = inPlain; s.head {
		s.mode = inHead
	}
	return 0
}

func cannotStartScalar(text string, head bool) bool {
	switch text[0] {
	case '@', '`', '%', ',', ']', '}':
		return true
	case '*':
		return len(text) > 1 && strings.ContainsRune(" ./*", rune(text[1]))
	case '-', '?':
		return !head && len(text) > 1 && text[1] == ' '
	}
	return false
}

// beginComment ends the line, and with it a plain scalar that deeper lines could have gone on with.
func (w *walker) beginComment(s *state) {
	if w.endLine(s); s.top != nil && s.top.status == continued {
		w.setStatus(s, closed, s.top.at)
	}
	s.mode = inComment
}

// continues reports whether a line that starts here goes on with the plain scalar above it.
func (w *walker) continues(s *state) bool {
	return s.top != nil && s.top.status == continued && s.column > s.top.column && !s.lost && !s.dashed
}

func (w *walker) readPlain(s *state, text string, at Origin) int {
	for i := range len(text) {
		c := text[i]
		switch {
		case c == '#' && s.last == ' ':
			w.addLiteral(s, text[:i], at)
			w.beginComment(s)
			return len(text)
		case c == ' ' || c == '\t':
			if s.last == ':' || s.last == '-' && s.mode == inHead && s.column+i-s.start <= len("---") {
				w.addLiteral(s, text[:i], at)
				if w.endToken(s) {
					return i
				}
				s.last = 0
				return i
			}
			s.last = ' '
		case c == ':' || c == '-':
			s.last = c
		default:
			s.last = 0
		}
	}
	w.addLiteral(s, text, at)
	return len(text)
}

func (w *walker) addLiteral(s *state, text string, at Origin) {
	if text == "" {
		return
	}
	if s.token == nil {
		s.from = s.from.slice(0, min(int(s.from.Length), int(at.Offset-s.from.Offset)+len(strings.TrimRight(text, ": "))))
	}
	s.token = w.extend(s.token, text, nil, at.slice(0, len(text)))
	s.column += len(text)
}

// endToken acts on a plain token that white space follows, if it is a key, a dash or a document marker.
func (w *walker) endToken(s *state) bool {
	literal, isLiteral := s.token.Literal()
	switch {
	case s.last == ':' && s.mode == inPlain:
		w.colonInValue(s)
	case s.last == ':':
		if last := s.token; last.other == nil {
			s.token = last.before
			if rest := strings.TrimRight(strings.TrimSuffix(last.literal, ":"), " "); rest != "" {
				s.token = w.extend(last.before, rest, nil, last.at)
			}
		}
		w.key(s)
	case s.mode != inHead || !isLiteral:
		return false
	case literal == "-":
		w.item(s)
	case (literal == "---" || literal == "...") && s.endsFileDocument():
	case (literal == "---" || literal == "...") && s.start == 0:
		s.mode = skipping
		w.endDocument(s)
		s.mode, s.from = afterMarker, Origin{}
	default:
		return false
	}
	return true
}

func (w *walker) colonInValue(s *state) {
	for t, left := s.token, maxEntries; t != nil && left > 0; t, left = t.before, left-1 {
		previous := s.top.at.Trail
		if t.before != nil {
			previous = t.before.at.Trail
		}
		if cut := cutBefore(t.at, previous); cut != nil {
			w.fail(s, s.top.columnOrZero(), Fault{Cause: Glued, At: t.at, Other: s.top.at, Cut: cut, Detail: "the line before it", Want: -1})
			return
		}
	}
	if action := s.from.Trail.Beyond(s.top.at.Trail); action != nil && s.token.at.Trail.Within(action) && s.from.Literal != nil {
		w.fail(s, s.top.columnOrZero(), Fault{Cause: SameLine, At: s.from, Action: action, Key: s.top.entry.any(), Want: s.top.column + 2})
		return
	}
	at := s.from
	if s.token.other == nil {
		at = s.token.at
	}
	w.malformed(s, at, `an unquoted value cannot hold ": "`)
}

// newline reads a line break, and the indentation that indent puts after it.
func (w *walker) newline(s *state) {
	switch {
	case s.eating || s.muted != nil:
		return
	case s.mode == inQuotes || s.mode == inFlow:
		w.fold(s)
		return
	}
	w.endLine(s)
	s.mode, s.column, s.lineTrail = starting, w.indent, w.trail
}

// fold goes on with a token in the next line.
func (w *walker) fold(s *state) {
	if s.quote == '#' {
		s.quote = 0
	}
	s.token = w.extend(s.token, " ", nil, Origin{Trail: w.trail})
	s.folds, s.last, s.column = true, ' ', 0
}

// checkTab records a tab on a line that is blank or a comment. Only a plain scalar may go on through such a line.
func (w *walker) checkTab(s *state) {
	if !s.tab || s.lost || s.top == nil || s.from.Literal == nil ||
		s.column > s.top.column && s.top.status != pending && s.top.status != closed && s.top.status != emptied {
		return
	}
	const detail = "this line has a tab, which YAML allows neither on a blank line nor before a comment"
	if rest := strings.TrimSpace(s.from.Literal.Name[s.from.Offset:]); rest != "" && !strings.HasPrefix(rest, "---") {
		w.malformed(s, s.from, detail)
	} else if s.from.Trail == nil {
		// At the end of a document Helm trims it, though its lint does not.
		w.note(s, cond.True, Fault{Cause: Malformed, At: s.from, Other: s.from, Want: -1, Soft: true, Detail: detail})
	}
}

// endLine finishes the token that the line ends with.
func (w *walker) endLine(s *state) {
	switch s.mode {
	case starting:
		w.checkTab(s)
	case inHead, inPlain:
		if !w.endToken(s) {
			w.scalar(s, Plain)
		}
	case afterQuotes:
		if s.last == ':' {
			w.key(s)
		} else {
			w.scalar(s, Quoted)
		}
	case afterValue:
		w.endValue(s)
	case inProperty:
		w.endProperty(s)
	case inHeader:
		if !w.opensFile(s) {
			w.add(s, s.top.entry, Node{Kind: Scalar, Style: Block, At: s.from})
			w.setStatus(s, closed, s.from)
			s.block = true
		}
	}
	kept := shape{mode: skipping, block: s.block, lost: s.lost, resume: s.resume, muted: s.muted, ragged: s.ragged, raggedColumn: s.raggedColumn}
	kept.commented = s.top == nil && (s.commented || s.mode == inComment)
	if s.block {
		kept.margin = s.margin
	}
	s.shape, s.token = kept, nil
}
