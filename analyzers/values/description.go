package values

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/chartlint/chartlint/chart/source"
)

var (
	// paramModifiers is the [object] or [default: x] between the path of a @param line and its text.
	paramModifiers = regexp.MustCompile(`^\[[^\]]*\] *`)
	// docsType is the (list) with which a helm-docs comment overrides the type.
	docsType = regexp.MustCompile(`^\([a-z/]+\)( +|$)`)
)

// Description returns, as one line, what the comments of values.yaml say about the key, or "". It reads
// "@param a.b text", the two forms of helm-docs, and plain prose above the key or at the end of its line.
// Examples and the directives of other tools are left out. A parent chart's words come before its dependency's.
func (n *Node) Description() string {
	if n.Parent == nil || n.IsItem {
		return ""
	}
	for _, c := range n.tree.chart.All() {
		path, inside := n.pathIn(n.tree.Of(c))
		if !inside || c.Values == nil {
			continue
		}
		if text := cmp.Or(n.tree.paramsOf(c.Values)[path], n.commentIn(c.Values)); text != "" {
			return text
		}
	}
	return ""
}

// pathIn returns the dotted path by which a chart's values.yaml names the node. top is that chart's .Values.
func (n *Node) pathIn(top *Node) (path string, inside bool) {
	for ; n.Parent != nil; n = n.Parent {
		if n.IsItem {
			path = "[]" + path
			continue
		}
		if top.Find(n.Key) == n || n.Key == globalKey && n.Parent.chart != nil && top.IsWithin(n.Parent) {
			return n.Key + path, true
		}
		path = "." + n.Key + path
	}
	return "", false
}

// commentIn returns the comment at the first of the node's keys in a file that has one.
func (n *Node) commentIn(file *source.File) string {
	written := slices.Clip(n.Known)
	for _, e := range n.evidence.others {
		if e.mention && e.Origin == FromDefaults { // a subchart's default for a global
			written = append(written, e.Known)
		}
	}
	for _, known := range written {
		if known.Key.File != file {
			continue
		}
		if text := cmp.Or(commentAbove(known), commentBeside(known)); text != "" {
			return text
		}
	}
	return ""
}

// paramsOf returns the descriptions in a file that name their key, and so may stand anywhere, by path.
func (t *Tree) paramsOf(file *source.File) map[string]string {
	if params, ok := t.params[file]; ok {
		return params
	}
	params := map[string]string{}
	lines := commentsIn(file.Text, 0, len(file.Text), nil)
	for i, line := range lines {
		if _, ok := line.param(); !ok {
			continue
		}
		first, rest, _ := strings.Cut(line.text, " ")
		if first[0] != '@' {
			params[first] = docsText(strings.TrimPrefix(rest, "--"), lines[i+1:])
			continue
		}
		path, text, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
		path = strings.ReplaceAll(path, "[0]", "[]")
		params[path] = cmp.Or(params[path], oneLine(paramModifiers.ReplaceAllString(strings.TrimLeft(text, " "), "")))
	}
	if t.params == nil {
		t.params = map[*source.File]map[string]string{}
	}
	t.params[file] = params
	return params
}

// commentAbove reads the comment lines that end just above a key which starts its line.
func commentAbove(known Known) string {
	text := known.Key.File.Text
	end := strings.LastIndexByte(text[:known.Key.Start], '\n') + 1
	if strings.Trim(text[end:known.Key.Start], " #") != "" {
		return ""
	}
	// A deeper comment is part of the value before.
	start, margin := end, indentOf(text[end:])
	for start > 0 {
		above := strings.LastIndexByte(text[:start-1], '\n') + 1
		if indent := indentOf(text[above:]); indent > margin || text[above+indent] != '#' {
			break
		}
		start = above
	}
	lines := commentsIn(text, start, end, nil)
	if known.Origin == FromExample {
		// What stands above another commented key is about that one.
		for i, line := range slices.Backward(lines) {
			if line.isYAML() {
				lines = lines[i+1:]
				break
			}
		}
	}
	for i, line := range slices.Backward(lines) {
		if first, ok := line.opensDocs(); ok {
			return docsText(first, lines[i+1:])
		}
	}
	return prose(lines, known.Key.Text())
}

// commentBeside reads the comment at the end of a key's line.
func commentBeside(known Known) string {
	line := known.Key.File.Line(known.Key.From().Line)
	from := known.Key.End
	switch value := known.Span; {
	case value.Start < from || value.Start >= line.End:
	case value.End <= line.End:
		from = value.End
	default:
		return "" // a hash on the first line of a long value may be part of it
	}
	_, text, _ := strings.Cut(line.File.Text[from:line.End], " #")
	text, _, _ = strings.Cut(text, "@schema")
	c := comment{text: strings.TrimLeft(text, "# ")}
	if first, ok := c.opensDocs(); ok {
		return docsText(first, nil)
	}
	return prose([]comment{c}, "")
}

// opensDocs returns what follows the two dashes that open a helm-docs comment.
func (c comment) opensDocs() (string, bool) {
	rest, ok := strings.CutPrefix(c.text, "--")
	return rest, ok && (rest == "" || rest[0] == ' ')
}

// docsText joins the first line of a helm-docs comment and the prose that continues it.
func docsText(first string, below []comment) string {
	words := []string{docsType.ReplaceAllString(strings.TrimSpace(first), "")}
	for _, line := range below {
		_, opens := line.opensDocs()
		if _, isParam := line.param(); opens || isParam || line.detached || line.isDirective() || line.isYAML() || line.introducesExample() {
			break
		}
		words = append(words, line.text)
	}
	return oneLine(words...)
}

// prose returns the sentences in the plain comment above a key.
func prose(lines []comment, key string) string {
	var words []string
	// introduced holds after a line such as "Example:", and foreign after another key that is commented out.
	introduced, foreign := false, false
	for len(lines) > 0 {
		line, length := lines[0], 1
		_, isParam := line.param()
		switch {
		case isParam:
			return oneLine(words...) // the rest is about the keys that are named
		case line.text == "@schema":
			length = 2 + slices.IndexFunc(lines[1:], func(c comment) bool { return c.text == line.text })
		case line.isDirective() || !strings.ContainsFunc(line.text, unicode.IsLetter):
		case line.introducesExample():
			introduced = true
		case line.isYAML():
			name, _, isKey := line.key()
			length, foreign = snippetLength(lines), isKey && !introduced && name != key
		case foreign:
			words, foreign = []string{line.text}, false
		default:
			words = append(words, line.text)
		}
		lines = lines[length:]
	}
	return oneLine(words...)
}

// isYAML reports whether the line opens an example, and is no sentence with a colon or a bullet.
func (c comment) isYAML() bool {
	if c.isItem() {
		return !isBullets([]comment{c})
	}
	name, value, isKey := c.key()
	return isKey && !isLabel(name) && !isProse(value)
}

// isDirective reports whether the line is meant for a program.
func (c comment) isDirective() bool {
	return slices.ContainsFunc([]string{"@", "+", "chartlint:", "yaml-language-server:", "yamllint ", "renovate:"},
		func(opener string) bool { return strings.HasPrefix(c.text, opener) })
}

func oneLine(lines ...string) string {
	return strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
}
