package flow

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

func (e *interp) set(args []*sym.Value) *sym.Value {
	value := args[2]
	if value.Cell != nil && value.Cell == args[0].Cell {
		value = e.Content(value)
	}
	return e.mutate(args[0], func(old *sym.Value, when cond.Cond) []sym.Entry {
		var entries []sym.Entry
		for _, key := range e.Cases(args[1]) {
			entry := sym.Entry{Value: value, When: e.Conds.And(when, key.When)}
			var ok bool
			if entry.Key, ok = key.Value.Str(); !ok {
				e.Consume(value)
				entry.Value, entry.Spread = e.Opaque(values.Map, key.Value, e.snapshot(value)), true
				entry.Value.Assume(true)
				e.Loops[entry.Value] = e.loop.innermostOpen()
			}
			entries = append(entries, entry)
		}
		return append(entries, sym.EntriesOf(old)...)
	})
}

func (e *interp) unset(args []*sym.Value) *sym.Value {
	key, ok := e.FixedText(args[1])
	return e.mutate(args[0], func(old *sym.Value, when cond.Cond) []sym.Entry {
		if !ok {
			e.Consume(old)
			return sym.EntriesOf(e.Opaque(values.Map, old))
		}
		rest := sym.SpreadOf(old, cond.True, sym.Replaces)
		rest.Except = []string{key}
		kept, has := e.Find(old, key)
		return []sym.Entry{{Key: key, Value: kept, When: e.Conds.And(has, when.Not())}, rest}
	})
}

func (e *interp) merge(args []*sym.Value) *sym.Value {
	return e.mutate(args[0], func(old *sym.Value, when cond.Cond) []sym.Entry {
		entries := []sym.Entry{sym.SpreadOf(old, cond.True, sym.Yields)}
		for _, from := range args[1:] {
			entries = append(entries, sym.SpreadOf(e.Content(from), when, sym.Yields))
		}
		return withoutEmpty(entries)
	})
}

func (e *interp) mergeOverwrite(args []*sym.Value) *sym.Value {
	return e.mutate(args[0], func(old *sym.Value, when cond.Cond) []sym.Entry {
		var entries []sym.Entry
		for _, from := range slices.Backward(args[1:]) {
			entries = append(entries, sym.SpreadOf(e.Content(from), when, sym.Overlays))
		}
		return withoutEmpty(append(entries, sym.SpreadOf(old, cond.True, sym.Overlays)))
	})
}

func withoutEmpty(entries []sym.Entry) []sym.Entry {
	return slices.DeleteFunc(entries, func(entry sym.Entry) bool {
		return entry.Value.Form == sym.Const || entry.Value.Form == sym.Dict && len(entry.Value.Entries) == 0
	})
}

func (e *interp) deepCopy(args []*sym.Value) *sym.Value {
	v := args[0]
	if !v.Kinds.Is(values.Map) || v.Form == sym.Unknown {
		return e.Content(v)
	}
	copied := e.newMap(sym.EntriesOf(e.Content(v)))
	if v.IsRoot() {
		// Changes to the copy's values are taken as changes to the original's.
		copied.StandFor(v)
	}
	return copied
}
