package values

import "slices"

// evidence is all that the sources say about one path.
type evidence struct {
	// first is the default, or nil. In an item it comes from the first default entry.
	first *entry
	// defaults holds the default. In an item it holds that of each default entry that has one.
	defaults []*entry
	// lacking is set in an item when some default entry has no such value.
	lacking bool
	// others are overridden defaults, given values, ci values and examples.
	others  []*entry
	schemas schemas
}

// namedEvidence is the evidence under one key.
type namedEvidence struct {
	name string
	evidence
}

func (ev *evidence) addDefault(e *entry) {
	ev.defaults = append(ev.defaults, e)
	ev.others = append(ev.others, e.overridden...)
}

// keys splits the evidence by the keys that it names, in the order of the files.
func (ev *evidence) keys() []namedEvidence {
	if ev.isLeaf() {
		return nil
	}
	keys := make([]namedEvidence, 0, ev.width())
	index := make(map[string]int, cap(keys))
	under := func(name string) *evidence {
		i, ok := index[name]
		if !ok {
			i, index[name] = len(keys), len(keys)
			keys = append(keys, namedEvidence{name, evidence{schemas: ev.schemas.child(name)}})
		}
		return &keys[i].evidence
	}
	for _, e := range ev.defaults {
		for _, part := range e.keyed() {
			child := under(part.name)
			child.addDefault(part)
			if e == ev.first && child.first == nil {
				child.first = part
			}
		}
	}
	for _, e := range ev.others {
		for _, part := range e.keyed() {
			child := under(part.name)
			child.others = append(child.others, part)
		}
	}
	for _, e := range slices.Concat(ev.defaults, ev.others) {
		for _, part := range e.commented {
			child := under(part.name)
			child.others = append(child.others, part)
		}
	}
	// References may loop, so where no file goes they are followed only on demand.
	for _, name := range ev.schemas.properties(len(ev.defaults)+len(ev.others) > 0) {
		under(name)
	}
	for i := range keys {
		keys[i].lacking = ev.lacking || len(keys[i].defaults) < len(ev.defaults)
	}
	return keys
}

func (ev *evidence) isLeaf() bool {
	hasKeys := func(e *entry) bool { return len(e.keyed())+len(e.commented) > 0 }
	return len(ev.schemas) == 0 && !slices.ContainsFunc(ev.defaults, hasKeys) && !slices.ContainsFunc(ev.others, hasKeys)
}

// width estimates the number of keys.
func (ev *evidence) width() int {
	if ev.first == nil {
		return 0
	}
	return len(ev.first.keyed())
}

// keyed returns the parts, unless they are those of a list.
func (e *entry) keyed() []*entry {
	if KindOf(e.Value) == List {
		return nil
	}
	return e.parts
}

// child returns the evidence under a key that keys does not list.
func (ev *evidence) child(name string) evidence {
	return evidence{lacking: ev.lacking || len(ev.defaults) > 0, schemas: ev.schemas.child(name)}
}

// item returns the evidence for every entry at once.
func (ev *evidence) item() evidence {
	item := evidence{schemas: ev.schemas.item()}
	for _, e := range ev.defaults {
		for _, member := range e.members() {
			item.addDefault(member)
			if e == ev.first && item.first == nil {
				item.first = member
			}
		}
	}
	for _, e := range ev.others {
		item.others = append(item.others, e.members()...)
	}
	return item
}

// join adds the evidence of other, less its defaults.
func (ev *evidence) join(other evidence) {
	for _, e := range other.others {
		if !slices.Contains(ev.others, e) {
			ev.others = append(ev.others, e)
		}
	}
	ev.schemas = append(ev.schemas, other.schemas...)
}

// describe sets the fields of a node that its evidence decides.
func (ev *evidence) describe(n *Node) {
	if ev.first != nil {
		n.Declared, n.Default = true, ev.first.Value
	}
	n.Partial = n.InItem && ev.lacking
	for _, e := range ev.defaults {
		n.Partial = n.Partial || n.InItem && !Truth(e.Value)
		n.learn(e)
	}
	for _, e := range ev.others {
		n.learn(e)
	}
	n.takeGivenSection()
	ev.schemas.describe(n)
	if n.Kinds &^= Nil; n.Kinds == 0 {
		n.Kinds = Any &^ Nil
	}
}

func (n *Node) learn(e *entry) {
	n.Documented = n.Documented || e.documented || e.Origin == FromExample
	n.Anchored = n.Anchored || e.anchored
	if !e.mention {
		n.Known = append(n.Known, e.Known)
		n.Kinds |= KindOf(e.Value)
	}
}
