package flow

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// cell gives a map an identity. The Value that holds it keeps the map's first
// content; set, unset and merge put each later content in now.
type cell struct {
	now *Value
	// made is the guard under which the map was made, and depth the depth of calls then.
	made  *guard
	depth int
}

// current returns the content that a map has at this point of the walk.
func (v *Value) current() *Value {
	if v.cell != nil && v.cell.now != nil {
		return v.cell.now
	}
	return v
}

// newMap returns a map that can be changed.
func (e *interp) newMap(entries []Entry) *Value {
	if len(entries) == 1 && entries[0].Spread {
		only := entries[0]
		only.Value = e.content(only.Value)
		entries = []Entry{only}
	}
	v := e.collection(Dict, entries)
	v.cell = &cell{made: e.guard, depth: len(e.stack)}
	return v
}

// snapshot returns a value that later changes to the maps in v do not touch.
func (e *interp) snapshot(v *Value) *Value {
	if len(e.changed) == 0 {
		return v
	}
	return e.freeze(v, 4)
}

func (e *interp) freeze(v *Value, depth int) *Value {
	v = v.current()
	if depth == 0 || v.size > maxWalk {
		return v
	}
	if v.Form == Choice {
		if a, b := e.freeze(v.Args[0], depth), e.freeze(v.Args[1], depth); a != v.Args[0] || b != v.Args[1] {
			return e.choose(v.Cond, a, b)
		}
	}
	if v.Form != Dict && v.Form != List || v.Name != "" {
		return v
	}
	var entries []Entry
	for i, entry := range v.Entries {
		if frozen := e.freeze(entry.Value, depth-1); frozen != entry.Value {
			if entries == nil {
				entries = slices.Clone(v.Entries)
			}
			entries[i].Value = frozen
		}
	}
	if entries == nil {
		return v
	}
	return e.collection(v.Form, entries)
}

// content returns what a map holds now, as a value with no identity. Only such
// a value is spread into a Dict: otherwise a later merge could make a map spread itself.
func (d *Domain) content(v *Value) *Value {
	if v.Form == Choice && v.size <= maxWalk {
		return d.choose(v.Cond, d.content(v.Args[0]), d.content(v.Args[1]))
	}
	if now := v.current(); now != v || v.Form != Dict && v.Form != Ref {
		return now
	}
	bare := d.node(v.Form, v.Kinds)
	*bare = *v
	bare.cell = nil
	return bare
}

// mutate replaces the content of a map on the current path, and returns the map.
// The change gets the old content and the condition under which it is made.
func (e *interp) mutate(target *Value, change func(old *Value, when cond.Cond) []Entry) *Value {
	switch {
	case target.Form == Choice && target.size <= maxWalk:
		var arms [2]*Value
		for i, c := range []cond.Cond{target.Cond, target.Cond.Not()} {
			arms[i] = target.Args[i]
			e.under(c, func() { arms[i] = e.mutate(target.Args[i], change) })
		}
		return e.choose(target.Cond, arms[0], arms[1])
	case target.cell == nil && (target.Form == Ref || target.Form == Dict):
		target.cell = &cell{}
		if target.Form == Dict {
			target.cell.made, target.cell.depth = e.guard, len(e.stack)
		}
	case target.cell == nil:
		return e.newMap(change(target, cond.True))
	}
	c, old := target.cell, e.content(target)
	next := e.collection(Dict, change(old, e.since(c.made)))
	if next.size > max(e.room(), maxNarrowed) {
		e.consume(next)
		next = e.collection(Dict, []Entry{{Value: e.opaque(values.Map), When: cond.True, Spread: true}})
	}
	if target.Form == Dict && target.Name != "" {
		next.Name, next.Traits, next.size = target.Name, target.Traits, 1
	}
	if c.now == nil {
		e.changed = append(e.changed, c)
	}
	if target.Form == Ref {
		e.noteChange(target, next)
	}
	c.now = next
	for _, frame := range e.stack[min(c.depth, len(e.stack)):] {
		frame.impure = true
	}
	if c.depth == 0 {
		e.epoch++ // helpers that were summarised before may read this map
	}
	return target
}

// noteChange records the keys that a path gains.
func (e *interp) noteChange(target, next *Value) {
	e.changedPaths = appendNew(e.changedPaths, target)
	defaults, _ := target.Node.Default.(map[string]any)
	for _, key := range knownKeys(next) {
		if _, declared := defaults[key]; !declared {
			e.made[target.Node.Child(key)] = true
		}
	}
}

func spread(v *Value, when cond.Cond, mode mergeMode) Entry {
	return Entry{Value: v, When: when, Spread: true, merge: mode}
}

// entriesOf returns entries that stand for all of a map.
func entriesOf(v *Value) []Entry {
	if v.Form == Dict {
		return v.Entries
	}
	return []Entry{spread(v, cond.True, replaces)}
}

func (e *interp) set(args []*Value) *Value {
	value := args[2]
	if value.cell != nil && value.cell == args[0].cell {
		value = e.content(value)
	}
	return e.mutate(args[0], func(old *Value, when cond.Cond) []Entry {
		var entries []Entry
		for _, key := range e.Cases(args[1]) {
			entry := Entry{Value: value, When: e.Conds.And(when, key.When)}
			var ok bool
			if entry.Key, ok = key.Value.Str(); !ok {
				e.consume(value)
				entry.Value, entry.Spread = e.opaque(values.Map, key.Value, e.snapshot(value)), true
				entry.Value.truth = cond.True + 1
			}
			entries = append(entries, entry)
		}
		return append(entries, entriesOf(old)...)
	})
}

func (e *interp) unset(args []*Value) *Value {
	key, ok := e.FixedText(args[1])
	return e.mutate(args[0], func(old *Value, when cond.Cond) []Entry {
		if !ok {
			e.consume(old)
			return entriesOf(e.opaque(values.Map, old))
		}
		rest := spread(old, cond.True, replaces)
		rest.except = []string{key}
		kept, has := e.lookup(old, key)
		return []Entry{{Key: key, Value: kept, When: e.Conds.And(has, when.Not())}, rest}
	})
}

func (e *interp) merge(args []*Value) *Value {
	return e.mutate(args[0], func(old *Value, when cond.Cond) []Entry {
		entries := []Entry{spread(old, cond.True, yields)}
		for _, from := range args[1:] {
			entries = append(entries, spread(e.content(from), when, yields))
		}
		return withoutEmpty(entries)
	})
}

func (e *interp) mergeOverwrite(args []*Value) *Value {
	return e.mutate(args[0], func(old *Value, when cond.Cond) []Entry {
		var entries []Entry
		for _, from := range slices.Backward(args[1:]) {
			entries = append(entries, spread(e.content(from), when, overlays))
		}
		return withoutEmpty(append(entries, spread(old, cond.True, overlays)))
	})
}

func withoutEmpty(entries []Entry) []Entry {
	return slices.DeleteFunc(entries, func(entry Entry) bool {
		return entry.Value.Form == Const || entry.Value.Form == Dict && len(entry.Value.Entries) == 0
	})
}

func (e *interp) deepCopy(args []*Value) *Value {
	v := args[0]
	if !v.Kinds.Is(values.Map) || v.Form == Unknown {
		return e.content(v)
	}
	copied := e.newMap(entriesOf(e.content(v)))
	if v.IsRoot() {
		// Changes to the copy's values are taken as changes to the original's.
		copied.Name, copied.Traits, copied.size = RootName, v.Traits, 1
	}
	return copied
}
