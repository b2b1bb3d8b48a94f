package flow

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// pipeline evaluates a pipeline and binds its variables.
func (e *interp) pipeline(pipe *parse.PipeNode) *sym.Value {
	v := e.commands(pipe)
	for _, target := range pipe.Decl {
		if pipe.IsAssign {
			e.assign(pipe, target, v)
		} else {
			e.declare(target.Ident[0], v)
		}
		if target.Ident[0] == "$" {
			e.frame.Dollars = append(e.frame.Dollars, Use{e.place(pipe), v})
		}
		e.observe(target, v)
	}
	return v
}

func (e *interp) commands(pipe *parse.PipeNode) *sym.Value {
	var v *sym.Value
	for _, command := range pipe.Cmds {
		v = e.command(pipe, command, v)
	}
	return v
}

// command evaluates one stage of a pipeline. piped is nil for the first.
func (e *interp) command(pipe *parse.PipeNode, command *parse.CommandNode, piped *sym.Value) *sym.Value {
	if name, ok := command.Args[0].(*parse.IdentifierNode); ok {
		call := e.newCall(name.Ident, command, pipe)
		if name.Ident == "and" || name.Ident == "or" {
			return e.finish(call, e.logic(call, command.Args[1:], piped))
		}
		call.Args = e.operands(command.Args[1:], piped)
		return e.finish(call, e.applyCounting(call))
	}
	head := e.operand(command.Args[0])
	isMethod := head.Form == sym.Builtin && head.Kinds == values.Object && head.Name != sym.FilesName
	if _, isNil := command.Args[0].(*parse.NilNode); len(command.Args) == 1 && piped == nil && !isMethod && !isNil {
		return head
	}
	call := e.newCall(NotAFunction, command, pipe)
	call.Args = e.operands(command.Args[1:], piped)
	if isMethod {
		call.Func = head.Name
		return e.finish(call, e.method(call, head))
	}
	e.Consume(head)
	result := e.SparingAllValues(call.Args, func() *sym.Value { return e.unknownCall("", values.Any, call.Args) })
	if head.Kinds.May(values.Object) && head.Form != sym.Ref || head.Kinds == values.Nil && command.Args[0].Type() != parse.NodeNil {
		return result // a method of something unknown, or of nothing
	}
	return e.finish(call, result)
}

// NotAFunction is the Func of a call that gives arguments to a plain value, or that runs nil as a command.
const NotAFunction = "(value)"

func (e *interp) operands(nodes []parse.Node, piped *sym.Value) []*sym.Value {
	args := e.Reserve(len(nodes) + int(cond.Of(piped != nil)))
	for i, n := range nodes {
		args[i] = e.operand(n)
	}
	if piped != nil {
		args[len(nodes)] = piped
	}
	return args
}

func (e *interp) operand(n parse.Node) *sym.Value {
	var v *sym.Value
	switch n := n.(type) {
	case *parse.StringNode:
		if v = e.texts[n]; v == nil {
			v = e.Constant(n.Text)
			e.texts[n] = v
			if strings.Contains(n.Text, "{{") {
				e.Braced = append(e.Braced, Use{e.place(n), v})
			}
		}
		return v
	case *parse.BoolNode:
		return e.Boolean(cond.Of(n.True))
	case *parse.NumberNode:
		if n.IsInt && (!strings.ContainsAny(n.Text, ".eEpP") || strings.ContainsAny(n.Text, "xX'")) {
			return e.Constant(int(n.Int64))
		}
		return e.Constant(n.Float64)
	case *parse.PipeNode:
		return e.pipeline(n)
	case *parse.IdentifierNode:
		call := e.newCall(n.Ident, n, nil)
		return e.finish(call, e.apply(call))
	case *parse.DotNode:
		v = e.Narrow(e.dot, e.when)
	case *parse.FieldNode:
		v = e.fields(n, e.dot, n.Ident)
	case *parse.VariableNode:
		v = e.fields(n, e.Narrow(e.bound(n).value, e.when), n.Ident[1:])
	case *parse.ChainNode:
		v = e.fields(n, e.operand(n.Node), n.Field)
	default:
		return e.Null
	}
	e.observe(n, v)
	return v
}

// fields evaluates a field chain, and notes what it asks of the built-in objects.
func (e *interp) fields(n parse.Node, base *sym.Value, keys []string) *sym.Value {
	if at := slices.IndexFunc(keys, sym.IsRootKey); at >= 0 && keys[at] == "Capabilities" && !slices.Contains(keys[at:], "HelmVersion") {
		e.ClusterReads = append(e.ClusterReads, e.place(n))
	}
	if len(keys) > 0 && sym.IsRootKey(keys[0]) && base.Form == sym.Unknown && base.Kinds.May(values.Map|values.Object) && sym.IsData(base) {
		e.Reads = append(e.Reads, &Read{Place: e.place(n), Base: base, Key: keys[0], Result: e.Absence(base, keys[0]), Rest: keys[1:]})
		e.skip(n)
		return e.failedRead()
	}
	return e.chain(n, base, keys)
}

// logic evaluates and or or, each operand only on the paths that the earlier ones leave open.
func (e *interp) logic(call *Call, nodes []parse.Node, piped *sym.Value) *sym.Value {
	call.Args = e.Reserve(len(nodes) + int(cond.Of(piped != nil)))[:0]
	var from func(i int) *sym.Value
	from = func(i int) *sym.Value {
		v, n := piped, parse.Node(call.Pipe)
		if i < len(nodes) {
			v, n = e.operand(nodes[i]), nodes[i]
		}
		call.Args = append(call.Args, v)
		holds := e.asCondition(v, n)
		if len(call.Args) == cap(call.Args) {
			return v
		}
		goesOn, rest := holds^cond.Of(call.Func == "or"), v
		if !e.under(goesOn, func() { rest = from(i + 1) }) {
			for _, skipped := range nodes[min(i+1, len(nodes)):] {
				e.skip(skipped)
			}
		}
		return e.Choose(goesOn, rest, v)
	}
	if cap(call.Args) == 0 {
		return e.Opaque(values.Any)
	}
	result := from(0)
	for len(call.Args) < cap(call.Args) {
		call.Args = append(call.Args, e.Opaque(values.Any)) // never evaluated
	}
	return result
}
