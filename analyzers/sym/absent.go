package sym

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Absent returns the condition that a path is nil because nobody has set it.
// It is False where that takes a section of the user's making, whose shape is unknown.
func (d *Domain) Absent(n *values.Node) cond.Cond {
	isNil := d.IsNil(d.Ref(n))
	if isNil == cond.False || n.Required || n.IsGiven() {
		return cond.False
	}
	return d.Conds.And(isNil, d.Unfilled(n))
}

// Lacks returns the condition that no path or unknown value that was merged into a map brings a key.
func (d *Domain) Lacks(v *Value, key string) cond.Cond {
	lacks := cond.True
	for _, spread := range d.Spreads(v) {
		without := spread.When.Not()
		if spread.Value.Form == Ref {
			without = d.Conds.Or(without, d.Absent(spread.Value.Node.Child(key)))
		}
		lacks = d.Conds.And(lacks, without)
	}
	return lacks
}

// Unfilled returns the condition that the outermost value around a path that is
// empty by default, if there is one, is left as it is. That may be the path itself.
func (d *Domain) Unfilled(n *values.Node) cond.Cond {
	var section *values.Node
	for ; n.Parent != nil; n = n.Parent {
		if !values.Truth(n.Default) {
			section = n
		}
	}
	switch {
	case section == nil:
		return cond.True
	case section.IsItem, section.Foreign, section.Required && section.Default == nil:
		return cond.False
	}
	return d.Holds(section, section.Default)
}
