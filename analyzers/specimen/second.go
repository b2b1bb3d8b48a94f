package specimen

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
)

// addSecond adds an item of a loop's second iteration to a list, if it is surely printed for a second default entry.
// Some faults take two items: a name that does not follow the entry, or the ports of a Service with no names.
func (sp *specimen) addSecond(list *entry, n *layout.Node, t *kubetypes.Type) {
	list.open = true
	// Loops within loops leave several copies of an item, and all would be built for the same entries.
	if slices.ContainsFunc(list.parts, func(e *entry) bool { return e.node.Again && e.node.At == n.At }) {
		return
	}
	values, scalars := sp.values, sp.scalars
	defer func() { sp.values, sp.scalars, sp.inSecond = values, scalars, false }()
	sp.evaluate(1)
	sp.inSecond = true
	if holds, known := sp.values.Decide(n.When); holds && known {
		if item := sp.entryOf(n, t.Elem()); len(sp.values.Loops)+len(sp.scalars.Loops) > 0 {
			list.add(item, true)
		}
	}
}

// hasPartAt reports whether a text has printed one of the entry's parts already.
func (e *entry) hasPartAt(at layout.Origin) bool {
	return slices.ContainsFunc(e.parts, func(part *entry) bool { return part.node.At == at })
}
