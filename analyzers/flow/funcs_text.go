package flow

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/values"
)

// MaxIndent is the widest indent that is followed.
const MaxIndent = 1 << 12

// applyText models the functions that shape output.
func (e *interp) applyText(call *Call) *Value {
	args := call.Args
	switch call.Func {
	case "indent", "nindent":
		return e.indent(call)
	case "quote", "squote":
		if len(args) == 1 {
			return e.quote(args[0], call.Func == "squote")
		}
	case "toYaml", "mustToYaml", "toYamlPretty":
		return e.toYAML(args[0])
	case "fromYaml", "fromYamlArray", "fromJson", "fromJsonArray", "mustFromJson":
		return e.decode(call.Func, args[0])
	case "trim":
		if args[0].Has(Variable | Newline) {
			return e.printed(Trim, args[0])
		}
	case "trimAll":
		if cut, _ := args[0].Str(); strings.Contains(cut, " ") && strings.TrimSpace(cut) == "" && args[1].Form == Indent && args[1].Name == "indent" {
			return e.printed(Trim, args[1])
		}
	case "trimSuffix":
		if cut, _ := args[0].Str(); cut == "\n" && withoutSpace(args[1]).Form == YAML {
			return args[1] // toYaml ends in no line break
		}
	case "toString":
		return e.sprint(args)
	case "print":
		if len(args) < 2 || neverSpaced(args) {
			return e.sprint(args)
		}
	case "printf":
		return e.printf(args)
	case "cat":
		return e.cat(args)
	}
	return nil
}

// printed returns a form that turns a value into text, and so reads all of it.
func (e *interp) printed(form Form, v *Value) *Value {
	v = e.snapshot(v)
	e.consume(v)
	out := e.wrap(form, v)
	out.consumed = true
	return out
}

func (e *interp) indent(call *Call) *Value {
	width, _ := e.Fixed(call.Args[0])
	n, known := width.Const.(int)
	if !known || n < 0 || n > MaxIndent {
		return e.unknownCall(call.Func, values.String, call.Args)
	}
	out := e.printed(Indent, call.Args[1])
	out.Name, out.Width, out.Site = call.Func, int32(n), call.Site()
	out.hash = combine(out.hash, uint64(n)<<4|uint64(len(call.Func)))
	if out.Traits |= Markup; call.Func == "nindent" {
		out.Traits |= Newline
	}
	return out
}

func (e *interp) quote(v *Value, single bool) *Value {
	out := e.printed(Quote, v)
	if out.Name, out.Traits = "'", out.Traits|Markup; !single {
		out.Name, out.Traits, out.hash = `"`, out.Traits&^Newline, out.hash+1
	}
	return out
}

func (e *interp) toYAML(v *Value) *Value {
	out := e.printed(YAML, v)
	if out.Traits |= Markup; v.Kinds.May(values.Collection) {
		out.Traits |= Newline
	}
	return out
}

// decode models fromYaml and its kin, which undo toYaml and toJson.
func (e *interp) decode(name string, text *Value) *Value {
	kind := values.Map
	if strings.HasSuffix(name, "Array") {
		kind = values.List
	}
	if inner := withoutSpace(text); inner.Form == YAML {
		return e.decoded(inner.Args[0], kind)
	}
	return e.overCases(e.Cases(text), func(c Case) *Value {
		inner := withoutSpace(c.Value)
		if encoded := inner.Form == YAML || inner.Form == Unknown && strings.HasSuffix(inner.Name, "oJson"); encoded {
			return e.decoded(inner.Args[0], kind)
		}
		if literal, ok := inner.Str(); ok && len(literal) < maxText {
			if value, err := values.Decode(literal); err == nil && (value == nil || values.KindOf(value) == kind) {
				return e.decoded(e.lift(value), kind)
			}
		}
		return e.unknownCall(name, kind, []*Value{c.Value})
	})
}

