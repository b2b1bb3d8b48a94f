package flow

import (
	"fmt"
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/syntax"
)

// The most known entries, and files, that a loop is run for one by one. One walk stands for the rest.
const (
	maxUnroll      = 64
	maxUnrollFiles = 1000
)

// loop is a range that the walk is in.
type loop struct {
	node  *parse.RangeNode
	outer *loop
	// open is set while one walk of the body stands for any number of iterations.
	open bool
	// over is the map or list that an open loop ranges over.
	over *sym.Value
	// broken is the condition that break was met. skipped adds continue, for this iteration.
	broken, skipped cond.Cond
}

func (l *loop) left() cond.Cond {
	if l == nil {
		return cond.False
	}
	return l.skipped
}

func (l *loop) unbounded() bool { return l != nil && (l.open || l.outer.unbounded()) }

// innermostOpen returns what the nearest open loop ranges over, or nil.
func (l *loop) innermostOpen() *sym.Value {
	for ; l != nil; l = l.outer {
		if l.open {
			return l.over
		}
	}
	return nil
}

// loopUse says what makes a body's second iteration differ from its first.
type loopUse struct{ testsIndex, testsAssigned bool }

func (e *interp) rangeAction(n *parse.RangeNode) *sym.Value {
	over := e.commands(n.Pipe).Current()
	call := e.newCall("range", n, n.Pipe)
	call.Args = e.Reserve(1)
	call.Args[0] = over
	e.finish(call, e.Empty)

	e.loop = &loop{node: n, outer: e.loop}
	body := e.iterate(over)
	e.loop = e.loop.outer
	e.skip(n.List)
	if n.ElseList == nil {
		return body
	}
	none, otherwise := e.Truth(over).Not(), e.Empty
	if !e.under(none, func() { otherwise = e.elseOfRange(n, over) }) {
		e.skip(n.ElseList)
	}
	return e.Choose(none, otherwise, body)
}

// elseOfRange walks the else of a loop, where its variables hold what it found empty.
func (e *interp) elseOfRange(n *parse.RangeNode, over *sym.Value) *sym.Value {
	declared := len(e.vars)
	for _, target := range n.Pipe.Decl {
		e.declare(target.Ident[0], over)
	}
	out := e.list(n.ElseList)
	e.vars = e.vars[:declared]
	return out
}

// iterate returns what the loop prints for a map or list.
func (e *interp) iterate(over *sym.Value) *sym.Value {
	switch over = over.Current(); {
	case over.Form == sym.Choice && over.Size() <= sym.MaxCases:
		return e.Concat([]*sym.Value{
			e.onlyIf(over.Cond, func() *sym.Value { return e.iterate(over.Args[0]) }),
			e.onlyIf(over.Cond.Not(), func() *sym.Value { return e.iterate(over.Args[1]) }),
		})
	case over.Form == sym.List && len(over.Entries) > maxUnroll:
		first, rest := e.Collect(sym.List, over.Entries[:maxUnroll]), e.Collect(sym.List, over.Entries[maxUnroll:])
		return e.Concat([]*sym.Value{e.iterateList(first), e.iterateRest(rest, maxUnroll)})
	case over.Form == sym.List:
		return e.iterateList(over)
	case over.Form == sym.Builtin && over.Name == sym.FilesName:
		return e.iterateMembers(filesIn(over), maxUnrollFiles)
	case over.Form == sym.Dict && len(e.Spreads(over)) == 0 && over.Size() <= sym.MaxWalk:
		return e.iterateMembers(e.Members(over), maxUnroll)
	}
	return e.iterateUnknown(over)
}

// iterateRest returns what the loop prints for the known entries after the first few, which are not followed one by one.
func (e *interp) iterateRest(rest *sym.Value, after int) *sym.Value {
	// The numbers of until have nothing to show that the first ones did not.
	if rest.Entries[0].Value.Kinds != values.Int {
		e.notify(fmt.Sprintf("%s has a range over more than %d entries: what the later ones hold was not checked", e.frame.Template.Name, after))
	}
	return e.iterateUnknown(rest)
}

func (e *interp) iterateUnknown(over *sym.Value) *sym.Value {
	return e.onlyIf(e.Truth(over), func() *sym.Value { return e.repeat(over, e.itemOf(over), e.Several(over)) })
}

// onlyIf returns what f prints on the paths where c holds.
func (e *interp) onlyIf(c cond.Cond, f func() *sym.Value) *sym.Value {
	out := e.Empty
	e.under(c, func() { out = f() })
	if out == e.Empty || e.Conds.Implies(e.when, c) {
		return out
	}
	return e.Choose(c, out, e.Empty)
}

func (e *interp) iterateMembers(members []sym.Member, most int) *sym.Value {
	var parts []*sym.Value
	var rest []sym.Entry
	for _, m := range members {
		if len(parts) == most {
			rest = append(rest, sym.Entry{Key: m.Key, Value: m.Value, When: m.When})
		} else {
			parts = append(parts, e.onlyIf(m.When, func() *sym.Value { return e.iteration(e.Constant(m.Key), m.Value) }))
		}
	}
	if rest != nil {
		parts = append(parts, e.iterateRest(e.Collect(sym.Dict, rest), most))
	}
	return e.Concat(parts)
}

