package flow

import (
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

type variable struct {
	name  string
	value *Value
	// declared is the guard under which the variable was declared.
	declared *guard
}

func (e *interp) site(n parse.Node) Site   { return Site{e.frame.Template, n} }
func (e *interp) place(n parse.Node) Place { return Place{e.frame, n, e.when} }

// list evaluates a body and returns what it prints.
func (e *interp) list(body *parse.ListNode) *Value {
	if body == nil {
		return e.empty
	}
	e.walked[body] = true
	declared := len(e.vars)
	out := e.nodes(body.Nodes)
	e.vars = e.vars[:declared]
	return out
}

func (e *interp) nodes(nodes []parse.Node) *Value {
	var few [16]*Value
	parts := few[:0]
	for i, n := range nodes {
		if e.steps++; e.steps > maxSteps {
			return e.opaque(values.String)
		}
		before := e.loop.left()
		if part := e.action(n); part != e.empty {
			parts = append(parts, part)
		}
		if left := e.loop.left(); left != before {
			rest := e.empty
			e.under(left.Not(), func() { rest = e.nodes(nodes[i+1:]) })
			parts = append(parts, e.choose(left, e.empty, rest))
			break
		}
	}
	return e.concat(parts)
}

// action evaluates one node of a body and returns what it prints.
func (e *interp) action(n parse.Node) *Value {
	switch n := n.(type) {
	case *parse.TextNode:
		return e.literal(e.site(n), e.frame.Template.Tree().Text[n.Pos:int(n.Pos)+len(n.Text)])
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
	return e.empty
}

func (e *interp) print(n parse.Node, v *Value) *Value {
	if v == e.empty {
		return v
	}
	v = e.snapshot(v)
	e.consume(v)
	out := e.wrap(Print, v)
	out.Site, out.consumed = e.site(n), true
	return out
}

func (e *interp) branch(n parse.Node, b *parse.BranchNode, movesDot bool) *Value {
	declared, dot := len(e.vars), e.dot
	tested := e.pipeline(b.Pipe)
	holds := e.asCondition(tested, b.Pipe)
	path := e.testedPath(tested, b.Pipe)
	yes, no := e.empty, e.empty
	ranYes := e.under(holds, func() {
		if movesDot {
			e.dot = e.narrow(tested, e.when)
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
	return e.choose(holds, yes, no)
}

// testedPath returns the path that the pipeline just evaluated tests, as it stands or with not and empty, or nil.
func (e *interp) testedPath(tested *Value, pipe *parse.PipeNode) *Value {
	if tested.Form == Ref {
		return tested
	}
	if tested.Form != Test || FuncOf(pipe.Cmds[len(pipe.Cmds)-1]) != "not" {
		return nil
	}
	if calls := e.Calls["empty"]; len(calls) > 0 {
		if last := calls[len(calls)-1]; len(last.Args) == 1 && last.Args[0].Form == Ref && last.Result.Cond == tested.Cond.Not() {
			return last.Args[0]
		}
	}
	return nil
}

// asCondition returns the truth of a value that n uses as a condition.
func (e *interp) asCondition(v *Value, n parse.Node) cond.Cond {
	if (v.Kinds.Is(values.String) || v.Form == Choice && isWordFalse(v.Args[1])) && !isLogic(n) {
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

func (e *interp) declare(name string, v *Value) {
	e.vars = append(e.vars, variable{name, v, e.guard})
}

func (e *interp) variable(name string) *variable {
	for i := len(e.vars) - 1; i > 0; i-- {
		if e.vars[i].name == name {
			return &e.vars[i]
		}
	}
	return &e.vars[0]
}

// assign gives a variable a value on the current path. Elsewhere it keeps the old one.
func (e *interp) assign(pipe *parse.PipeNode, name string, v *Value) {
	target := e.variable(name)
	if e.loop.unbounded() && !v.Kinds.Is(values.Collection) && slices.Contains(variablesIn(pipe.Cmds), name) {
		// A sum or a growing string has no one value after a loop of unknown length.
		v = e.opaque(v.Kinds, e.snapshot(v))
		e.consume(v)
	}
	v = e.choose(e.since(target.declared), v, target.value)
	if v.size > e.room() && v.Form == Choice {
		e.consume(v)
		v = e.opaque(v.Kinds)
	}
	target.value = v
}
