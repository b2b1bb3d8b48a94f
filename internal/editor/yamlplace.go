package editor

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart/syntax"
)

const (
	// itemStep stands for an item of a list in a path of keys.
	itemStep = "[]"
	// mask stands for each byte of an action.
	mask = "\x01"
)

// entryLine matches a line's indentation with its dashes, its key and its colon.
var entryLine = regexp.MustCompile(`^( *(?:- +)*)(?:("[^"]*"|'[^']*'|[^\s#"'\[{][^\s]*?) *(:)(?: |$))?`)

// yamlLine is what the indentation and the key of one line say.
type yamlLine struct {
	// dashes are the columns of the items that start on the line, and column is that of what follows them.
	dashes []int
	column int
	// key is as it is written. It is empty on a line with no colon.
	key   string
	value string
}

func readLine(text string) yamlLine {
	m := entryLine.FindStringSubmatch(text)
	line := yamlLine{column: len(m[1]), key: m[2], value: strings.TrimSpace(text[len(m[0]):])}
	for i, c := range m[1] {
		if c == '-' {
			line.dashes = append(line.dashes, i)
		}
	}
	if line.value == "-" && line.key == "" {
		line.dashes, line.value = append(line.dashes, line.column), ""
	}
	return line
}

func (l yamlLine) name() string { return strings.Trim(l.key, `"'`) }

// isBlank reports whether the line holds only a comment or actions.
func (l yamlLine) isBlank() bool {
	rest := strings.Trim(l.value, mask+" ")
	return l.key == "" && l.dashes == nil && (rest == "" || rest[0] == '#')
}

// yamlPlace is where a cursor is in YAML that need not parse. It is read from the indentation alone.
type yamlPlace struct {
	// path leads to the map that the line's key is in.
	path []string
	// key is the place of the line's key, or of what has been typed of it.
	key  syntax.Range
	name string
	// hasColon is set when the key is complete, and inValue when the cursor is past it.
	hasColon, inValue bool
	// siblings are the other keys of the map.
	siblings []string
}

// placeIn returns the place of an offset. It fails in a comment and in a block of text.
func placeIn(text string, offset int) (yamlPlace, bool) {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	own, below, _ := strings.Cut(text[start:], "\n")
	line, typed := readLine(own), text[start:offset]
	if strings.Contains(" "+typed, " #") || offset-start < line.column && (line.key != "" || line.value != "") {
		return yamlPlace{}, false
	}
	line.column = min(line.column, offset-start)
	p := yamlPlace{name: line.name(), hasColon: line.key != ""}
	p.key = syntax.Range{Start: start + line.column, End: start + line.column + len(line.key)}
	if p.inValue = p.hasColon && offset > p.key.End; !p.hasColon {
		p.key.End = offset
	}
	above := strings.Split(text[:start], "\n")
	slices.Reverse(above)
	if line.dashes == nil {
		p.siblings = keysAt(line.column, above, true)
	}
	p.siblings = append(p.siblings, keysAt(line.column, strings.Split(below, "\n"), false)...)
	var ok bool
	p.path, ok = pathTo(line, above)
	return p, ok
}

// pathTo returns the keys and items that a line is nested in. The lines above it come nearest first.
func pathTo(own yamlLine, above []string) (path []string, ok bool) {
	limit, inItem := own.column, false
	enterItems := func(line yamlLine) {
		for _, dash := range slices.Backward(line.dashes) {
			if dash < limit {
				path, limit, inItem = append(path, itemStep), dash, true
			}
		}
	}
	enterItems(own)
	for _, text := range above {
		if strings.HasPrefix(text, "---") || limit == 0 && !inItem {
			break
		}
		line := readLine(text)
		// The dashes of a list may be level with its key.
		if line.key != "" && (line.column < limit || line.column == limit && inItem) {
			if strings.HasPrefix(line.value, "|") || strings.HasPrefix(line.value, ">") {
				return nil, false
			}
			path, limit, inItem = append(path, line.name()), line.column, false
		}
		enterItems(line)
	}
	slices.Reverse(path)
	return path, true
}

// keysAt returns the keys at a column, for as long as the lines, which go up or down, stay in one map.
func keysAt(column int, lines []string, upwards bool) []string {
	var keys []string
	for _, text := range lines {
		line := readLine(text)
		if line.isBlank() {
			continue
		}
		opensItem := line.dashes != nil && line.dashes[0] < column
		if line.column == column && (!opensItem || upwards) {
			keys = append(keys, line.name())
		}
		if opensItem || line.column < column || strings.HasPrefix(text, "---") {
			break
		}
	}
	return keys
}

// withoutActions returns a text of the same length in which the actions are masked.
func withoutActions(text string, actions []syntax.Action) string {
	var out strings.Builder
	for _, a := range actions {
		out.WriteString(text[out.Len():a.Start])
		out.WriteString(strings.Repeat(mask, a.End-a.Start))
	}
	return out.String() + text[out.Len():]
}
