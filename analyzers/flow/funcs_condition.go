package flow

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// applyTest models the functions that answer yes or no, as conditions.
func (e *interp) applyTest(call *Call) *Value {
	args := call.Args
	switch call.Func {
	case "not":
		return e.test(e.asCondition(args[0], call.ArgNode(0)).Not())
	case "empty":
		if args[0].Form == Ref {
			return e.test(e.Truth(args[0]).Not()) // a test for presence, whatever the text
		}
		return e.test(e.asCondition(args[0], call.ArgNode(0)).Not())
	case "all", "any":
		isAny := cond.Of(call.Func == "any")
		holds := cond.True
		for _, arg := range args {
			holds = e.Conds.And(holds, e.Truth(arg)^isAny)
		}
		return e.test(holds ^ isAny)
	case "eq", "ne":
		equal := cond.False
		for _, other := range args[1:] {
			equal = e.Conds.Or(equal, e.Equal(args[0], other))
		}
		return e.compared(equal^cond.Of(call.Func == "ne"), args)
	case "lt", "le":
		return e.ordered(args[0], args[1], call.Func == "le")
	case "gt", "ge":
		return e.ordered(args[1], args[0], call.Func == "ge")
	case "hasKey":
		return e.test(e.hasKey(args[0], args[1]))
	case "kindIs", "typeIs", "typeIsLike":
		if name, ok := e.FixedText(args[0]); ok && kindsNamed(name) != 0 {
			return e.test(e.isNamedKind(args[1], name))
		}
	case "kindOf", "typeOf":
		return e.kindOf(args[0], call.Func == "typeOf")
	case "has", "mustHas":
		return e.has(args[0], args[1])
	case "contains":
		return e.containsBraces(args[0], args[1])
	case "semverCompare":
		return e.semverCompare(args[0], args[1])
	}
	return nil
}

func (e *interp) compared(c cond.Cond, args []*Value) *Value {
	for _, arg := range args {
		e.consume(arg)
	}
	return e.test(c)
}

func (e *interp) ordered(a, b *Value, orEqual bool) *Value {
	a, _ = e.Fixed(a)
	b, _ = e.Fixed(b)
	switch {
	case a.Kinds.Is(values.String) || b.Kinds.Is(values.String), a.Form == Const && b.Form == Const:
		return nil
	case isMinor(a) && b.Form == Const:
		return e.test(e.minorIs(func(minor int) bool { return e.less(e.constant(minor), b, orEqual) == cond.True }))
	case isMinor(b) && a.Form == Const:
		return e.test(e.minorIs(func(minor int) bool { return e.less(a, e.constant(minor), orEqual) == cond.True }))
	}
	return e.compared(e.less(a, b, orEqual), []*Value{a, b})
}

// isNamedKind is the condition that kindIs holds. A number that the files give as a float64 is an int64 from --set.
func (e *interp) isNamedKind(v *Value, name string) cond.Cond {
	if name != "int64" && name != "float64" || v.Form != Ref || v.Kinds&values.Number != values.Float {
		return e.isKind(v, kindsNamed(name))
	}
	p := e.of(v.Node)
	if p.whole == cond.False {
		p.whole = e.atom(subject{value: e.result("kindIs", values.Bool, e.constant("int64"), v)}, false, cond.Guess)
	}
	return e.Conds.And(e.isKind(v, values.Float), p.whole^cond.Of(name == "float64"))
}

// kindsNamed returns the kinds that kindIs or typeIs means by a name, or 0.
func kindsNamed(name string) values.Kind {
	switch name {
	case "int":
		return values.Int
	case "<nil>":
		return values.Nil
	case "[]interface {}":
		return values.List
	case "map[string]interface {}":
		return values.Map
	}
	for kind, each := range kindNames {
		if each == name {
			return kind
		}
	}
	return 0
}

func (e *interp) kindOf(v *Value, asType bool) *Value {
	if v.Form == Choice && v.size <= maxCases {
		return e.choose(v.Cond, e.kindOf(v.Args[0], asType), e.kindOf(v.Args[1], asType))
	}
	if v.Form != Ref && v.Form != Const || v.Kinds == values.Int || v.Form == Ref && v.Node.Parent == nil {
		return e.result("kindOf", values.String, e.snapshot(v))
	}
	var cases []Case
	for _, kind := range []values.Kind{values.Nil, values.Bool, values.Int, values.Float, values.String, values.List, values.Map} {
		name := kindNames[kind]
		if goName := map[values.Kind]string{values.Nil: "<nil>", values.List: "[]interface {}", values.Map: "map[string]interface {}"}[kind]; asType && goName != "" {
			name = goName
		}
		if is := e.isKind(v, kind); is != cond.False {
			cases = append(cases, Case{is, e.constant(name)})
		}
	}
	return e.overCases(cases, func(c Case) *Value { return c.Value })
}

func (e *interp) has(needle, list *Value) *Value {
	if list.Form != List || slices.ContainsFunc(list.Entries, func(item Entry) bool { return item.Spread || item.Repeated }) {
		found := e.unknownCall("has", values.Bool, []*Value{needle, list})
		return e.test(e.Conds.And(e.Truth(list), e.guess(found)))
	}
	found := cond.False
	for _, item := range list.Entries {
		found = e.Conds.Or(found, e.Conds.And(item.When, e.Equal(needle, item.Value)))
	}
	return e.compared(found, []*Value{needle, list})
}

// containsBraces models the test for text that needs tpl, without working the text out.
func (e *interp) containsBraces(needle, text *Value) *Value {
	if s, _ := needle.Str(); s != "{{" || !text.Has(Variable) {
		return nil
	}
	found := e.unknownCall("contains", values.Bool, []*Value{needle, text})
	braces := text.Has(Braces) || text.Contains(Markup, func(part *Value) bool {
		s, _ := part.Str()
		return strings.Contains(s, "{{")
	})
	e.defaults[found] = outcome{braces, true}
	return found
}
