package flow

import (
	"maps"
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/syntax"
)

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

func onlyPrints(command *parse.CommandNode) bool {
	return slices.Contains([]string{"", "quote", "squote", "toString", "toYaml", "toJson"}, syntax.FuncOf(command))
}

// Funcs returns the names under which Calls has any calls, sorted.
func (f *Facts) Funcs() []string { return slices.Sorted(maps.Keys(f.Calls)) }
