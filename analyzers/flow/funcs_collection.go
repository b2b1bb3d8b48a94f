package flow

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// applyCollection models the functions that build, change and read maps and lists.
func (e *interp) applyCollection(call *Call) *sym.Value {
	args := call.Args
	switch call.Func {
	case "dict":
		return e.dict(args)
	case "list", "tuple":
		return e.Collect(sym.List, e.appended(nil, args, false))
	case "index":
		return e.index(call)
	case "get":
		return e.get(call)
	case "dig":
		if len(args) >= 3 {
			return e.dig(args)
		}
	case "set":
		return e.set(args)
	case "unset":
		return e.unset(args)
	case "merge", "mustMerge":
		return e.merge(args)
	case "mergeOverwrite", "mustMergeOverwrite":
		return e.mergeOverwrite(args)
	case "deepCopy", "mustDeepCopy":
		return e.deepCopy(args)
	case "omit", "pick":
		return e.filterKeys(call.Func == "pick", args[0], args[1:])
	case "append", "mustAppend", "push", "mustPush":
		return e.Collect(sym.List, e.appended(itemsOf(args[0]), args[1:], e.loop.unbounded()))
	case "prepend", "mustPrepend":
		return e.Collect(sym.List, append(e.appended(nil, args[1:], e.loop.unbounded()), itemsOf(args[0])...))
	case "concat":
		var items []sym.Entry
		for _, list := range args {
			items = append(items, itemsOf(list)...)
		}
		if len(items) > sym.MaxWalk {
			return e.unknownCall("", values.List, args)
		}
		return e.Collect(sym.List, items)
	}
	if len(args) > 0 && (args[0].Has(sym.Variable) || args[0].Form == sym.List && !sym.IsConstant(args[0])) {
		return e.applyList(strings.ToLower(strings.TrimPrefix(call.Func, "must")), args[0], args[1:])
	}
	return nil
}

// applyList models the functions that take a list apart.
func (e *interp) applyList(name string, list *sym.Value, args []*sym.Value) *sym.Value {
	switch {
	case name == "first":
		return e.element(list, e.Constant(0))
	case list.Form != sym.List:
	case name == "last" && sym.IsPlain(list):
		return e.element(list, e.Constant(len(list.Entries)-1))
	case name == "len" && sym.IsPlain(list):
		return e.Constant(len(list.Entries))
	case name == "uniq":
		// Which items are equal is unknown, so they all count as repeats of unknown number.
		return e.mapItems(list, func(item *sym.Entry) { item.Repeated = item.Repeated || len(list.Entries) > 1 && !item.Spread })
	case name == "compact":
		return e.mapItems(list, func(item *sym.Entry) { item.When = e.Conds.And(item.When, e.Truth(item.Value)) })
	case name == "without":
		return e.mapItems(list, func(item *sym.Entry) {
			for _, unwanted := range args {
				if e.Consume(unwanted); !item.Spread {
					item.When = e.Conds.And(item.When, e.Equal(item.Value, unwanted).Not())
				}
			}
		})
	}
	return nil
}

func (e *interp) mapItems(list *sym.Value, change func(*sym.Entry)) *sym.Value {
	items := slices.Clone(list.Entries)
	for i := range items {
		change(&items[i])
	}
	return e.Collect(sym.List, items)
}

func itemsOf(list *sym.Value) []sym.Entry {
	switch list.Form {
	case sym.List:
		return slices.Clip(list.Entries)
	case sym.Const:
		return nil
	}
	return []sym.Entry{sym.SpreadOf(list, cond.True, sym.Replaces)}
}

func (e *interp) appended(items []sym.Entry, added []*sym.Value, repeated bool) []sym.Entry {
	items = slices.Grow(items, len(added))
	for _, v := range added {
		items = append(items, sym.Entry{Value: v, When: cond.True, Repeated: repeated})
	}
	return items
}

func (e *interp) dict(args []*sym.Value) *sym.Value {
	entries := make([]sym.Entry, 0, (len(args)+1)/2)
	for i := (len(args) - 1) &^ 1; i >= 0; i -= 2 { // a later key wins
		entry := sym.Entry{Value: e.Empty, When: cond.True}
		if i+1 < len(args) {
			entry.Value = args[i+1]
		}
		var known bool
		if entry.Key, known = e.FixedText(args[i]); !known {
			// A context is a key only where the pairs have slipped.
			entry.Value, entry.Spread = e.SparingAllValues(args[i:i+1], func() *sym.Value {
				return e.unknownCall("dict", values.Map, []*sym.Value{args[i], entry.Value})
			}), true
		}
		entries = append(entries, entry)
	}
	return e.newMap(entries)
}

func (e *interp) get(call *Call) *sym.Value {
	base := call.Args[0]
	return e.OverCases(e.Cases(call.Args[1]), func(c sym.Case) *sym.Value {
		name, ok := c.Value.Str()
		if !ok {
			return e.element(base, c.Value)
		}
		value, has := e.Find(base, name)
		e.TouchAll(value)
		return e.OrAbsent(base, has, value, e.NothingGot(call.Site(), name))
	})
}

// filterKeys models pick and omit.
func (e *interp) filterKeys(keep bool, v *sym.Value, keys []*sym.Value) *sym.Value {
	names := make([]string, len(keys))
	for i, key := range keys {
		var ok bool
		if names[i], ok = e.FixedText(key); !ok {
			return e.unknownCall("", values.Map, append([]*sym.Value{v}, keys...))
		}
	}
	if !keep {
		rest := sym.SpreadOf(e.Content(v), cond.True, sym.Replaces)
		rest.Except = names
		return e.newMap([]sym.Entry{rest})
	}
	var entries []sym.Entry
	for _, name := range names {
		if value, has := e.Find(v, name); has != cond.False {
			e.TouchAll(value)
			entries = append(entries, sym.Entry{Key: name, Value: value, When: has})
		}
	}
	return e.newMap(entries)
}
