package flow

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/chart/syntax"
)

// applyCounting is apply, but counts no value as read by a call that takes in all of them to no effect of any one.
func (e *interp) applyCounting(call *Call) *sym.Value {
	if slices.ContainsFunc(call.Args, e.HoldsAllValues) && (isBotched(call) || isDump(call)) {
		return e.SparingAllValues(call.Args, func() *sym.Value { return e.apply(call) })
	}
	return e.apply(call)
}

// isBotched reports whether a call has the wrong number of arguments, or one that is a function without its own.
func isBotched(call *Call) bool {
	fails := func(name string, args int) bool { f := funcs.Lookup(name); return f == nil || !f.Accepts(args) }
	return fails(call.Func, len(call.Args)) || slices.ContainsFunc(call.Node.(*parse.CommandNode).Args[1:], func(n parse.Node) bool {
		name, bare := n.(*parse.IdentifierNode)
		return bare && fails(name.Ident, 0)
	})
}

// isDump reports whether a call encodes its argument only for a checksum, or to print a whole root context.
func isDump(call *Call) bool {
	if !slices.Contains([]string{"toYaml", "toJson", "mustToJson", "toRawJson", "toPrettyJson", "toString"}, call.Func) {
		return false
	}
	later := call.Pipe.Cmds[1+slices.IndexFunc(call.Pipe.Cmds, func(c *parse.CommandNode) bool { return c == call.Node }):]
	if len(later) > 0 && strings.HasSuffix(syntax.FuncOf(later[0]), "sum") {
		return true
	}
	// A helper's output may be decoded again.
	isAction := call.Frame.Define == nil && len(call.Pipe.Decl) == 0 && call.Site().Ancestors()[1].Type() == parse.NodeAction
	return isAction && call.Args[0].IsRoot() && !slices.ContainsFunc(later, func(c *parse.CommandNode) bool {
		return !strings.HasSuffix(syntax.FuncOf(c), "indent")
	})
}