// decoded returns a copy of a value that went through text and back, as a map or as a list.
func (e *interp) decoded(v *Value, kind values.Kind) *Value {
	switch {
	case kind == values.List && v.Kinds == values.Nil:
		return e.collection(List, nil)
	case v.Kinds == values.Nil:
		return e.newMap(nil)
	case !v.Kinds.May(kind), v.Form == Dict && v.Name != "":
		// A built-in object is encoded under other keys than the names of its fields.
		return e.opaque(kind, v)
	case kind == values.List:
		return e.collection(List, itemsOf(v))
	}
	return e.newMap(entriesOf(v))
}

// withoutSpace returns the one part of a text that is not white space, or the text itself.
func withoutSpace(v *Value) *Value {
	switch v = v.Bare(); v.Form {
	case Indent, Trim:
		return withoutSpace(v.Args[0])
	case Seq:
		var only *Value
		for _, part := range v.Args {
			if text, ok := part.Bare().Str(); ok && strings.TrimSpace(text) == "" {
				continue
			} else if only != nil {
				return v
			}
			only = part
		}
		if only != nil {
			return withoutSpace(only)
		}
	}
	return v
}

// neverSpaced reports whether print puts no space between the arguments: it does between two that are not strings.
func neverSpaced(args []*Value) bool {
	for i := 1; i < len(args); i++ {
		if !args[i-1].Kinds.Is(values.String) && !args[i].Kinds.Is(values.String) {
			return false
		}
	}
	return true
}

// sprint returns the parts as one string, a constant if they all are.
func (e *interp) sprint(parts []*Value) *Value {
	out := e.concat(parts)
	if out.size > maxWalk && len(parts) > 1 && !out.Has(Literal) {
		return e.unknownCall("", values.String, parts)
	}
	if len(e.changed) > 0 && out.Form == Seq {
		for i, part := range out.Args {
			out.Args[i] = e.snapshot(part)
		}
	}
	e.consume(out)
	if out.Form == Seq && !out.Has(Literal) {
		if fixed, ok := e.Fixed(out); ok {
			fixed = e.constant(fixed.Const)
			fixed.Traits |= out.Traits & (PerItem | FileText)
			return fixed
		}
	}
	return out
}

func (e *interp) cat(args []*Value) *Value {
	var parts []*Value
	for i, arg := range args {
		if arg.Kinds.May(values.Nil) {
			return nil // cat drops nil and its space
		} else if i > 0 {
			parts = append(parts, e.constant(" "))
		}
		parts = append(parts, arg)
	}
	return e.sprint(parts)
}

// printf splits a constant format at its verbs, so that what it prints can be laid out.
func (e *interp) printf(args []*Value) *Value {
	format, ok := e.FixedText(args[0])
	if !ok {
		return nil
	}
	if format == "%T" && len(args) == 2 {
		return e.kindOf(args[1], true)
	}
	var few [8]*Value
	parts, rest := few[:0], args[1:]
	for {
		before, after, found := strings.Cut(format, "%")
		if before != "" {
			parts = append(parts, e.constant(before))
		}
		if !found {
			break
		}
		end := strings.IndexFunc(after, func(r rune) bool { return !strings.ContainsRune("+-# .0123456789", r) })
		switch {
		case end >= 0 && after[end] == '%':
			parts = append(parts, e.constant("%"))
		case end < 0 || len(rest) == 0 || !strings.ContainsRune("svdqtfgxXeobc", rune(after[end])):
			return nil
		default:
			parts, rest = append(parts, e.verb(after[:end+1], rest[0])), rest[1:]
		}
		format = after[end+1:]
	}
	if len(rest) > 0 {
		return nil
	}
	return e.sprint(parts)
}

func (e *interp) verb(verb string, arg *Value) *Value {
	switch {
	case verb == "v", verb == "s" && arg.Kinds.May(values.String), verb == "d" && arg.Kinds == values.Int:
		return arg
	case verb == "q" && arg.Kinds.May(values.String):
		return e.quote(arg, false)
	}
	return e.applyPlain(funcs.Lookup("printf"), []*Value{e.constant("%" + verb), arg})
}
