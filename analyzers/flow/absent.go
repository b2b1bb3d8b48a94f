package flow

import (
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Absent returns the condition that a path is nil because nobody has set it.
// It is False where that takes a section of the user's making, whose shape is unknown.
func (d *Domain) Absent(n *values.Node) cond.Cond {
	isNil := d.IsNil(d.Ref(n))
	if isNil == cond.False || n.Required {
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

// Presumes reports whether a route rests on something that may go along with setting the path:
// a test of it that the analysis cannot see into, a change to the list item that it lies in or
// a test of which sort of item that is, or a key that nothing documents, whose user has read the template.
func (f *Facts) Presumes(route Route, n *values.Node) bool {
	setting := f.Conds.Solve(route.When)
	for atom := range setting {
		if tested := f.subject(atom).node; n.InItem && tested != nil && tellsItemsApart(tested) && !n.IsWithin(tested) && !tested.IsWithin(n) {
			return true
		}
	}
	return slices.ContainsFunc(f.Conds.Changed(setting), func(atom cond.Atom) bool {
		switch about := f.subject(atom); {
		case about.value != nil:
			return mayTest(about.value, n)
		case about.node == nil || about.node == n:
			return false
		case about.node.InItem:
			return n.InItem
		default:
			return len(about.node.Known) == 0 && !about.node.Documented && n.IsWithin(about.node.Parent)
		}
	})
}

// tellsItemsApart reports whether a path lies in an item, and is not the same in all the default ones.
func tellsItemsApart(n *values.Node) bool {
	return n.InItem && (n.Partial || slices.ContainsFunc(n.Known, func(known values.Known) bool {
		return known.Origin == values.FromDefaults && !reflect.DeepEqual(known.Value, n.Default)
	}))
}

// mayTest reports whether a value may depend on a path.
func mayTest(v *Value, n *values.Node) bool {
	return v.Contains(Variable, func(part *Value) bool {
		return part.Form == Unknown && part.Name == "" || part.Form == Ref && (n.IsWithin(part.Node) || part.Node.IsWithin(n))
	})
}
