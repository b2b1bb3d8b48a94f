package flow

import (
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// chain reads keys one after the other, starting from v.
func (e *interp) chain(n parse.Node, v *Value, keys []string) *Value {
	for step := range keys {
		if e.watch != nil {
			e.observe(n, v, keys[step:]...)
		}
		v = e.field(n, v, keys, step, e.when)
	}
	return v
}

// field takes one step of a chain, under a condition.
func (e *interp) field(n parse.Node, base *Value, keys []string, step int, when cond.Cond) *Value {
	if base.Form == Choice && base.size <= maxWalk {
		yes, no := e.both(when, base.Cond), e.both(when, base.Cond.Not())
		switch {
		case no == cond.False:
			return e.field(n, base.Args[0], keys, step, yes)
		case yes == cond.False:
			return e.field(n, base.Args[1], keys, step, no)
		}
		return e.choose(base.Cond, e.field(n, base.Args[0], keys, step, yes), e.field(n, base.Args[1], keys, step, no))
	}
	key, rest := keys[step], keys[step+1:]
	result, doubtful := e.member(base, key, len(rest) > 0)
	if !doubtful {
		return result
	}
	e.Reads = append(e.Reads, &Read{Place{e.frame, n, when}, base.current(), key, result, rest, step})
	if IsRootKey(key) && result.Form != Unknown || base.Form == Dict && base.Name != "" && len(rest) > 0 && result.Kinds == values.Nil {
		// The read is wrong in itself. What it was meant to find still counts as read.
		e.skip(n)
		if result.Form == Ref || len(rest) > 0 {
			return e.failedRead()
		}
	}
	return result
}

// failedRead returns what stands for the result of a read that is wrong in itself.
func (e *interp) failedRead() *Value {
	v := e.opaque(values.Any)
	v.Traits |= Failed
	return v
}

// member returns the value under a key, and whether the read may find nothing that is worth a look.
func (e *interp) member(base *Value, key string, chained bool) (result *Value, doubtful bool) {
	now := base.current()
	switch {
	case now.Form == Builtin && now.Name == filesName:
		return e.filesMember(now, key)
	case now.Form == Ref && isValuesMethod(key) && now.Node.Find(key) == nil:
		if key == "AsMap" {
			return e.collection(Dict, entriesOf(e.content(now))), false
		}
		e.consume(now)
		return e.opaque(values.Any), false
	case now.Form == Ref:
		child := now.Node.Child(key)
		e.touch(child)
		return e.Ref(child), child.Default == nil || child.Partial
	case now.Kinds == values.Nil:
		return now, IsRootKey(key)
	case !now.Kinds.May(values.Map | values.Object):
		if now.Name == apiVersionsName && key == "Has" {
			return e.builtin(HasAPI, values.Object), false
		}
		return e.opaque(values.Any), true
	}
	result = e.Key(base, key)
	e.touchAll(result)
	if now.Form == Unknown {
		return result, chained && now.FromLookup()
	}
	if result.Form == Ref && result.Node.Key == key && !result.Node.Declared {
		return result, true
	}
	return result, result.Kinds.May(values.Nil) && result.Form != Unknown && (chained || now.Name != "" || IsRootKey(key))
}

func isValuesMethod(key string) bool {
	return key == "AsMap" || key == "YAML" || key == "Table" || key == "PathValue"
}

// index evaluates index and get. A constant key is read as a field would be.
func (e *interp) index(call *Call) *Value {
	v := call.Args[0]
	for i, key := range call.Args[1:] {
		base := v
		v = e.overCases(e.Cases(key), func(c Case) *Value {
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

func (e *interp) indexKey(call *Call, base *Value, keys []string, when cond.Cond) *Value {
	result := e.Key(base, keys[0])
	e.touchAll(result)
	if base.Form == Ref && result.Form == Ref && result.Node.Default == nil || len(keys) > 1 && base.Form != Choice {
		e.Reads = append(e.Reads, &Read{Place{e.frame, call.Node, when}, base.current(), keys[0], result, keys[1:], 0})
	}
	return result
}

// element returns the member of a map or list under a key that is a number or is not constant.
func (e *interp) element(base, key *Value) *Value {
	base = base.current()
	position, isNumber := key.Const.(int)
	switch {
	case base.Form == Ref && isNumber && position == 0 && base.Kinds.Is(values.List):
		e.touch(base.Node.Item())
		return e.Ref(base.Node.Item())
	case base.Form == List && isNumber && position >= 0 && position < len(base.Entries) && isPlain(base):
		return base.Entries[position].Value
	case base.Form == Dict && key.Form == Ref && len(base.Entries) <= maxCases && isPlain(base):
		e.consume(key)
		found := e.opaque(values.Any)
		for _, entry := range base.Entries {
			found = e.choose(e.pathEquals(key.Node, entry.Key), entry.Value, found)
		}
		return found
	}
	return e.unknownCall("index", values.Any, []*Value{base, key})
}

// isPlain reports whether every member of a Dict or List is known and always there.
func isPlain(v *Value) bool {
	for _, entry := range v.Entries {
		if entry.Spread || entry.Repeated || entry.When != cond.True {
			return false
		}
	}
	return true
}

// hasKey is the condition that a map has a key.
func (e *interp) hasKey(v, key *Value) cond.Cond {
	has := cond.False
	for _, c := range e.Cases(key) {
		has = e.Conds.Or(has, e.Conds.And(c.When, e.hasCase(v.current(), c.Value)))
	}
	return has
}

func (e *interp) hasCase(v, key *Value) cond.Cond {
	if name, ok := key.Str(); ok {
		value, has := e.lookup(v, name)
		e.touchAll(value)
		if v.Form == Ref && value.Form == Ref && value.Node.Declared && value.Node.Default == nil {
			// Helm 3 keeps a null default as a key, and Helm 4 drops it.
			return e.Conds.Or(has, e.guess(e.result("hasKey", values.Bool, v, key)))
		}
		return has
	}
	e.consume(key)
	if v.Form == Dict && key.Form == Ref && len(v.Entries) <= maxCases && isPlain(v) {
		has := cond.False
		for _, entry := range v.Entries {
			has = e.Conds.Or(has, e.pathEquals(key.Node, entry.Key))
		}
		return has
	}
	return e.Conds.And(e.Truth(v), e.guess(e.unknownCall("hasKey", values.Bool, []*Value{v, key})))
}

func (e *interp) dig(args []*Value) *Value {
	v, has := args[len(args)-1], cond.True
	for _, key := range args[:len(args)-2] {
		name, ok := e.FixedText(key)
		if !ok {
			return e.unknownCall("dig", values.Any, args)
		}
		var here cond.Cond
		v, here = e.lookup(v, name)
		e.touchAll(v)
		has = e.Conds.And(has, here)
	}
	return e.choose(has, v, args[len(args)-2])
}
