package flow

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// Call is one use of a function. Its Node is the command, or the action for template and range.
type Call struct {
	Place
	Func string
	// Args ends with the piped value, if there is one.
	Args   []*sym.Value
	Result *sym.Value
	// Pipe is the pipeline that the call is a command of. It is nil for a bare
	// function name that stands as an argument.
	Pipe *parse.PipeNode
	// Callee is the frame that include, template or tpl enters.
	Callee *Frame
	// Undefined is the name that include or template asks for in vain.
	Undefined string
	// Unloaded is the define of that name, where the cause is that its chart is switched off.
	Unloaded *chart.Define
	// Unresolved is the name that they ask for where something that could not be read may define it.
	Unresolved string
	// Refused is the known text that tpl is given, if it does not parse.
	Refused *syntax.Tree
	// Endless is set when the callee is already running, and nothing can stop it from being called again.
	Endless bool
}

// IsMethod reports whether a Call's Func names a method of a built-in object.
func IsMethod(name string) bool { return strings.HasPrefix(name, ".") }

// ArgNode returns the node that gives argument i. For a piped value that is the command before.
func (c *Call) ArgNode(i int) parse.Node {
	command, ok := c.Node.(*parse.CommandNode)
	switch {
	case !ok && c.Pipe != nil:
		return c.Pipe
	case !ok:
		return c.Node
	case i+1 < len(command.Args):
		return command.Args[i+1]
	}
	for at, each := range c.Pipe.Cmds {
		if each == command && at > 0 {
			return c.Pipe.Cmds[at-1]
		}
	}
	return command
}

// ArgSpan returns the text that gives argument i. For a piped value that is all before the pipe.
func (c *Call) ArgSpan(i int) source.Span {
	span := c.Frame.SpanOf(c.ArgNode(i))
	if span.File != nil && i == len(c.Args)-1 && c.Piped() {
		span.Start = c.Frame.SpanOf(c.Pipe.Cmds[0]).Start
	}
	return span
}

// Context returns the argument that include, template or tpl hands on.
func (c *Call) Context() *sym.Value { return c.Args[len(c.Args)-1] }

// Piped reports whether the last argument came through a pipe.
func (c *Call) Piped() bool {
	command, ok := c.Node.(*parse.CommandNode)
	return ok && len(c.Args) == len(command.Args)
}

// IsPrinted reports whether the call's result is what its action prints, quoted or not.
func (c *Call) IsPrinted() bool {
	for _, n := range c.Site().Ancestors() {
		switch n := n.(type) {
		case *parse.PipeNode:
			if len(n.Decl) > 0 || slices.ContainsFunc(n.Cmds, func(later *parse.CommandNode) bool {
				return later != c.Node && later.Pos > c.Node.Position() && !onlyPrints(later)
			}) {
				return false
			}
		case *parse.CommandNode:
			if !onlyPrints(n) {
				return false
			}
		default:
			return n.Type() == parse.NodeAction
		}
	}
	return false
}

func onlyPrints(command *parse.CommandNode) bool {
	return slices.Contains([]string{"", "quote", "squote", "toString", "toYaml", "toJson"}, syntax.FuncOf(command))
}

// RefusesNil reports whether a call fails when its argument i is nil.
func (c *Call) RefusesNil(f *funcs.Func, i int) bool {
	param := f.ParamOf(i, len(c.Args))
	return !param.Kinds.May(values.Nil) && (!param.PipedNil || len(syntax.Keys(c.ArgNode(i))) > 0)
}

// Passes reports whether the argument of a call holds a value, other than by way of the root.
func (c *Call) Passes(v *sym.Value) bool {
	if v == nil {
		return false
	}
	if from, _, ok := v.Missing(); ok {
		v = from
	}
	return c.Args[len(c.Args)-1].Contains(0, func(part *sym.Value) bool {
		return part.Same(v) && !part.IsRoot() ||
			part.Form == sym.Ref && v.Form == sym.Ref && part.Node.Parent != nil && v.Node.IsWithin(part.Node)
	})
}

// TypeTests returns the calls that ask for the type of a value.
func (f *Facts) TypeTests() []*Call {
	return slices.Concat(f.Calls["kindIs"], f.Calls["kindOf"], f.Calls["typeIs"], f.Calls["typeIsLike"], f.Calls["typeOf"])
}

// TellsApart returns, for a call that tests the type of its last argument, the kinds that it tells from
// the others. Where the type's name is not known here, as for kindOf, that is every kind.
func (f *Facts) TellsApart(call *Call) (kinds values.Kind, isTest bool) {
	switch call.Func {
	case "kindOf", "typeOf":
		return values.Any, len(call.Args) == 1
	case "kindIs", "typeIs", "typeIsLike":
		if len(call.Args) != 2 {
			return 0, false
		}
		if name, _ := f.FixedText(call.Args[0]); kindsNamed(name) != 0 {
			return kindsNamed(name), true
		}
		return values.Any, true
	}
	return 0, false
}
