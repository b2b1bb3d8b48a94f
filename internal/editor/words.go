package editor

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/chartlint/chartlint/chart/syntax"
)

type wordKind uint8

const (
	// nameWord is a function, a keyword or a number.
	nameWord wordKind = iota
	variableWord
	// keyWord is one key of a field chain, less its dot. It is empty for the dot itself, and while it is still to be typed.
	keyWord
	// stringWord is a string, less its quotes.
	stringWord
)

// word is a token of an action, which need not parse.
type word struct {
	syntax.Range
	kind   wordKind
	text   string
	action syntax.Action
	// base is the code that a key is read from. It is empty for the dot.
	base string
	// before holds the code of the earlier operands of the word's command, of which the first is the function.
	before []string
}

var keywords = []string{"if", "else", "end", "with", "range", "define", "block", "template", "break", "continue"}

// baseCode returns the code that gives the map which a key is read from.
func (w word) baseCode() string { return cmp.Or(w.base, ".") }

// namesDefine reports whether the word is the name that an action defines or calls.
func (w word) namesDefine() bool {
	return w.kind == stringWord && len(w.before) == 1 && slices.Contains([]string{"include", "template", "define", "block"}, w.before[0])
}

// declaresDefine reports whether the word is the name that an action defines.
func (w word) declaresDefine() bool {
	return w.namesDefine() && (w.before[0] == "define" || w.before[0] == "block")
}

// keyedMap returns the code of the map that a string is a key of, as the second argument of index is.
func (w word) keyedMap() (code string, ok bool) {
	if w.kind != stringWord || len(w.before) < 2 {
		return "", false
	}
	switch w.before[0] {
	case "index":
		return "(" + strings.Join(w.before, " ") + ")", true
	case "get", "hasKey", "set", "unset":
		return w.before[1], len(w.before) == 2
	case "pick", "omit":
		return w.before[1], true
	}
	return "", false
}

// continuation matches the lines after an action that is not closed, for as long as they start as only code does.
var continuation = regexp.MustCompile(`^(?:\n[ \t]+(?:[$.(|][^\n{]*|"[^\n"]*"[^\n:{]*))+`)

// actionsOf returns the actions of a text that need not parse.
func actionsOf(text string) []syntax.Action {
	actions := syntax.Actions(text)
	for i, a := range actions {
		if a.IsClosed(text) {
			continue
		}
		if more := len(continuation.FindString(text[a.End:])); more > 0 {
			actions[i].End, actions[i].Inner.End = a.End+more, a.End+more
		}
	}
	return actions
}

// command is a command that is being read.
type command struct {
	operands []string
	// start is where the current operand starts, or -1 between two.
	start int
}

// wordsOf splits an action into words. A comment has none.
func wordsOf(text string, a syntax.Action) []word {
	code := text[:a.Inner.End]
	if strings.HasPrefix(code[a.Inner.Start:], "/*") {
		return nil
	}
	var words []word
	var outer []command
	current := command{start: -1}
	add := func(kind wordKind, start, end int, base string) int {
		words = append(words, word{syntax.Range{Start: start, End: end}, kind, code[start:end], a, base, slices.Clip(current.operands)})
		return end
	}
	for at := a.Inner.Start; at < len(code); {
		c := code[at]
		if strings.IndexByte(" \t\r\n", c) >= 0 {
			if current.start >= 0 && !slices.Contains([]string{"if", "else", "with", "range"}, code[current.start:at]) {
				current.operands = append(current.operands, code[current.start:at])
			}
			current.start, at = -1, at+1
			continue
		}
		if current.start < 0 {
			current.start = at
		}
		switch {
		case c == '(':
			outer, current, at = append(outer, current), command{start: -1}, at+1
		case c == ')' && len(outer) > 0:
			outer, current, at = outer[:len(outer)-1], outer[len(outer)-1], at+1
		case c == '|' || c == '=' || c == ',':
			current, at = command{start: -1}, at+1
		case c == '.':
			at = add(keyWord, at+1, endOfName(code, at+1), code[current.start:at])
		case c == '$':
			at = add(variableWord, at, endOfName(code, at+1), "")
		case quoteAt(code, at) != "":
			quote := quoteAt(code, at)
			at += len(quote)
			at = add(stringWord, at, endOfString(code, at, quote), "")
			if strings.HasPrefix(code[at:], quote) {
				at += len(quote)
			}
		case endOfName(code, at) > at:
			at = add(nameWord, at, endOfName(code, at), "")
		default:
			at++
		}
	}
	return words
}

// quoteAt returns the quote that opens a string at an offset, or "". In a string of a values file it is escaped.
func quoteAt(code string, at int) string {
	for _, quote := range []string{`"`, "`", `\"`} {
		if strings.HasPrefix(code[at:], quote) {
			return quote
		}
	}
	return ""
}

// endOfString returns where the content of a string ends. One that is still open ends where a name would.
func endOfString(code string, start int, quote string) int {
	for at := start; at < len(code); at++ {
		if strings.HasPrefix(code[at:], quote) {
			return at
		} else if code[at] == '\\' && quote == `"` {
			at++
		}
	}
	return start + strings.IndexAny(code[start:]+" ", " \t\n)}")
}

func endOfName(code string, start int) int {
	if length := strings.IndexFunc(code[start:], func(r rune) bool { return !isNameRune(r) }); length >= 0 {
		return start + length
	}
	return len(code)
}

func isNameRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// isName reports whether a key can be read with a dot.
func isName(key string) bool {
	return key != "" && endOfName(key, 0) == len(key) && !unicode.IsDigit(rune(key[0]))
}

// wordsNamed returns the words of a text's actions that hold a name.
func wordsNamed(text, name string) []word {
	if !strings.Contains(text, name) {
		return nil
	}
	var found []word
	for _, a := range actionsOf(text) {
		if !strings.Contains(text[a.Start:a.End], name) {
			continue
		}
		for _, w := range wordsOf(text, a) {
			if w.text == name {
				found = append(found, w)
			} else if w.kind == stringWord { // which tpl may run
				for _, inner := range wordsNamed(w.text, name) {
					inner.Start, inner.End, inner.action = w.Start+inner.Start, w.Start+inner.End, a
					found = append(found, inner)
				}
			}
		}
	}
	return found
}
