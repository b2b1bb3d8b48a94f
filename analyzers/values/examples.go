package values

import (
	"math"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
)

// readExamples attaches what the comments of values.yaml say to the entries around them.
func (doc *document) readExamples(file *source.File) {
	var lines []comment
	for i, before := range doc.outline {
		g := gap{file: file, root: doc.outline[0], before: before}
		from, to := before.end, len(file.Text)
		if i+1 < len(doc.outline) {
			g.after = doc.outline[i+1]
			to = g.after.start
		}
		if from < to {
			lines = commentsIn(file.Text, from, to, lines[:0])
			g.read(lines)
		}
	}
}

// gap is the text between two headings.
type gap struct {
	file *source.File
	// after is nil at the end of the file.
	root, before, after *heading

	// trailing holds while only YAML has come since the heading before.
	trailing bool
	// introduced holds while only YAML has come since a line such as "Example:".
	introduced bool
	// apart is set once a blank line or a README parameter has come, and left once
	// a remark has followed that is not indented under the heading before.
	apart, left bool
	// margin is the least indent of the remarks so far: maps deeper than that have ended.
	margin int
	// filling is the example map that the gap's keys are being added to.
	filling *entry
	filled  *heading
}

func (g *gap) read(lines []comment) {
	g.trailing, g.margin = true, math.MaxInt
	for len(lines) > 0 {
		line, length := lines[0], 1
		if line.detached {
			g.trailing, g.introduced, g.apart = false, false, true
		}
		name, value, isKey := line.key()
		switch {
		case line.text == "":
		case line.introducesExample():
			g.introduced, g.margin = true, min(g.margin, line.indent)
		case line.isItem():
			length = snippetLength(lines)
			g.readList(lines[:length])
		case isKey && (!isLabel(name) || g.after != nil && g.after.name == name) && !isProse(value):
			length = snippetLength(lines)
			g.readKey(name, lines[:length])
		default:
			g.readRemark(line)
		}
		lines = lines[length:]
	}
}

func (g *gap) readRemark(line comment) {
	if path, ok := line.param(); ok {
		if g.after.isAt(path) {
			g.after.documented = true
		} else {
			g.root.document(strings.Split(path, "."))
		}
		g.apart = true
	}
	g.trailing, g.introduced, g.margin = false, false, min(g.margin, line.indent)
	g.left = g.left || g.apart && line.indent <= g.column(g.before)
}

// isAt reports whether a dotted path leads to the heading, which may be nil.
func (h *heading) isAt(path string) bool {
	for ; h != nil && h.parent != nil; h = h.parent {
		rest, ok := strings.CutSuffix(path, h.name)
		if !ok || h.parent.parent == nil {
			return ok && rest == ""
		}
		if path, ok = strings.CutSuffix(rest, "."); !ok {
			break
		}
	}
	return false
}

// isUnder reports whether text at indent lies inside the empty key before the gap.
func (g *gap) isUnder(kind Kind, indent int) bool {
	return !g.left && g.before.awaits(kind) && indent > g.column(g.before)
}

// isProse reports whether what follows a colon is a phrase and not a value, or a placeholder for one such as <your token>.
func isProse(value string) bool {
	value, _, _ = strings.Cut(value, " #")
	return strings.Contains(strings.TrimSpace(value), " ") && !strings.ContainsAny(value[:1], `"'[{|>&<`)
}

// document notes that a comment names the path.
func (e *entry) document(path []string) {
	for i, name := range path {
		part := e.part(name)
		if part == nil {
			e.commented = append(e.commented, mentionOf(path[i:]))
			return
		}
		e = part
	}
	e.documented = true
}

func mentionOf(path []string) *entry {
	e := &entry{name: path[0], Known: Known{Origin: FromExample}, mention: true}
	if len(path) > 1 {
		e.commented = []*entry{mentionOf(path[1:])}
	}
	return e
}

// mentioned returns a copy of the entry that keeps the names and drops the values.
func (e *entry) mentioned() *entry {
	names := *e
	names.mention, names.parts = true, make([]*entry, len(e.parts))
	for i, part := range e.parts {
		names.parts[i] = part.mentioned()
	}
	return &names
}

// decode returns nil for lines that are not YAML.
func (g *gap) decode(lines []comment) *entry {
	text := uncomment(g.file.Text, lines)
	d := &decoder{cursor: cursor{text: string(text)}, file: g.file, base: lines[0].start, origin: FromExample}
	doc, err := d.decode(text)
	if err != nil {
		return nil
	}
	return doc.root
}
