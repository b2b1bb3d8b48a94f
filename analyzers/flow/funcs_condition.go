package flow

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// applyTest models the functions that answer yes or no, as conditions.
func (e *interp) applyTest(call *Call) *sym.Value {
	args := call.Args
	switch call.Func {
	case "not":
		return e.Boolean(e.asCondition(args[0], call.ArgNode(0)).Not())
	case "empty":
		if args[0].Form == sym.Ref {
			return e.Boolean(e.Truth(args[0]).Not()) // a test for presence, whatever the text
		}
		return e.Boolean(e.asCondition(args[0], call.ArgNode(0)).Not())
	case "all", "any":
		isAny := cond.Of(call.Func == "any")
		holds := cond.True
		for _, arg := range args {
			holds = e.Conds.And(holds, e.Truth(arg)^isAny)
		}
		return e.Boolean(holds ^ isAny)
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
		return e.Boolean(e.hasKey(args[0], args[1]))
	case "kindIs", "typeIs", "typeIsLike":
		if name, ok := e.FixedText(args[0]); ok && kindsNamed(name) != 0 {
			return e.Boolean(e.isNamedKind(args[1], name))
		}
	case "kindOf", "typeOf":
		return e.kindOf(args[0], call.Func == "typeOf")
	case "has", "mustHas":
		return e.has(args[0], args[1])
	case "contains":
		return e.containsBraces(args[0], args[1])
	case "hasPrefix", "hasSuffix":
		if affix, ok := args[0].Str(); ok {
			if has, known := e.HasAffix(args[1], affix, call.Func == "hasSuffix"); known {
				return e.compared(has, args)
			}
		}
	case "semverCompare":
		return e.semverCompare(args[0], args[1])
	}
	return nil
}

func (e *interp) compared(c cond.Cond, args []*sym.Value) *sym.Value {
	for _, arg := range args {
		e.Consume(arg)
	}
	return e.Boolean(c)
}

func (e *interp) ordered(a, b *sym.Value, orEqual bool) *sym.Value {
	a, _ = e.Fixed(a)
	b, _ = e.Fixed(b)
	switch {
	case a.Kinds.Is(values.String) || b.Kinds.Is(values.String), a.Form == sym.Const && b.Form == sym.Const:
		return nil
	case isMinor(a) && b.Form == sym.Const:
		return e.Boolean(e.KubeIs(func(minor int) bool { return e.Less(e.Constant(minor), b, orEqual) == cond.True }))
	case isMinor(b) && a.Form == sym.Const:
		return e.Boolean(e.KubeIs(func(minor int) bool { return e.Less(a, e.Constant(minor), orEqual) == cond.True }))
	}
	return e.compared(e.Less(a, b, orEqual), []*sym.Value{a, b})
}

// isNamedKind is the condition that kindIs holds. A number that the files give as a float64 is an int64 from --set.
func (e *interp) isNamedKind(v *sym.Value, name string) cond.Cond {
	if name != "int64" && name != "float64" || v.Form != sym.Ref || v.Kinds&values.Number != values.Float {
		return e.KindIs(v, kindsNamed(name))
	}
	fromSet := e.FromSet(v)
	return e.Conds.And(e.KindIs(v, values.Float), fromSet^cond.Of(name == "float64"))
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
	for kind, each := range sym.KindNames {
		if each == name {
			return kind
		}
	}
	return 0
}

func (e *interp) kindOf(v *sym.Value, asType bool) *sym.Value {
	if v.Form == sym.Choice && v.Size() <= sym.MaxCases {
		return e.Choose(v.Cond, e.kindOf(v.Args[0], asType), e.kindOf(v.Args[1], asType))
	}
	if v.Form != sym.Ref && v.Form != sym.Const || v.Kinds == values.Int || v.Form == sym.Ref && v.Node.Parent == nil {
		return e.Result("kindOf", values.String, e.snapshot(v))
	}
	var cases []sym.Case
	for _, kind := range []values.Kind{values.Nil, values.Bool, values.Int, values.Float, values.String, values.List, values.Map} {
		name := sym.KindNames[kind]
		if goName := map[values.Kind]string{values.Nil: "<nil>", values.List: "[]interface {}", values.Map: "map[string]interface {}"}[kind]; asType && goName != "" {
			name = goName
		}
		if is := e.KindIs(v, kind); is != cond.False {
			cases = append(cases, sym.Case{When: is, Value: e.Constant(name)})
		}
	}
	return e.OverCases(cases, func(c sym.Case) *sym.Value { return c.Value })
}

func (e *interp) has(needle, list *sym.Value) *sym.Value {
	if list.Form != sym.List || slices.ContainsFunc(list.Entries, func(item sym.Entry) bool { return item.Spread || item.Repeated }) {
		found := e.unknownCall("has", values.Bool, []*sym.Value{needle, list})
		return e.Boolean(e.Conds.And(e.Truth(list), e.Guess(found)))
	}
	found := cond.False
	for _, item := range list.Entries {
		found = e.Conds.Or(found, e.Conds.And(item.When, e.Equal(needle, item.Value)))
	}
	return e.compared(found, []*sym.Value{needle, list})
}

// containsBraces models the test for text that needs tpl, without working the text out.
func (e *interp) containsBraces(needle, text *sym.Value) *sym.Value {
	if s, _ := needle.Str(); s != "{{" || !text.Has(sym.Variable) {
		return nil
	}
	found := e.unknownCall("contains", values.Bool, []*sym.Value{needle, text})
	braces := text.Has(sym.Braces) || text.Contains(sym.Markup, func(part *sym.Value) bool {
		s, _ := part.Str()
		return strings.Contains(s, "{{")
	})
	e.SetDefault(found, braces)
	return found
}