func (e *interp) iterateList(list *sym.Value) *sym.Value {
	parts, counted := make([]*sym.Value, len(list.Entries)), true
	for i, entry := range list.Entries {
		parts[i] = e.onlyIf(entry.When, func() *sym.Value {
			switch {
			case entry.Spread:
				return e.iterate(entry.Value)
			case entry.Repeated:
				return e.repeat(list, entry.Value, cond.False)
			case counted:
				return e.iteration(e.Constant(i), entry.Value)
			}
			return e.iteration(e.Opaque(values.Int), entry.Value)
		})
		counted = counted && entry.When == cond.True && !entry.Spread && !entry.Repeated
	}
	return e.Concat(parts)
}

// itemOf returns the value that stands for every entry of a map or list.
func (e *interp) itemOf(over *sym.Value) *sym.Value {
	if over.Form == sym.Ref {
		e.Touch(over.Node.Item())
		return e.Ref(over.Node.Item())
	}
	e.Consume(over)
	if spreads := e.Spreads(over); over.Form == sym.Dict && len(spreads) > 0 && spreads[0].Value.Form == sym.Ref && !values.Truth(spreads[0].Value.Node.Default) {
		return e.OverCases(spreads, func(c sym.Case) *sym.Value {
			if c.Value.Form == sym.Ref && !values.Truth(c.Value.Node.Default) {
				return e.Choose(e.Truth(c.Value), e.Ref(c.Value.Node.Item()), e.perItem(sym.ItemName, values.Any, over))
			}
			return e.perItem(sym.ItemName, values.Any, over)
		})
	}
	kinds := values.Any
	switch over.Name {
	case "until", "untilStep":
		kinds = values.Int
	case "splitList", "split", "keys", "sortAlpha", "regexSplit", "regexFindAll", sym.LinesName:
		kinds = values.String
	}
	return e.perItem(sym.ItemName, kinds, over)
}

func (e *interp) perItem(name string, kinds values.Kind, over *sym.Value) *sym.Value {
	v := e.Result(name, kinds, over)
	v.Traits |= sym.PerItem
	v.Counted = true
	e.Distinguish(v)
	return v
}

// repeat walks a body for an unknown number of entries: once, or twice where the second time may differ.
func (e *interp) repeat(over, item *sym.Value, again cond.Cond) *sym.Value {
	l := e.loop
	wasOpen := l.open
	l.open, l.over = true, over
	defer func() { l.open = wasOpen }()

	kinds := values.String | values.Int
	if over.Kinds.Is(values.Map) {
		kinds = values.String
	} else if over.Kinds.Is(values.List) {
		kinds = values.Int
	}
	key := e.perItem(sym.KeyName, kinds, over)
	use := e.useOf(l.node)
	var first, later *sym.Value
	if byIndex := use.testsIndex && kinds == values.Int; byIndex || use.testsAssigned {
		firstKey := key
		if byIndex {
			firstKey = e.Constant(0)
			firstKey.Traits, key = sym.PerItem, e.Constant(1)
			key.Traits = sym.PerItem
		}
		first, later = e.iteration(firstKey, item), e.Empty
		e.under(again, func() { later = e.iteration(key, item) })
	} else {
		first = e.iteration(key, item)
		later = first
	}
	if first == e.Empty && later == e.Empty {
		return first
	}
	out := e.Repeated(first, later, e.site(l.node), again, l.broken)
	e.Loops[out] = over
	return out
}

// iteration walks the body once.
func (e *interp) iteration(key, item *sym.Value) *sym.Value {
	l, declared, dot := e.loop, len(e.vars), e.dot
	pipe := l.node.Pipe
	for i, target := range pipe.Decl {
		v := item
		if i == 0 && len(pipe.Decl) == 2 {
			v = key
		}
		if pipe.IsAssign {
			e.assign(pipe, target, v)
		} else {
			e.declare(target.Ident[0], v)
		}
		e.observe(target, v)
	}
	e.dot, l.skipped = item, cond.False
	out := e.onlyIf(l.broken.Not(), func() *sym.Value { return e.list(l.node.List) })
	e.vars, e.dot = e.vars[:declared], dot
	return out
}

func (e *interp) useOf(n *parse.RangeNode) loopUse {
	use, ok := e.loops[n]
	if ok {
		return use
	}
	var tested, assigned, declared []string
	syntax.Walk(n.List, func(n parse.Node) bool {
		switch n := n.(type) {
		case *parse.IfNode:
			tested = append(tested, variablesIn(n.Pipe.Cmds)...)
		case *parse.PipeNode:
			for _, target := range n.Decl {
				if n.IsAssign {
					assigned = append(assigned, target.Ident[0])
				} else {
					declared = append(declared, target.Ident[0])
				}
			}
			return false
		}
		return true
	})
	use.testsIndex = len(n.Pipe.Decl) == 2 && slices.Contains(tested, n.Pipe.Decl[0].Ident[0])
	use.testsAssigned = slices.ContainsFunc(assigned, func(name string) bool {
		return slices.Contains(tested, name) && !slices.Contains(declared, name)
	})
	e.loops[n] = use
	return use
}

func variablesIn(commands []*parse.CommandNode) []string {
	var names []string
	for _, command := range commands {
		syntax.Walk(command, func(n parse.Node) bool {
			if v, ok := n.(*parse.VariableNode); ok {
				names = append(names, v.Ident[0])
			}
			return true
		})
	}
	return names
}
