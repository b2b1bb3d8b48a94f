package values

import (
	"slices"
	"strings"
)

// comment is a line that holds only a comment.
type comment struct {
	// start and end are the offsets of the line, and text is what follows its hashes.
	start, end int
	text       string
	// column is where text begins. indent is where it would, were the hashes removed.
	column, indent int
	hashes         int
	// detached is set when a blank line lies between it and the key or comment before.
	detached bool
}

// commentsIn returns the comment lines between two offsets that lie outside any scalar.
func commentsIn(text string, from, to int, into []comment) []comment {
	start, detached := from, false
	for line := range strings.Lines(text[from:to]) {
		margin := indentOf(line)
		switch {
		case start > 0 && text[start-1] != '\n':
		case strings.HasPrefix(line[margin:], "#"):
			line := strings.TrimRight(line, " \n")
			rest := strings.TrimLeft(line[margin:], "#")
			gap := indentOf(rest)
			into = append(into, comment{
				start: start, end: start + len(line), text: rest[gap:],
				column: len(line) - len(rest) + gap, indent: margin + max(gap-1, 0), detached: detached,
				hashes: len(line) - margin - len(rest),
			})
			detached = false
		default:
			detached = true
		}
		start += len(line)
	}
	return into
}

func (c comment) isItem() bool { return c.text == "-" || strings.HasPrefix(c.text, "- ") }

// key splits a line that looks like the entry of a map.
func (c comment) key() (name, value string, ok bool) {
	name, value, _ = strings.Cut(c.text, " ")
	name, ok = strings.CutSuffix(name, ":")
	name = strings.Trim(name, `"'`)
	return name, strings.TrimLeft(value, " "), ok && isName(name)
}

func isName(text string) bool {
	for _, c := range []byte(text) {
		if letter := c | 0x20; (letter < 'a' || letter > 'z') && (c < '-' || c > '9') && c != '_' {
			return false
		}
	}
	return text != ""
}

// introducesExample recognises lines such as "Example:" and "e.g:".
func (c comment) introducesExample() bool {
	const longest = len("for example:")
	return len(c.text) <= longest && isExampleWord(strings.ToLower(strings.TrimRight(c.text, ":.")))
}

func isExampleWord(word string) bool {
	return slices.Contains([]string{"e.g", "e.g.", "eg", "ex", "i.e", "example", "examples", "for example"}, word)
}

// isLabel tells the word that opens a remark, as in "ref: https://…" or "Note: …", from a key.
func isLabel(name string) bool {
	lower := strings.ToLower(name)
	capitalised := lower[0] != name[0] && lower[1:] == name[1:] && !strings.ContainsAny(name, "-_/")
	return capitalised || isExampleWord(lower) || slices.Contains([]string{
		"ref", "refs", "reference", "see", "doc", "docs", "note", "notes", "todo", "fixme", "warning",
		"important", "deprecated", "default", "copyright", "spdx-license-identifier", "yaml-language-server", "renovate",
	}, lower)
}

// param returns the path that a line documents for a README generator:
// "@param a.b text" or, for helm-docs, "a.b -- text".
func (c comment) param() (string, bool) {
	first, rest, _ := strings.Cut(c.text, " ")
	if first == "@param" || first == "@extra" || first == "@skip" {
		first, _, _ = strings.Cut(strings.TrimLeft(rest, " "), " ")
		first, _, _ = strings.Cut(first, "[")
	} else if !strings.HasPrefix(rest, "-- ") {
		return "", false
	}
	return first, isName(first)
}

// snippetLength returns how many of the lines make up the YAML that the first
// opens: one key with its value, or one list.
func snippetLength(lines []comment) int {
	first, length := lines[0], 1
	_, value, _ := first.key()
	takesItems := first.isItem() || value == "" || value[0] == '#'
	if !takesItems && !strings.ContainsAny(value[:1], `"'[{|>&`) {
		return 1 // What follows a plain value is a remark.
	}
	for i, line := range lines[1:] {
		switch {
		case line.text == "":
		case line.column > first.column && (line.indent > first.indent || line.hashes == first.hashes),
			line.indent == first.indent && takesItems && line.isItem():
			length = i + 2
		default:
			return length
		}
	}
	return length
}

// uncomment returns the lines with spaces for their hashes, so that offsets stay as they are.
func uncomment(text string, lines []comment) []byte {
	base := lines[0].start
	plain := []byte(text[base:lines[len(lines)-1].end])
	for _, line := range lines {
		for i := range line.column {
			plain[line.start-base+i] = ' '
		}
	}
	return plain
}
