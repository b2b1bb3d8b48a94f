package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
)

const unexpectedEOF = "unexpected EOF"

// diagnose turns the parser's error, which names only a line, into a problem at the code to edit.
func (t *Tree) diagnose(patched string, err error) Problem {
	cause, failing := causeOf(err), len(t.Actions)
	if cause != unexpectedEOF {
		// The parser reads from left to right, so the action at fault is the
		// first after which the text so far fails for more than an open block.
		failing = sort.Search(len(t.Actions)-1, func(i int) bool {
			_, err := parseText(patched[:t.Actions[i].End])
			return err != nil && causeOf(err) != unexpectedEOF
		})
	}
	if cause == unexpectedEOF || strings.HasPrefix(cause, "unexpected <define>") {
		if p, ok := t.unclosedBlock(failing); ok {
			return p
		}
	}
	a := t.Actions[min(failing, len(t.Actions)-1)]
	if p, ok := t.lexicalSlip(a); ok {
		return p
	}
	return t.grammarSlip(a, cause)
}

// causeOf drops the name and line that the parser puts before its message.
func causeOf(err error) string {
	_, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "template: "), ": ")
	cause, _, _ = strings.Cut(strings.TrimPrefix(cause, "template: "), " started at "+rootName)
	return strings.TrimSuffix(cause, " in action")
}

// unclosedBlock reports the block that is still open at the action of that index, or at the end of the text.
func (t *Tree) unclosedBlock(at int) (Problem, bool) {
	opener, ok := unclosedOpener(t.Text, t.Actions[:at])
	if !ok {
		return Problem{}, false
	}
	if at < len(t.Actions) && keyword(t.Text, opener) != "define" {
		if _, stillOpen := unclosedOpener(t.Text, t.Actions); !stillOpen {
			return Problem{Range: t.Actions[at].Range, Message: "a define cannot stand inside another block", Help: "move it to the top level of the file"}, true
		}
	}
	message := fmt.Sprintf("this %s is never closed", keyword(t.Text, opener))
	return Problem{Range: opener.Range, Message: message, Help: "add {{ end }} where the block should stop"}, true
}

// slip is a habit from another language, or a typing error, that shows in an action's text.
type slip struct {
	// pattern's first group is the place to report.
	pattern       *regexp.Regexp
	message, help string
}

var slips = sync.OnceValue(func() []slip {
	re := regexp.MustCompile
	return []slip{
		{re(`^(\{\{-)[^\s\d]`), "{{- needs a space after the dash", "write {{- and then a space"},
		{re(`\S(-\}\})$`), "-}} needs a space before the dash", "write a space and then -}}"},
		{re(`^(\{\{\s+-)\s`), "the dash that trims must touch the braces", "write {{-"},
		{re(`\s(-\s+\}\})$`), "the dash that trims must touch the braces", "write -}}"},
		{re(`^\{\{-?\s+(/\*)`), "a comment must start right at the braces", "write {{/* or, with exactly one space, {{- /*"},
		{re(`(==)`), "templates have no == operator", "write eq A B"},
		{re(`(!=)`), "templates have no != operator", "write ne A B"},
		{re(`(&&)`), "templates have no && operator", "write and A B"},
		{re(`(\|\|)`), "templates have no || operator", "write or A B"},
		{re(`\s([<>]=?)`), "templates have no comparison operators", "write lt, le, gt or ge before the two values"},
		{re(`[\s(](!)`), "templates have no ! operator", "write not A"},
		{re(`\s([-+*/%])\s`), "templates have no arithmetic operators", "write add, sub, mul, div or mod before the two values, or print to join text"},
		{re(`(\$\w+-[\w-]+)`), "a variable's name cannot have a dash", "use letters, digits and underscores"},
		{re(`[\w)](\[[^\]]*\]?)`), "templates have no [ ] operator", "write index LIST 0, or index MAP \"key\""},
		{re(`[\w)](\.\d+)\b`), "an item of a list cannot be read with a dot", "write index LIST 0"},
	}
})

// lexicalSlip looks for the cause of a failure in the characters of the action.
func (t *Tree) lexicalSlip(a Action) (Problem, bool) {
	code := t.Text[a.Start:a.End]
	opening := Range{a.Start, a.Start + len("{{")}
	if strings.HasPrefix(code, "{{/*") || a.TrimLeft && strings.HasPrefix(code[len("{{- "):], "/*") {
		return Problem{Range: a.Range, Message: "a comment must end right at the braces", Help: "write */}} or, with exactly one space, */ -}}"}, true
	}
	masked, open := maskStrings(code)
	if open >= 0 {
		return Problem{Range: Range{a.Start + open, a.End}, Message: "this string is never closed", Help: "add the closing " + code[open:open+1]}, true
	}
	if !strings.HasSuffix(masked, "}}") {
		if strings.HasPrefix(t.Text[a.End:], "{{") && !strings.Contains(masked, "}") {
			return Problem{Range: Range{a.End, a.End + len("{{")}, Message: "an action cannot hold another action", Help: "use parentheses in place of the inner {{ }}"}, true
		}
		return Problem{Range: opening, Message: "this {{ is never closed", Help: "end the action with }}"}, true
	}
	for _, s := range slips() {
		if m := s.pattern.FindStringSubmatchIndex(masked); m != nil && !isFraction(masked, m[2]) {
			return Problem{Range: Range{a.Start + m[2], a.Start + m[3]}, Message: s.message, Help: s.help}, true
		}
	}
	if at, ok := unmatchedParen(masked); ok {
		message := "this ( is never closed"
		if masked[at] == ')' {
			message = "this ) closes nothing"
		}
		return Problem{Range: Range{a.Start + at, a.Start + at + 1}, Message: message}, true
	}
	return Problem{}, false
}

