package release

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
)

// spliceReach is how many lines below a key the action that fills it is looked for.
const spliceReach = 3

// printedAt returns the line of a template that prints a field, or as much of its path as the template spells.
// It goes by the text alone. The node, which may be nil, is the value that lands there.
func printedAt(t *chart.Template, kind string, keys []string, n *setting.Node) source.Span {
	lines := strings.Split(t.File.Text, "\n")
	at := max(slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "kind: "+kind }), 0)
	for at > 0 && keyOf(lines[at-1]) == "apiVersion" {
		at--
	}
	depth, spelt := -1, true
	for _, key := range slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key == "[]" }) {
		next := childLine(lines, at, depth, key)
		if spelt = next >= 0; !spelt {
			break
		}
		at, depth = next, keyDepth(lines[next])
	}
	if n != nil && (!spelt || !strings.Contains(lines[at], "{{")) {
		at = namingLine(lines, at, n, depth < 0)
	}
	for at < len(lines)-1 && strings.TrimSpace(lines[at]) == "" {
		at++
	}
	return trimmed(t.File.Line(at + 1))
}

// childLine returns the shallowest line with a key, among those below a line of some depth, or -1.
func childLine(lines []string, parent, depth int, key string) int {
	found := -1
	for i := parent + score(depth >= 0); i < len(lines); i++ {
		name, own := keyOf(lines[i]), keyDepth(lines[i])
		switch {
		case name == "":
		case own <= depth:
			return found
		case name == key && (found < 0 || own < keyDepth(lines[found])):
			found = i
		}
	}
	return found
}

// namingLine returns the first line, a little below one or else anywhere, whose action names the node or a key above it.
func namingLine(lines []string, at int, n *setting.Node, anywhere bool) int {
	end := min(at+1+spliceReach, len(lines))
	if anywhere {
		end = len(lines)
	}
	for ; n.Parent != nil; n = n.Parent {
		if i := slices.IndexFunc(lines[at:end], func(line string) bool {
			return slices.Contains(wordsOf(line), n.Name) && strings.Contains(line, "."+n.Name)
		}); i >= 0 {
			return at + i
		}
	}
	return at
}

// wordsOf cuts the code of a template into its names.
func wordsOf(code string) []string {
	return strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune(" .()|$\"{}", r) })
}

// keysAbove returns the keys that lead to the last of some lines of YAML.
func keysAbove(lines []string) (keys []string) {
	depth := len(lines[len(lines)-1]) + 1
	for _, line := range slices.Backward(lines) {
		if key := keyOf(line); key != "" && keyDepth(line) < depth {
			keys, depth = append(keys, key), keyDepth(line)
		}
	}
	slices.Reverse(keys)
	return keys
}

// keyOf returns the plain key with which a line starts, or "".
func keyOf(line string) string {
	key, _, found := strings.Cut(line[keyDepth(line):], ":")
	if !found || strings.ContainsAny(key, " {#") {
		return ""
	}
	return strings.Trim(key, `"'`)
}

func keyDepth(line string) int { return len(line) - len(strings.TrimLeft(line, " -")) }

// trimmed returns a span without the space around it.
func trimmed(span source.Span) source.Span {
	text := strings.TrimLeft(span.Text(), " \t")
	start := span.End - len(text)
	return span.File.Span(start, start+len(strings.TrimRight(text, " \t")))
}
