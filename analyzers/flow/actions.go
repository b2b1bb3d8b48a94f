package flow

import (
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
)

type variable struct {
	name  string
	value *sym.Value
	// declared is the guard under which the variable was declared.
	declared *cond.Guard
}

func (e *interp) site(n parse.Node) chart.Site {
	return chart.Site{Template: e.frame.Template, Node: n}
}

func (e *interp) place(n parse.Node) Place { return Place{e.frame, n, e.when} }

// list evaluates a body and returns what it prints.
func (e *interp) list(body *parse.ListNode) *sym.Value {
	if body == nil {
		return e.Empty
	}
	e.Enter(body)
	declared := len(e.vars)
	out := e.nodes(body.Nodes)
	e.vars = e.vars[:declared]
	return out
}

func (e *interp) nodes(nodes []parse.Node) *sym.Value {
	var few [16]*sym.Value
	parts := few[:0]
	for i, n := range nodes {
		if e.steps++; e.steps > maxSteps {
			return e.Opaque(values.String)
		}
		before := e.loop.left()
		e.At = e.site(n)
		if part := e.action(n); part != e.Empty {
			parts = append(parts, part)
		}
		if left := e.loop.left(); left != before {
			rest := e.Empty
			e.under(left.Not(), func() { rest = e.nodes(nodes[i+1:]) })
			parts = append(parts, e.Choose(left, e.Empty, rest))
			break
		}
	}
	return e.Concat(parts)
}

// action evaluates one node of a body and returns what it prints.
func (e *interp) action(n parse.Node) *sym.Value {
	switch n := n.(type) {
	case *parse.TextNode:
		return e.Literal(e.site(n), e.frame.Template.Tree().Text[n.Pos:int(n.Pos)+len(n.Text)])
	case *parse.ActionNode:
		if v := e.pipeline(n.Pipe); len(n.Pipe.Decl) == 0 {
			return e.print(n, v)
		}
	case *parse.IfNode:
		return e.branch(n, &n.BranchNode, false)
	case *parse.WithNode:
		return e.branch(n, &n.BranchNode, true)
	case *parse.RangeNode:
		return e.rangeAction(n)
	case *parse.TemplateNode:
		return e.print(n, e.templateAction(n))
	case *parse.BreakNode:
		e.loop.broken = e.Conds.Or(e.loop.broken, e.when)
		e.loop.skipped = e.Conds.Or(e.loop.skipped, e.when)
	case *parse.ContinueNode:
		e.loop.skipped = e.Conds.Or(e.loop.skipped, e.when)
	}
	return e.Empty
}

func (e *interp) print(n parse.Node, v *sym.Value) *sym.Value {
	if v == e.Empty {
		return v
	}
	out := e.Wrap(sym.Print, e.read(v))
	out.Site, out.Counted = e.site(n), true
	return out
}

func (e *interp) branch(n parse.Node, b *parse.BranchNode, movesDot bool) *sym.Value {
	declared, dot := len(e.vars), e.dot
	tested := e.pipeline(b.Pipe)
	holds := e.asCondition(tested, b.Pipe)
	path := e.testedPath(tested, b.Pipe)
	yes, no := e.Empty, e.Empty
	ranYes := e.under(holds, func() {
		if movesDot {
			e.dot = e.Narrow(tested, e.when)
		}
		yes = e.list(b.List)
		if path != nil {
			e.Branches = append(e.Branches, Branch{e.place(n), path, yes})
		}
	})
	e.dot = dot
	ranNo := !e.Conds.Implies(e.when, holds)
	if b.ElseList != nil {
		e.under(holds.Not(), func() { no = e.list(b.ElseList) })
	}
	e.vars = e.vars[:declared]
	switch {
	case !ranYes:
		e.skip(b.List)
		return no
	case !ranNo:
		e.skip(b.ElseList)
		return yes
	}
	return e.Choose(holds, yes, no)
}

// testedPath returns the path that the pipeline just evaluated tests, as it stands or with not and empty, or nil.
func (e *interp) testedPath(tested *sym.Value, pipe *parse.PipeNode) *sym.Value {
	if tested.Form == sym.Ref {
		return tested
	}
	if tested.Form != sym.Test || syntax.FuncOf(pipe.Cmds[len(pipe.Cmds)-1]) != "not" {
		return nil
	}
	if calls := e.Calls["empty"]; len(calls) > 0 {
		if last := calls[len(calls)-1]; len(last.Args) == 1 && last.Args[0].Form == sym.Ref && last.Result.Cond == tested.Cond.Not() {
			return last.Args[0]
		}
	}
	return nil
}

// asCondition returns the truth of a value that n uses as a condition.
func (e *interp) asCondition(v *sym.Value, n parse.Node) cond.Cond {
	if (v.Kinds.Is(values.String) || v.Form == sym.Choice && sym.IsWordFalse(v.Args[1])) && !isLogic(n) {
		e.Tests = append(e.Tests, Use{e.place(n), v})
	}
	return e.Truth(v)
}

// isLogic reports whether the node is a call of and or or, whose operands are the conditions.
func isLogic(n parse.Node) bool {
	pipe, ok := n.(*parse.PipeNode)
	if !ok {
		return false
	}
	switch head := pipe.Cmds[len(pipe.Cmds)-1].Args[0].(type) {
	case *parse.IdentifierNode:
		return head.Ident == "and" || head.Ident == "or"
	case *parse.PipeNode:
		return isLogic(head)
	}
	return false
}

func (e *interp) declare(name string, v *sym.Value) {
	e.vars = append(e.vars, variable{name, v, e.guard})
}

// variable returns the innermost variable of a name, or nil.
func (e *interp) variable(name string) *variable {
	for i := len(e.vars) - 1; i >= 0; i-- {
		if e.vars[i].name == name {
			return &e.vars[i]
		}
	}
	return nil
}

// bound returns the variable that a node names. One that the parser accepts may still be
// undeclared when it runs. That is noted once, and the walk goes on with an unknown value.
func (e *interp) bound(n *parse.VariableNode) *variable {
	if found := e.variable(n.Ident[0]); found != nil {
		return found
	}
	e.Unbound = append(e.Unbound, e.place(n))
	e.declare(n.Ident[0], e.failedRead())
	return &e.vars[len(e.vars)-1]
}

// assign gives a variable a value on the current path. Elsewhere it keeps the old one.
func (e *interp) assign(pipe *parse.PipeNode, n *parse.VariableNode, v *sym.Value) {
	target, name := e.bound(n), n.Ident[0]
	if e.loop.unbounded() && !v.Kinds.Is(values.Collection) && slices.Contains(variablesIn(pipe.Cmds), name) {
		// A sum or a growing string has no one value after a loop of unknown length.
		v = e.Opaque(v.Kinds, e.snapshot(v))
		e.Consume(v)
	}
	v = e.Choose(e.since(target.declared), v, target.value)
	if v.Size() > e.Room() && v.Form == sym.Choice {
		e.Consume(v)
		varies := v.Traits & sym.PerItem
		v = e.Opaque(v.Kinds)
		v.Traits |= varies
	}
	target.value = v
}
