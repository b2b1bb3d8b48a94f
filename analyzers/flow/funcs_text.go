package flow

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// MaxIndent is the widest indent that is followed.
const MaxIndent = 1 << 12

// applyText models the functions that shape output.
func (e *interp) applyText(call *Call) *sym.Value {
	args := call.Args
	switch call.Func {
	case "indent", "nindent":
		return e.indent(call)
	case "quote", "squote":
		if len(args) == 1 {
			return e.Quoted(e.read(args[0]), call.Func == "squote")
		}
	case "toYaml", "mustToYaml", "toYamlPretty":
		return e.toYAML(args[0])
	case "fromYaml", "fromYamlArray", "fromJson", "fromJsonArray", "mustFromJson":
		return e.decode(call.Func, args[0])
	case "trim":
		if args[0].Has(sym.Variable | sym.Newline) {
			return e.Wrap(sym.Trim, e.read(args[0]))
		}
	case "trimAll":
		if cut, _ := args[0].Str(); strings.Contains(cut, " ") && strings.TrimSpace(cut) == "" && args[1].Form == sym.Indent && args[1].Name == "indent" {
			return e.Wrap(sym.Trim, e.read(args[1]))
		}
	case "trimSuffix":
		if cut, _ := args[0].Str(); cut == "\n" && sym.WithoutSpace(args[1]).Form == sym.YAML {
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

// read returns a value as it is now, for a function that turns it into text and so reads all of it.
func (e *interp) read(v *sym.Value) *sym.Value {
	v = e.snapshot(v)
	e.Consume(v)
	return v
}

func (e *interp) indent(call *Call) *sym.Value {
	width, _ := e.Fixed(call.Args[0])
	n, known := width.Const.(int)
	if !known || n < 0 || n > MaxIndent {
		return e.unknownCall(call.Func, values.String, call.Args)
	}
	return e.Indented(e.read(call.Args[1]), call.Func, n, call.Site())
}

func (e *interp) toYAML(v *sym.Value) *sym.Value {
	out := e.Wrap(sym.YAML, e.read(v))
	if out.Traits |= sym.Markup; v.Kinds.May(values.Collection) {
		out.Traits |= sym.Newline
	}
	return out
}

// decode models fromYaml and its kin, which undo toYaml and toJson.
func (e *interp) decode(name string, text *sym.Value) *sym.Value {
	kind := values.Map
	if strings.HasSuffix(name, "Array") {
		kind = values.List
	}
	if inner := sym.WithoutSpace(text); inner.Form == sym.YAML {
		return e.decoded(inner.Args[0], kind)
	}
	return e.OverCases(e.Cases(text), func(c sym.Case) *sym.Value {
		inner := sym.WithoutSpace(c.Value)
		if encoded := inner.Form == sym.YAML || inner.Form == sym.Unknown && strings.HasSuffix(inner.Name, "oJson"); encoded {
			return e.decoded(inner.Args[0], kind)
		}
		if literal, ok := inner.Str(); ok && len(literal) < sym.MaxText {
			if value, err := values.Decode(literal); err == nil && (value == nil || values.KindOf(value) == kind) {
				return e.decoded(e.Lift(value), kind)
			}
		}
		return e.unknownCall(name, kind, []*sym.Value{c.Value})
	})
}

// decoded returns a copy of a value that went through text and back, as a map or as a list.
func (e *interp) decoded(v *sym.Value, kind values.Kind) *sym.Value {
	switch {
	case kind == values.List && v.Kinds == values.Nil:
		return e.Collect(sym.List, nil)
	case v.Kinds == values.Nil:
		return e.newMap(nil)
	case !v.Kinds.May(kind), v.Form == sym.Dict && v.Name != "":
		// A built-in object is encoded under other keys than the names of its fields.
		return e.Opaque(kind, v)
	case kind == values.List:
		return e.Collect(sym.List, itemsOf(v))
	}
	return e.newMap(sym.EntriesOf(v))
}

// neverSpaced reports whether print puts no space between the arguments: it does between two that are not strings.
func neverSpaced(args []*sym.Value) bool {
	for i := 1; i < len(args); i++ {
		if !args[i-1].Kinds.Is(values.String) && !args[i].Kinds.Is(values.String) {
			return false
		}
	}
	return true
}

// sprint returns the parts as one string, a constant if they all are.
func (e *interp) sprint(parts []*sym.Value) *sym.Value {
	out := e.Concat(parts)
	if out.Size() > sym.MaxWalk && len(parts) > 1 && !out.Has(sym.Literal) {
		return e.unknownCall("", values.String, parts)
	}
	if len(e.changed) > 0 && out.Form == sym.Seq {
		for i, part := range out.Args {
			out.Args[i] = e.snapshot(part)
		}
	}
	e.Consume(out)
	if out.Form == sym.Seq && !out.Has(sym.Literal) {
		if fixed, ok := e.Fixed(out); ok {
			fixed = e.Constant(fixed.Const)
			fixed.Traits |= out.Traits & (sym.PerItem | sym.FileText | sym.Versioned)
			return fixed
		}
	}
	return out
}

func (e *interp) cat(args []*sym.Value) *sym.Value {
	var parts []*sym.Value
	for i, arg := range args {
		if arg.Kinds.May(values.Nil) {
			return nil // cat drops nil and its space
		} else if i > 0 {
			parts = append(parts, e.Constant(" "))
		}
		parts = append(parts, arg)
	}
	return e.sprint(parts)
}

// printf splits a constant format at its verbs, so that what it prints can be laid out.
func (e *interp) printf(args []*sym.Value) *sym.Value {
	format, ok := e.FixedText(args[0])
	if !ok {
		return nil
	}
	if format == "%T" && len(args) == 2 {
		return e.kindOf(args[1], true)
	}
	var few [8]*sym.Value
	parts, rest := few[:0], args[1:]
	for {
		before, after, found := strings.Cut(format, "%")
		if before != "" {
			parts = append(parts, e.Constant(before))
		}
		if !found {
			break
		}
		end := strings.IndexFunc(after, func(r rune) bool { return !strings.ContainsRune("+-# .0123456789", r) })
		switch {
		case end >= 0 && after[end] == '%':
			parts = append(parts, e.Constant("%"))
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

func (e *interp) verb(verb string, arg *sym.Value) *sym.Value {
	switch {
	case verb == "v", verb == "s" && arg.Kinds.May(values.String), verb == "d" && arg.Kinds == values.Int:
		return arg
	case verb == "q" && arg.Kinds.May(values.String):
		return e.Quoted(e.read(arg), false)
	}
	return e.applyPlain(funcs.Lookup("printf"), []*sym.Value{e.Constant("%" + verb), arg})
}
