package values

import (
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/chart"
)

const globalKey = "global"

// spreadGlobals hands each chart's globals down to its subcharts.
func spreadGlobals(c *chart.Chart, values *entry, takesPart func(*chart.Chart) bool) *entry {
	globals := values.part(globalKey)
	if !globals.isMap() {
		globals = emptyMap(globalKey)
	}
	for _, sub := range c.Subcharts {
		if section := values.part(sub.Name); section.isMap() && takesPart(sub) {
			section = section.with(overlay(globals, section.part(globalKey)))
			values = values.with(spreadGlobals(sub, section, takesPart))
		}
	}
	return values
}

// joinGlobals adds what a subchart knows of the globals. Its defaults only name keys there, since they do not pass upward.
func (ev *evidence) joinGlobals(sub evidence) {
	ev.join(sub)
	if sub.first != nil && len(sub.first.parts)+len(sub.first.commented) > 0 {
		ev.others = append(ev.others, sub.first.asMention())
	}
}

// asMention returns a copy of the entry that names its keys and gives them no values.
func (e *entry) asMention() *entry {
	named := &entry{name: e.name, Known: Known{Key: e.Key, Span: e.Span}, commented: e.commented, mention: true, documented: true}
	if e.isMap() {
		for _, part := range e.parts {
			named.parts = append(named.parts, part.asMention())
		}
	}
	return named
}

// growGlobals makes the nodes of the globals. All charts share the root's, but where one has a default of its own.
func (t *Tree) growGlobals(ev evidence) {
	if len(t.nodes) == 1 && len(ev.defaults)+len(ev.others)+len(ev.schemas) == 0 {
		return
	}
	// The node is made last, and listed where the file has it.
	globals := t.Root.addChild(globalKey, ev)
	globals.grow()
	isGlobal := func(e *entry) bool { return e.name == globalKey }
	if at := slices.IndexFunc(t.Root.evidence.first.parts, isGlobal); at >= 0 {
		children := t.Root.children
		t.Root.children = slices.Insert(children[:len(children)-1], at, globals)
	}
	for _, sub := range t.chart.All()[1:] {
		n, above := t.nodes[sub], t.nodes[sub.Parent].Child(globalKey)
		switch seen := n.evidence.first.part(globalKey); {
		case t.isUnread(sub):
			own := n.addChild(globalKey, evidence{})
			own.source, own.standsIn = above, true
		case seen == nil, sub.IsLibrary() && len(seen.parts) == 0:
			n.link(globalKey, above)
		default:
			n.inherit(above, seen)
		}
	}
}

// inherit gives n the child that its chart sees, where the chart above sees another. That is the same node if their defaults agree.
func (n *Node) inherit(above *Node, seen *entry) {
	if reflect.DeepEqual(above.Default, seen.Value) {
		n.link(above.Key, above)
		return
	}
	ev := evidence{first: seen, others: slices.Clip(above.evidence.others), schemas: above.evidence.schemas}
	ev.addDefault(seen)
	own := n.addChild(above.Key, ev)
	own.source, own.standsIn, own.sharesRest = above, true, seen.isMap()
	if !own.sharesRest {
		own.grow()
		return
	}
	for _, part := range seen.parts {
		own.inherit(above.Child(part.name), part)
	}
}

// IsGlobal reports whether the path is global or lies in it.
func (n *Node) IsGlobal() bool {
	for ; n.Parent != nil; n = n.Parent {
		if n.Key == globalKey && (n.Parent.Parent == nil || n.source != nil && n.Dormant == nil) {
			return true
		}
	}
	return false
}

// Source returns the path that the node stands in for, or nil. That is the parent chart's global for
// one to which a subchart gives its own default, and the dependency's value for a Dormant one.
func (n *Node) Source() *Node {
	switch {
	case !n.standsIn || n.source != nil:
	case n.IsItem:
		n.source = n.Parent.Source().Item()
	default:
		n.source = n.Parent.Source().Child(n.Key)
	}
	return n.source
}