// isFraction reports whether the byte at that offset is the point of a number.
func isFraction(code string, at int) bool {
	before := strings.TrimRight(code[:at], "0123456789")
	return code[at] == '.' && len(before) < at && !isWordByte(before[len(before)-1])
}

// maskStrings blanks out what the strings of an action hold, and returns the offset of one that is not closed, or -1.
func maskStrings(code string) (masked string, open int) {
	out := []byte(code)
	for at := 0; at < len(code); at++ {
		if strings.HasPrefix(code[at:], "/*") {
			break
		}
		if strings.IndexByte("\"'`", code[at]) < 0 {
			continue
		}
		end, closed := endOfQuote(code, at)
		if !closed {
			return "", at
		}
		for at++; at < end-1; at++ {
			out[at] = '_'
		}
	}
	return string(out), -1
}

func unmatchedParen(code string) (int, bool) {
	var open []int
	for at := range len(code) {
		switch {
		case code[at] == '(':
			open = append(open, at)
		case code[at] == ')' && len(open) == 0:
			return at, true
		case code[at] == ')':
			open = open[:len(open)-1]
		}
	}
	if len(open) == 0 {
		return 0, false
	}
	return open[len(open)-1], true
}

// grammarSlip puts the parser's own message in plain words.
func (t *Tree) grammarSlip(a Action, cause string) Problem {
	p := Problem{Range: a.Range}
	has := func(prefix string) bool { return strings.HasPrefix(cause, prefix) }
	switch word := keyword(t.Text, a); {
	case has("unexpected {{end}}"):
		p.Message, p.Help = "this end has no block to close", "remove it, or add the if, with, range or define that it was meant for"
	case has("unexpected {{else}}"):
		p.Message, p.Help = "this else belongs to no if, with or range", "look for an end that comes too early"
	case has("expected end; found"):
		p.Message, p.Help = "this block already has an else", "look for an inner block that lacks its end"
	case has("undefined variable"):
		name := quotedIn(cause)
		p.Range = t.find(a, name)
		p.Message, p.Help = name+" is not declared here", "a variable lasts from its := to the end of that block, and a define sees none from outside"
		if slices.Contains([]string{"$labels", "$externalLabels", "$externalURL"}, name) || name == "$value" && !strings.Contains(t.Text, "$value :=") {
			p.Help = "if it is meant for Prometheus, have Helm print the braces: {{ `{{ " + name + " }}` }}. Otherwise, " + p.Help
		}
	case has("multiple definition"):
		p.Range = t.lastDefine(quotedIn(cause), a)
		p.Message, p.Help = fmt.Sprintf("%q is defined twice in this file", quotedIn(cause)), "remove or rename one of the two"
	case has("missing value for command"):
		p.Message = "this action has no value"
	case has("missing value for"):
		p.Message = strings.TrimPrefix(cause, "missing value for ") + " needs a value"
	case has("non executable command"):
		p.Message, p.Help = "a | must be followed by a function, not by a value", "for a fallback, write | default VALUE"
	case has("malformed character constant"):
		p.Message, p.Help = "single quotes hold one character, not a string", "use double quotes"
	case has("{{break}} outside"), has("{{continue}} outside"):
		p.Message = word + " works only inside a range"
	case word == "end":
		p.Message, p.Help = "nothing may follow end", "write {{ end }}"
	case word == "else" && strings.HasSuffix(cause, " in else"):
		p.Message, p.Help = "only if or with may follow else", "write else if CONDITION"
	case word == "else" && strings.HasSuffix(cause, " in input"):
		p.Message, p.Help = "else if continues only an if, and else with only a with", "write {{ else }} and open a new block inside it"
	case word == "template" && strings.HasSuffix(cause, " in template clause"):
		p.Message, p.Help = "template needs a name in quotes", "use include for a name that is computed"
	case strings.HasSuffix(cause, `"," in operand`):
		p.Message, p.Help = "arguments are separated by spaces, not commas", "remove the comma"
	default:
		p.Message = "this action does not parse: " + cause
	}
	return p
}

// quotedIn returns the quoted name in one of the parser's messages.
func quotedIn(cause string) string {
	name, _ := strconv.Unquote(cause[strings.IndexByte(cause, '"'):])
	return name
}

// find returns the first whole use of a variable in an action, or else the action.
func (t *Tree) find(a Action, name string) Range {
	for at := a.Start; at < a.End; at++ {
		if strings.HasPrefix(t.Text[at:a.End], name) && endOfWord(t.Text, at+1) == at+len(name) {
			return Range{at, at + len(name)}
		}
	}
	return a.Range
}

// lastDefine returns the header of the last define of that name before end, or else end.
func (t *Tree) lastDefine(name string, end Action) Range {
	header := end.Range
	for _, a := range t.Actions {
		if word := keyword(t.Text, a); a.Start < end.Start && (word == "define" || word == "block") {
			quoted, _ := strconv.QuotedPrefix(strings.TrimLeft(t.Text[a.Inner.Start+len(word):a.End], spaces))
			if defined, _ := strconv.Unquote(quoted); defined == name {
				header = a.Range
			}
		}
	}
	return header
}
