package flow

import (
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// chain reads keys one after the other, starting from v.
func (e *interp) chain(n parse.Node, v *sym.Value, keys []string) *sym.Value {
	for step := range keys {
		if e.watch != nil {
			e.observe(n, v, keys[step:]...)
		}
		v = e.field(n, v, keys, step, e.when)
	}
	return v
}

// field takes one step of a chain, under a condition.
func (e *interp) field(n parse.Node, base *sym.Value, keys []string, step int, when cond.Cond) *sym.Value {
	if base.Form == sym.Choice && base.Size() <= sym.MaxWalk {
		yes, no := e.Both(when, base.Cond), e.Both(when, base.Cond.Not())
		switch {
		case no == cond.False:
			return e.field(n, base.Args[0], keys, step, yes)
		case yes == cond.False:
			return e.field(n, base.Args[1], keys, step, no)
		}
		return e.Choose(base.Cond, e.field(n, base.Args[0], keys, step, yes), e.field(n, base.Args[1], keys, step, no))
	}
	if base.IsSubchartOff() {
		return e.failedRead() // the fault is the read that gave it, and no wrong context
	}
	key, rest := keys[step], keys[step+1:]
	result, doubtful := e.member(base, key, len(rest) > 0)
	if !doubtful {
		return result
	}
	e.Reads = append(e.Reads, &Read{Place{e.frame, n, when}, base.Current(), key, result, rest, step})
	if sym.IsRootKey(key) && result.Form != sym.Unknown || base.Form == sym.Dict && base.Name != "" && len(rest) > 0 && result.Kinds == values.Nil {
		// The read is wrong in itself. What it was meant to find still counts as read.
		e.skip(n)
		if result.Form == sym.Ref || len(rest) > 0 {
			return e.failedRead()
		}
	}
	return result
}

// failedRead returns what stands for the result of a read that is wrong in itself.
func (e *interp) failedRead() *sym.Value {
	v := e.Opaque(values.Any)
	v.Traits |= sym.Failed
	return v
}

// member returns the value under a key, and whether the read may find nothing that is worth a look.
func (e *interp) member(base *sym.Value, key string, chained bool) (result *sym.Value, doubtful bool) {
	now := base.Current()
	switch {
	case now.Form == sym.Builtin && now.Name == sym.FilesName:
		return e.filesMember(now, key)
	case now.Form == sym.Ref && isValuesMethod(key) && now.Node.Find(key) == nil:
		if key == "AsMap" {
			return e.Collect(sym.Dict, sym.EntriesOf(e.Content(now))), false
		}
		e.Consume(now)
		return e.Opaque(values.Any), false
	case now.Form == sym.Ref:
		child := now.Node.Child(key)
		e.Touch(child)
		result = e.Found(child)
		return result, child.Default == nil || child.Partial || result != e.Ref(child)
	case now.Kinds == values.Nil:
		return now, sym.IsRootKey(key)
	case !now.Kinds.May(values.Map | values.Object):
		if now.Name == sym.APIVersionsName && key == "Has" {
			return e.Part(HasAPI, values.Object), false
		}
		return e.Opaque(values.Any), true
	}
	result = e.Key(base, key)
	e.TouchAll(result)
	if now.Form == sym.Unknown {
		return result, chained && now.FromLookup()
	}
	if result.Form == sym.Ref && result.Node.Key == key && !result.Node.Declared {
		return result, true
	}
	return result, result.Kinds.May(values.Nil) && result.Form != sym.Unknown && (chained || now.Name != "" || sym.IsRootKey(key))
}

func isValuesMethod(key string) bool {
	return key == "AsMap" || key == "YAML" || key == "Table" || key == "PathValue"
}

// index evaluates index and get. A constant key is read as a field would be.
func (e *interp) index(call *Call) *sym.Value {
	v := call.Args[0]
	for i, key := range call.Args[1:] {
		base := v
		v = e.OverCases(e.Cases(key), func(c sym.Case) *sym.Value {
			name, ok := c.Value.Str()
			if !ok || !base.Kinds.May(values.Map) {
				return e.element(base, c.Value)
			}
			keys := []string{name}
			if i+2 < len(call.Args) {
				next, _ := e.FixedText(call.Args[i+2])
				keys = append(keys, next)
			}
			return e.indexKey(call, base, keys, e.Conds.And(e.when, c.When))
		})
	}
	return v
}

func (e *interp) indexKey(call *Call, base *sym.Value, keys []string, when cond.Cond) *sym.Value {
	result := e.Key(base, keys[0])
	e.TouchAll(result)
	if base.Form == sym.Ref && result.Form == sym.Ref && result.Node.Default == nil || len(keys) > 1 && base.Form != sym.Choice {
		e.Reads = append(e.Reads, &Read{Place{e.frame, call.Node, when}, base.Current(), keys[0], result, keys[1:], 0})
	}
	return result
}

// element returns the member of a map or list under a key that is a number or is not constant.
func (e *interp) element(base, key *sym.Value) *sym.Value {
	base = base.Current()
	position, isNumber := key.Const.(int)
	switch {
	case base.Form == sym.Ref && isNumber && position == 0 && base.Kinds.Is(values.List):
		e.Touch(base.Node.Item())
		return e.Ref(base.Node.Item())
	case base.Form == sym.List && isNumber && position >= 0 && position < len(base.Entries) && sym.IsPlain(base):
		return base.Entries[position].Value
	case base.Form == sym.Dict && key.Form == sym.Ref && len(base.Entries) <= sym.MaxCases && sym.IsPlain(base):
		e.Consume(key)
		found := e.Opaque(values.Any)
		for _, entry := range base.Entries {
			found = e.Choose(e.PathEquals(key.Node, entry.Key), entry.Value, found)
		}
		return found
	}
	return e.unknownCall("index", values.Any, []*sym.Value{base, key})
}

// hasKey is the condition that a map has a key.
func (e *interp) hasKey(v, key *sym.Value) cond.Cond {
	has := cond.False
	for _, c := range e.Cases(key) {
		has = e.Conds.Or(has, e.Conds.And(c.When, e.hasCase(v.Current(), c.Value)))
	}
	return has
}

func (e *interp) hasCase(v, key *sym.Value) cond.Cond {
	if name, ok := key.Str(); ok {
		value, has := e.Find(v, name)
		e.TouchAll(value)
		if v.Form == sym.Ref && value.Form == sym.Ref && value.Node.Declared && value.Node.Default == nil {
			return e.Conds.Or(has, e.keepsNull(v, key, value.Node))
		}
		return has
	}
	e.Consume(key)
	if v.Form == sym.Dict && key.Form == sym.Ref && len(v.Entries) <= sym.MaxCases && sym.IsPlain(v) {
		has := cond.False
		for _, entry := range v.Entries {
			has = e.Conds.Or(has, e.PathEquals(key.Node, entry.Key))
		}
		return has
	}
	return e.Conds.And(e.Truth(v), e.Guess(e.unknownCall("hasKey", values.Bool, []*sym.Value{v, key})))
}

// keepsNull is the condition that a key with a null default is in its map. Helm 3 keeps it, and Helm 4 drops it outside lists.
func (e *interp) keepsNull(section, key *sym.Value, n *values.Node) cond.Cond {
	if e.Values.Helm == 0 || n.InItem {
		return e.Guess(e.Result("hasKey", values.Bool, section, key))
	}
	defaults, _ := section.Node.Default.(map[string]any)
	_, kept := defaults[n.Key]
	return cond.Of(kept)
}

func (e *interp) dig(args []*sym.Value) *sym.Value {
	v, has := args[len(args)-1], cond.True
	for _, key := range args[:len(args)-2] {
		name, ok := e.FixedText(key)
		if !ok {
			return e.unknownCall("dig", values.Any, args)
		}
		var here cond.Cond
		v, here = e.Find(v, name)
		e.TouchAll(v)
		has = e.Conds.And(has, here)
	}
	return e.Choose(has, v, args[len(args)-2])
}
