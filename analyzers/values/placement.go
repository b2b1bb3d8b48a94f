package values

import "strings"

// readList takes items that have no key as an example for a neighbouring list.
func (g *gap) readList(lines []comment) {
	var owner *heading
	switch around := g.enclosingList(lines[0].indent); {
	case g.introduced && g.after.awaits(List) && g.margin == g.column(g.after):
		owner = g.after
	case g.trailing && around != nil:
		owner = around
	case g.trailing && g.before.awaits(List) || g.isUnder(List, lines[0].indent):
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

// isBullets reports whether a list is one of phrases.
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
	indent := g.level(lines[0])
	switch namesake := g.namesake(e, indent); {
	case namesake != nil:
		namesake.addExample(e)
	case g.introduced && g.after.awaits(Map) && g.after.isMap() && g.margin == g.column(g.after):
		g.fillOrFollow(g.after, e, indent)
	case g.isUnder(Map, indent):
		g.fill(g.before, e)
	case g.trailing && g.before.awaits(Map) && g.before.isMap():
		g.fillOrFollow(g.before, e, indent)
	default:
		// A key under "Example:" may illustrate anything.
		if g.introduced {
			e = e.mentioned()
		}
		g.addKey(e, indent)
	}
}

// level returns the indent of a commented key. A space is taken to belong to the
// hash, unless only the line with that space kept is level with an open key.
func (g *gap) level(line comment) int {
	level := line.indent
	for h := g.before; h.parent != nil; h = h.parent {
		if at := g.column(h); at == line.indent {
			return at
		} else if at == line.column-line.hashes {
			level = at
		}
	}
	return level
}

// namesake returns the declared key that an example spells out in full.
func (g *gap) namesake(e *entry, indent int) *heading {
	name := e.name
	if g.after != nil && g.after.name == name && (g.introduced || !g.isUnder(Map, indent) && !g.followsDeeperKey(indent)) {
		return g.after
	}
	if g.before.name == name && (indent <= g.column(g.before) || g.isUnder(Map, indent) && KindOf(e.Value).Is(Collection)) {
		return g.before
	}
	// The example may start at a section above the key that it is for.
	for h := g.after; h != nil && h.parent != nil; h = h.parent {
		if h.parent.name == name && (g.introduced || e.part(h.name) != nil) {
			return h.parent
		}
	}
	return nil
}

// followsDeeperKey reports whether text at indent is level with the key before the gap, and deeper than the one after it.
func (g *gap) followsDeeperKey(indent int) bool {
	return !g.apart && g.before.parent != nil && indent == g.column(g.before) && indent > g.column(g.after)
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
			if at := g.column(h); h.parent.isMap() && column < at && at <= indent && (at <= g.margin || h == g.after) {
				owner, column = h.parent, at
			}
		}
	}
	siblings, _ := owner.Value.(map[string]any)
	if column >= 0 && column != indent || !e.suits(siblings[e.name]) {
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
	if e = e.named(h.name); !e.suits(h.Value) {
		e = e.mentioned()
	}
	h.parent.commented = append(h.parent.commented, e)
}

// suits reports whether an example can be believed beside the default, which may be nil.
// A word after the name of a switch or a list is a remark on it.
func (e *entry) suits(declared any) bool {
	kind := KindOf(e.Value)
	switch {
	case kind == Nil:
		return false
	case declared == nil || kind == KindOf(declared):
		return true
	}
	isEmpty := !Truth(declared) && KindOf(declared).May(String|Collection)
	return isEmpty && (kind != String || strings.IndexAny(e.Span.Text(), `"'|>`) == 0)
}
