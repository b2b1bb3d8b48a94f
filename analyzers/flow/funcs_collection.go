package flow

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// applyCollection models the functions that build, change and read maps and lists.
func (e *interp) applyCollection(call *Call) *Value {
	args := call.Args
	switch call.Func {
	case "dict":
		return e.dict(args)
	case "list", "tuple":
		return e.collection(List, e.appended(nil, args, false))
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
		return e.collection(List, e.appended(itemsOf(args[0]), args[1:], e.loop.unbounded()))
	case "prepend", "mustPrepend":
		return e.collection(List, append(e.appended(nil, args[1:], e.loop.unbounded()), itemsOf(args[0])...))
	case "concat":
		var items []Entry
		for _, list := range args {
			items = append(items, itemsOf(list)...)
		}
		if len(items) > maxWalk {
			return e.unknownCall("", values.List, args)
		}
		return e.collection(List, items)
	}
	if len(args) > 0 && (args[0].Has(Variable) || args[0].Form == List && !isConstant(args[0])) {
		return e.applyList(strings.ToLower(strings.TrimPrefix(call.Func, "must")), args[0], args[1:])
	}
	return nil
}

// applyList models the functions that take a list apart.
func (e *interp) applyList(name string, list *Value, args []*Value) *Value {
	switch {
	case name == "first":
		return e.element(list, e.constant(0))
	case list.Form != List:
	case name == "last" && isPlain(list):
		return e.element(list, e.constant(len(list.Entries)-1))
	case name == "len" && isPlain(list):
		return e.constant(len(list.Entries))
	case name == "uniq":
		// Which items are equal is unknown, so they all count as repeats of unknown number.
		return e.mapItems(list, func(item *Entry) { item.Repeated = item.Repeated || len(list.Entries) > 1 && !item.Spread })
	case name == "compact":
		return e.mapItems(list, func(item *Entry) { item.When = e.Conds.And(item.When, e.Truth(item.Value)) })
	case name == "without":
		return e.mapItems(list, func(item *Entry) {
			for _, unwanted := range args {
				if e.consume(unwanted); !item.Spread {
					item.When = e.Conds.And(item.When, e.Equal(item.Value, unwanted).Not())
				}
			}
		})
	}
	return nil
}

func (e *interp) mapItems(list *Value, change func(*Entry)) *Value {
	items := slices.Clone(list.Entries)
	for i := range items {
		change(&items[i])
	}
	return e.collection(List, items)
}

func itemsOf(list *Value) []Entry {
	switch list.Form {
	case List:
		return slices.Clip(list.Entries)
	case Const:
		return nil
	}
	return []Entry{spread(list, cond.True, replaces)}
}

func (e *interp) appended(items []Entry, added []*Value, repeated bool) []Entry {
	items = slices.Grow(items, len(added))
	for _, v := range added {
		items = append(items, Entry{Value: v, When: cond.True, Repeated: repeated})
	}
	return items
}

func (e *interp) dict(args []*Value) *Value {
	entries := make([]Entry, 0, (len(args)+1)/2)
	for i := (len(args) - 1) &^ 1; i >= 0; i -= 2 { // a later key wins
		entry := Entry{Value: e.empty, When: cond.True}
		if i+1 < len(args) {
			entry.Value = args[i+1]
		}
		var known bool
		if entry.Key, known = e.FixedText(args[i]); !known {
			entry.Value, entry.Spread = e.unknownCall("dict", values.Map, []*Value{args[i], entry.Value}), true
		}
		entries = append(entries, entry)
	}
	return e.newMap(entries)
}

func (e *interp) get(call *Call) *Value {
	base := call.Args[0]
	return e.overCases(e.Cases(call.Args[1]), func(c Case) *Value {
		name, ok := c.Value.Str()
		if !ok {
			return e.element(base, c.Value)
		}
		value, has := e.lookup(base, name)
		e.touchAll(value)
		return e.orAbsent(base, has, value, e.empty)
	})
}

// filterKeys models pick and omit.
func (e *interp) filterKeys(keep bool, v *Value, keys []*Value) *Value {
	names := make([]string, len(keys))
	for i, key := range keys {
		var ok bool
		if names[i], ok = e.FixedText(key); !ok {
			return e.unknownCall("", values.Map, append([]*Value{v}, keys...))
		}
	}
	if !keep {
		rest := spread(e.content(v), cond.True, replaces)
		rest.except = names
		return e.newMap([]Entry{rest})
	}
	var entries []Entry
	for _, name := range names {
		if value, has := e.lookup(v, name); has != cond.False {
			e.touchAll(value)
			entries = append(entries, Entry{Key: name, Value: value, When: has})
		}
	}
	return e.newMap(entries)
}
