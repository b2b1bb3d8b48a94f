package values

import (
	"strings"

	"github.com/chartlint/chartlint/internal/source"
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
	// filling is the example map that the gap's keys are being added to.
	filling *entry
	filled  *heading
}

func (g *gap) read(lines []comment) {
	g.trailing = true
	for len(lines) > 0 {
		line, length := lines[0], 1
		if line.detached {
			g.trailing, g.introduced = false, false
		}
		name, value, isKey := line.key()
		switch {
		case line.text == "":
		case line.introducesExample():
			g.introduced = true
		case line.isItem():
			length = snippetLength(lines)
			g.readList(lines[:length])
		case isKey && (!isLabel(name) || g.after != nil && g.after.name == name) && !isProse(value):
			length = snippetLength(lines)
			g.readKey(name, lines[:length])
		default:
			g.trailing, g.introduced = false, false
			if path, ok := line.param(); ok {
				g.root.document(strings.Split(path, "."))
			}
		}
		lines = lines[length:]
	}
}

// isProse reports whether what follows a colon is a phrase and not a value.
func isProse(value string) bool {
	value, _, _ = strings.Cut(value, " #")
	return strings.Contains(strings.TrimSpace(value), " ") && !strings.ContainsAny(value[:1], `"'[{|>&`)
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

// readList takes items that have no key as an example for a neighbouring list.
func (g *gap) readList(lines []comment) {
	var owner *heading
	switch {
	case g.trailing && g.before.awaits(List):
		owner = g.before
	case g.trailing:
		owner = g.enclosingList(lines[0].indent)
	case g.introduced && g.after.awaits(List):
		owner = g.after
	case lines[0].indent > g.column(g.before) && g.before.awaits(List) && !isBullets(lines):
		owner = g.before
	}
	if owner == nil {
		return
	}
	if list := g.decode(lines); list != nil && KindOf(list.Value) == List && (g.introduced || !isBullets(lines)) {
		list.Key = list.parts[0].Key
		owner.addExample(list)
	}
}

// isBullets reports whether a list is one of phrases or links.
func isBullets(lines []comment) bool {
	item := comment{text: strings.TrimLeft(lines[0].text, "- ")}
	_, _, isKey := item.key()
	return !isKey && isProse(item.text)
}

// enclosingList returns the list that ends before the gap and has its dashes at indent.
func (g *gap) enclosingList(indent int) *heading {
	for h := g.before; h.parent != nil; h = h.parent {
		if KindOf(h.Value) == List && h.Span.From().Column-1 == indent {
			return h
		}
	}
	return nil
}

// readKey works out which map a commented key belongs to.
func (g *gap) readKey(name string, lines []comment) {
	e := g.decode(lines).part(name)
	if e == nil {
		e = mentionOf([]string{name})
	}
	indent := lines[0].indent
	switch namesake := g.namesake(name, indent); {
	case namesake != nil:
		namesake.addExample(e)
	case g.before.awaits(Map) && indent > g.column(g.before):
		g.fill(g.before, e)
	case g.trailing && g.before.awaits(Map) && g.before.isMap():
		g.fillOrFollow(g.before, e, indent)
	case g.introduced && g.after.awaits(Map) && g.after.isMap():
		g.fillOrFollow(g.after, e, indent)
	default:
		// A key under "Example:" may illustrate anything.
		if g.introduced {
			e = e.mentioned()
		}
		g.addKey(e, indent)
	}
}

// namesake returns the declared key that an example spells out in full.
func (g *gap) namesake(name string, indent int) *heading {
	if g.after != nil && g.after.name == name && (indent <= g.column(g.after) || !g.before.awaits(Map)) {
		return g.after
	}
	if g.before.name == name && indent <= g.column(g.before) {
		return g.before
	}
	if g.introduced && g.after != nil {
		for h := g.after.parent; h != nil; h = h.parent {
			if h.name == name {
				return h
			}
		}
	}
	return nil
}

// fillOrFollow takes a key that is level with an empty map, and so may be in it or beside it.
func (g *gap) fillOrFollow(h *heading, e *entry, indent int) {
	g.addKey(e.mentioned(), indent)
	// Text is at home in any such map; a neighbour's number or section is not.
	if KindOf(e.Value) != String {
		e = e.mentioned()
	}
	g.fill(h, e)
}

// fill adds a key to the example for an empty map.
func (g *gap) fill(h *heading, e *entry) {
	if e.mention {
		h.commented = append(h.commented, e)
		return
	}
	if g.filled != h {
		g.filled, g.filling = h, emptyMap(h.name)
		g.filling.Origin, g.filling.Key, g.filling.Span = FromExample, e.Key, e.Key
		h.parent.commented = append(h.parent.commented, g.filling)
	}
	g.filling.parts = append(g.filling.parts, e)
	g.filling.Value.(map[string]any)[e.name] = e.Value
	g.filling.Span.End = e.Span.End
}

// addKey adds a commented key to the innermost map around the gap whose keys are no deeper than it.
func (g *gap) addKey(e *entry, indent int) {
	owner, column := g.root, -1
	for _, h := range [...]*heading{g.after, g.before} {
		for ; h != nil && h.parent != nil; h = h.parent {
			if at := g.column(h); h.parent.isMap() && column < at && at <= indent {
				owner, column = h.parent, at
			}
		}
	}
	if column >= 0 && column != indent || !e.suits(owner.part(e.name)) {
		e = e.mentioned()
	}
	owner.commented = append(owner.commented, e)
}

func (g *gap) column(h *heading) int {
	return h.start - strings.LastIndexByte(g.file.Text[:h.start], '\n') - 1
}

// awaits reports whether the heading is a key whose default is null or an empty collection of the kind.
func (h *heading) awaits(kind Kind) bool {
	return h != nil && h.parent != nil && h.parent.isMap() && len(h.parts) == 0 && KindOf(h.Value).May(kind|Nil)
}

// addExample records another value for the heading's key.
func (h *heading) addExample(e *entry) {
	if h.parent == nil || !h.parent.isMap() {
		return
	}
	if e = e.named(h.name); !e.suits(h.entry) {
		e = e.mentioned()
	}
	h.parent.commented = append(h.parent.commented, e)
}

// suits reports whether an example can be believed beside the default, which may be nil.
// A word after the name of a switch or a list is a remark on it.
func (e *entry) suits(declared *entry) bool {
	kind := KindOf(e.Value)
	switch {
	case kind == Nil:
		return false
	case declared == nil || declared.Value == nil || kind == KindOf(declared.Value):
		return true
	}
	isEmpty := !Truth(declared.Value) && KindOf(declared.Value).May(String|Collection)
	return isEmpty && (kind != String || strings.IndexAny(e.Span.Text(), `"'|>`) == 0)
}
