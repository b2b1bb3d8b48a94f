package flow

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// newMap returns a map that can be changed.
func (e *interp) newMap(entries []sym.Entry) *sym.Value {
	if len(entries) == 1 && entries[0].Spread {
		only := entries[0]
		only.Value = e.Content(only.Value)
		entries = []sym.Entry{only}
	}
	v := e.Collect(sym.Dict, entries)
	v.Cell = &sym.Cell{Guard: e.guard, Depth: len(e.stack)}
	return v
}

// snapshot returns a value that later changes to the maps in v do not touch.
func (e *interp) snapshot(v *sym.Value) *sym.Value {
	if len(e.changed) == 0 {
		return v
	}
	return e.freeze(v, 4)
}

func (e *interp) freeze(v *sym.Value, depth int) *sym.Value {
	v = v.Current()
	if depth == 0 || v.Size() > sym.MaxWalk {
		return v
	}
	if v.Form == sym.Choice {
		if a, b := e.freeze(v.Args[0], depth), e.freeze(v.Args[1], depth); a != v.Args[0] || b != v.Args[1] {
			return e.Choose(v.Cond, a, b)
		}
	}
	if v.Form != sym.Dict && v.Form != sym.List || v.Name != "" {
		return v
	}
	var entries []sym.Entry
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
	return e.Collect(v.Form, entries)
}

// mutate replaces the content of a map on the current path, and returns the map.
// The change gets the old content and the condition under which it is made.
func (e *interp) mutate(target *sym.Value, change func(old *sym.Value, when cond.Cond) []sym.Entry) *sym.Value {
	switch {
	case target.Form == sym.Choice && target.Size() <= sym.MaxWalk:
		var arms [2]*sym.Value
		for i, c := range []cond.Cond{target.Cond, target.Cond.Not()} {
			arms[i] = target.Args[i]
			e.under(c, func() { arms[i] = e.mutate(target.Args[i], change) })
		}
		return e.Choose(target.Cond, arms[0], arms[1])
	case target.Cell == nil && (target.Form == sym.Ref || target.Form == sym.Dict):
		target.Cell = &sym.Cell{}
		if target.Form == sym.Dict {
			target.Cell.Guard, target.Cell.Depth = e.guard, len(e.stack)
		}
	case target.Cell == nil:
		return e.newMap(change(target, cond.True))
	}
	c, old := target.Cell, e.Content(target)
	next := e.Collect(sym.Dict, change(old, e.since(c.Guard)))
	if next.Size() > max(e.Room(), sym.MaxNarrowed) {
		e.Consume(next)
		next = e.Collect(sym.Dict, []sym.Entry{{Value: e.Opaque(values.Map), When: cond.True, Spread: true}})
	}
	if target.Form == sym.Dict && target.Name != "" {
		next.StandFor(target)
	}
	if c.Now == nil {
		e.changed = append(e.changed, c)
	}
	if target.Form == sym.Ref {
		e.NoteChange(target, next)
	}
	c.Now = next
	for _, frame := range e.stack[min(c.Depth, len(e.stack)):] {
		frame.impure = true
	}
	if c.Depth == 0 {
		e.epoch++ // helpers that were summarised before may read this map
	}
	return target
}

// forgetChanges gives each map that set or merge has changed its first content again.
func (e *interp) forgetChanges() {
	for _, changed := range e.changed {
		changed.Now = nil
	}
}
