package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Limits past which a text is refused before it is parsed. The parser and
// everything that walks a tree recurse once per level.
const (
	// MaxNesting limits open blocks, and open parentheses in one action.
	MaxNesting = 200
	// MaxElseIfs limits the else-if arms of the blocks that are open at once.
	MaxElseIfs = 2000
	// maxNames limits the fields and variables in one action, which the rules compare with each other.
	maxNames = 1000
	// maxLookups limits the variables in scope, summed over each use of one. The parser looks through them all each time.
	maxLookups = 100_000_000
)

const spaces = " \t\r\n"

// scanner finds what text/template/parse does not tell: where actions start and end.
type scanner struct {
	text    string
	actions []Action
	// dashes are the offsets of the dashes inside field names.
	dashes []int
	blocks []block
	// variables counts the declarations in scope, and lookups sums that over the uses so far.
	variables, lookups int
	failure            *Problem
}

// block is an open block.
type block struct {
	// elseIfs counts its else-if arms so far, plus those of the blocks around it.
	elseIfs int
	// variables counts the declarations in scope outside it.
	variables int
}

func scan(text string) *scanner {
	s := &scanner{text: text, actions: make([]Action, 0, strings.Count(text, "{{"))}
	for at := 0; s.failure == nil; {
		i := strings.Index(text[at:], "{{")
		if i < 0 {
			break
		}
		variables := s.variables
		a, closed := s.action(at + i)
		s.actions = append(s.actions, a)
		if !closed {
			break
		}
		s.nest(a, variables)
		at = a.End
	}
	return s
}

// action reads the action that opens at start. One that is never closed ends with its first line.
func (s *scanner) action(start int) (a Action, closed bool) {
	a.Start = start
	from := start + len("{{")
	if rest := s.text[from:]; len(rest) > 1 && rest[0] == '-' && isSpace(rest[1]) {
		a.TrimLeft = true
		from += len("- ")
	}
	to, closed := s.code(from)
	if closed {
		a.End = to + len("}}")
		if a.TrimRight = to-from > 1 && s.text[to-1] == '-' && isSpace(s.text[to-2]); a.TrimRight {
			to--
		}
	} else {
		if i := strings.IndexByte(s.text[from:to], '\n'); i >= 0 {
			to = from + i
		}
		a.End = to
	}
	for from < to && isSpace(s.text[from]) {
		from++
	}
	for from < to && isSpace(s.text[to-1]) {
		to--
	}
	a.Inner = Range{from, to}
	return a, closed
}

// code returns the offset of the }} that closes the code at from, or that at which it gave up.
func (s *scanner) code(from int) (end int, closed bool) {
	text, at := s.text, from
	if strings.HasPrefix(text[at:], "/*") {
		i := strings.Index(text[at+2:], "*/")
		if i < 0 {
			s.failure = &Problem{Range: Range{at, at + len("/*")}, Message: "this comment is never closed", Help: "end it with */}}"}
			return len(text), false
		}
		at += i + len("/**/")
	}
	for depth, names := 0, 0; at < len(text); {
		switch c := text[at]; c {
		case '{', '}':
			if at+1 < len(text) && text[at+1] == c {
				return at, c == '}'
			}
		case '"', '\'', '`':
			if at, closed = endOfQuote(text, at); !closed {
				return at, false
			}
			continue
		case '.', '$':
			if names++; names > maxNames {
				s.refuse(Range{at, at + 1}, fmt.Sprintf("this action has more than %d fields and variables, which is chartlint's limit", maxNames))
				return at, false
			}
			if c == '.' {
				at = s.field(at + 1)
				continue
			}
			if s.lookups += s.variables; s.lookups > maxLookups {
				s.refuse(Range{at, at + 1}, fmt.Sprintf("%d variables are in scope here, and are used more often than chartlint's limit allows", s.variables))
				return at, false
			}
		case ':':
			s.variables++
		case '(':
			if depth++; depth > MaxNesting {
				s.refuse(Range{at, at + 1}, fmt.Sprintf("parentheses are nested more than %d deep, which is chartlint's limit", MaxNesting))
				return at, false
			}
		case ')':
			depth--
		}
		at++
	}
	return at, false
}

// field returns the end of the field name at from, and notes the dashes inside it.
func (s *scanner) field(from int) int {
	text := s.text
	if from == len(text) || isDigit(text[from]) {
		return from // a number such as 1.5e-3
	}
	at := endOfWord(text, from)
	for at > from {
		next := at
		for next < len(text) && text[next] == '-' {
			next++
		}
		if next == at || next == len(text) || !isWordByte(text[next]) {
			break
		}
		for ; at < next; at++ {
			s.dashes = append(s.dashes, at)
		}
		at = endOfWord(text, next)
	}
	return at
}

// nest follows the depth of blocks, to refuse a text that goes past the limits. variables is their count before the action.
func (s *scanner) nest(a Action, variables int) {
	top := len(s.blocks) - 1
	switch word := keyword(s.text, a); {
	case opensBlock(word):
		outer := 0
		if top >= 0 {
			outer = s.blocks[top].elseIfs
		}
		if s.blocks = append(s.blocks, block{outer, variables}); len(s.blocks) > MaxNesting {
			s.refuse(a.Range, fmt.Sprintf("blocks are nested more than %d deep, which is chartlint's limit", MaxNesting))
		}
	case word == "end" && top >= 0:
		s.variables, s.blocks = s.blocks[top].variables, s.blocks[:top]
	case word == "else" && top >= 0 && a.Inner.End-a.Inner.Start > len(word):
		if s.blocks[top].elseIfs++; s.blocks[top].elseIfs > MaxElseIfs {
			s.refuse(a.Range, fmt.Sprintf("more than %d else-if arms lead here, which is chartlint's limit", MaxElseIfs))
		}
	}
}

func (s *scanner) refuse(r Range, message string) {
	s.failure = &Problem{Range: r, Message: message, Refused: true}
}

// keyword returns the word that an action starts with.
func keyword(text string, a Action) string {
	return text[a.Inner.Start:endOfWord(text[:a.Inner.End], a.Inner.Start)]
}

func opensBlock(word string) bool {
	return word == "if" || word == "with" || word == "range" || word == "define" || word == "block"
}

// endOfQuote returns the offset just past the string that opens at start, or that at which it breaks off.
func endOfQuote(text string, start int) (end int, closed bool) {
	quote := text[start]
	for at := start + 1; at < len(text); at++ {
		switch c := text[at]; {
		case c == quote:
			return at + 1, true
		case quote == '`':
		case c == '\n':
			return at, false
		case c == '\\' && at+1 < len(text) && text[at+1] != '\n':
			at++
		}
	}
	return len(text), false
}

func endOfWord(text string, at int) int {
	for at < len(text) && isWordByte(text[at]) {
		at++
	}
	return at
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c >= utf8.RuneSelf
}
