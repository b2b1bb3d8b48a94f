package sym

import (
	"maps"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Evaluation works values out under one setting: the defaults, with the changes that the setting makes.
type Evaluation struct {
	d       *Domain
	setting cond.Setting
	// entry numbers the entry that an item of a map or list stands for.
	entry int
	// changed holds the paths that differ from their defaults, and above those that have one below them.
	changed, above map[*values.Node]bool
	// tested holds the paths that a guess is about, and testsItems is set when one is about the entry of a loop.
	tested     map[*values.Node]bool
	testsItems bool
	results    map[*Value]outcome
	// paths collects those that are read, if it is not nil.
	paths *[]*values.Node

	// Unknown, if set, picks defaults to take as not known.
	Unknown func(value any) bool
	// Loops holds the sizes of the maps and lists with several entries of which one was asked for, by their paths or values.
	Loops map[any]int
}

// Under starts an evaluation. In a loop it speaks of the entry with a number, or of the last if there are fewer.
func (d *Domain) Under(s cond.Setting, entry int) *Evaluation {
	e := &Evaluation{
		d: d, setting: s, entry: entry, results: map[*Value]outcome{}, Loops: map[any]int{},
		changed: map[*values.Node]bool{}, above: map[*values.Node]bool{}, tested: map[*values.Node]bool{},
	}
	for _, atom := range d.Conds.Changed(s) {
		switch about := d.TopicOf(atom); {
		case about.Node != nil:
			e.changed[about.Node] = true
			for n := about.Node.Parent; n != nil && !e.above[n]; n = n.Parent {
				e.above[n] = true
			}
		case about.Value != nil && !about.Value.Has(Lookup):
			e.testsItems = e.testsItems || about.Value.Has(PerItem)
			about.Value.Search(Variable, func(part *Value) bool {
				e.tested[part.Node] = true
				return true
			})
		}
	}
	return e
}

// Value returns what a value is, where that can be worked out.
func (e *Evaluation) Value(v *Value) (any, bool) { return evaluator{Domain: e.d, under: e}.value(v) }

// Decide returns whether a condition holds, where that is known. The tests of an item are known for the first entry only.
func (e *Evaluation) Decide(c cond.Cond) (holds, known bool) {
	if e.entry > 0 && c > cond.True && e.d.DependsOnItem(c) {
		return false, false
	}
	return e.d.Conds.Decide(c, e.setting)
}

// Sets reports whether the setting changes a path, or one above or below it.
func (e *Evaluation) Sets(n *values.Node) bool {
	for at := n; at != nil; at = at.Parent {
		if e.changed[at] {
			return true
		}
	}
	return e.above[n]
}

// Paths returns the paths whose content goes into a value, as far as it can be worked out.
func (e *Evaluation) Paths(v *Value) []*values.Node {
	var paths []*values.Node
	fresh := *e
	fresh.results, fresh.paths = map[*Value]outcome{}, &paths
	fresh.Value(v)
	return paths
}

func (e *Evaluation) read(n *values.Node) (any, bool) {
	if e.paths != nil && !slices.Contains(*e.paths, n) {
		*e.paths = append(*e.paths, n)
	}
	value, known := e.path(n)
	return value, known && (e.Unknown == nil || !e.Unknown(value))
}

func (e *Evaluation) path(n *values.Node) (any, bool) {
	switch {
	case e.tested[n] || n.InItem && (e.testsItems || unsampled(n)) && !e.changed[n]:
		return nil, false
	case e.changed[n]:
		return e.chosen(n)
	case n.IsItem && !e.above[n]:
		_, item, known := e.entryOf(n.Parent, n.Parent.Default)
		if n.Parent.InItem && e.entry > 0 {
			collection, _ := e.path(n.Parent)
			_, item, known = e.entryOf(n.Parent, collection)
		}
		return item, known
	case n.InItem && !e.above[n]:
		over := itemAbove(n).Parent
		if e.entryOf(over, over.Default); e.entry > 0 {
			parent, known := e.path(n.Parent)
			table, _ := parent.(map[string]any)
			return table[n.Key], known
		}
	case e.above[n]:
		return e.withChanges(n)
	}
	return n.Default, n.Declared || !n.Foreign
}

// chosen returns the value of a path that the setting changes, if the tests that it passes leave only one.
func (e *Evaluation) chosen(n *values.Node) (any, bool) {
	asked := e.d.Asked(n)
	isSet, known := e.d.Conds.Decide(asked.truth, e.setting)
	_, isSwitch := n.Default.(bool)
	switch {
	case asked.truth == cond.False || !known:
	case isSwitch || n.Kinds == values.Bool:
		return isSet, true
	case isSet:
		for _, option := range asked.Equals {
			if e.d.Conds.Holds(option.Holds, e.setting) {
				return option.Answer, true
			}
		}
	}
	return nil, false
}

// withChanges returns the default map of a path, with what the setting changes below it.
func (e *Evaluation) withChanges(n *values.Node) (any, bool) {
	table, isMap := n.Default.(map[string]any)
	if !isMap || n.InItem || e.changed[n.FindItem()] || e.above[n.FindItem()] {
		return nil, false
	}
	table = maps.Clone(table)
	for _, child := range n.Children() {
		if e.changed[child] || e.above[child] {
			var known bool
			if table[child.Key], known = e.path(child); !known {
				return nil, false
			}
		}
	}
	return table, true
}

// entryOf returns the key or index, and the value, of the entry that the evaluation speaks of.
func (e *Evaluation) entryOf(loop, collection any) (key, item any, ok bool) {
	size := 0
	switch collection := collection.(type) {
	case []any:
		if size = len(collection); size > 0 {
			key = min(e.entry, size-1)
			item = collection[min(e.entry, size-1)]
		}
	case map[string]any:
		if size = len(collection); size > 0 {
			name := slices.Sorted(maps.Keys(collection))[min(e.entry, size-1)]
			key, item = name, collection[name]
		}
	}
	if size > 1 {
		e.Loops[loop] = size
	}
	return key, item, size > 0
}

// loopVariable returns the key or the item of a loop over a value that is no path.
func (e *Evaluation) loopVariable(v *Value) (any, bool) {
	collection, known := e.Value(v.Args[0])
	key, item, ok := e.entryOf(v.Args[0], collection)
	if v.Name == KeyName {
		item = key
	}
	return item, known && ok && !e.testsItems
}

// mayAdd reports whether a map that is spread into another may bring keys that no default shows.
func (e *Evaluation) mayAdd(spread Case) bool {
	if holds, known := e.Decide(spread.When); known && !holds {
		return false
	}
	_, known := e.Value(spread.Value)
	return !known || spread.Value.Form != Ref
}
