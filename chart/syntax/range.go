package syntax

import (
	"sort"
	"strconv"
	"text/template/parse"
)

// ActionAt returns the action that holds the byte at offset.
func (t *Tree) ActionAt(offset int) (Action, bool) {
	i := sort.Search(len(t.Actions), func(i int) bool { return t.Actions[i].End > offset })
	if i == len(t.Actions) || t.Actions[i].Start > offset {
		return Action{}, false
	}
	return t.Actions[i], true
}

// RangeOf returns the exact place of a node of this tree. A pipeline in
// parentheses includes them. A statement gives its action with the delimiters,
// a block its opening action, and a list the empty range at its start.
func (t *Tree) RangeOf(n parse.Node) Range {
	at := int(n.Position())
	sized := func(length int) Range { return Range{at, at + length} }
	switch n := n.(type) {
	case *parse.FieldNode:
		if len(n.Ident) > 1 { // the parser points at the second name
			at -= dottedLength(n.Ident[:1])
		}
		return sized(dottedLength(n.Ident))
	case *parse.VariableNode:
		if len(n.Ident) > 1 {
			at -= len(n.Ident[0])
		}
		return sized(dottedLength(n.Ident) - len("."))
	case *parse.ChainNode:
		return Range{t.RangeOf(n.Node).Start, at + dottedLength(n.Field)}
	case *parse.CommandNode:
		return Range{at, t.RangeOf(n.Args[len(n.Args)-1]).End}
	case *parse.PipeNode:
		return t.pipeRange(n)
	case *parse.IdentifierNode:
		return sized(len(n.Ident))
	case *parse.StringNode:
		return sized(len(n.Quoted))
	case *parse.NumberNode:
		return sized(len(n.Text))
	case *parse.BoolNode:
		return sized(len(strconv.FormatBool(n.True)))
	case *parse.DotNode:
		return sized(len("."))
	case *parse.NilNode:
		return sized(len("nil"))
	case *parse.TextNode:
		return sized(len(n.Text))
	case *parse.ListNode:
		return sized(0)
	}
	action, _ := t.ActionAt(at)
	return action.Range
}

func (t *Tree) pipeRange(n *parse.PipeNode) Range {
	r := Range{int(n.Pos), t.RangeOf(n.Cmds[len(n.Cmds)-1]).End}
	open := r.Start - 1
	for isSpace(t.Text[open]) {
		open--
	}
	if t.Text[open] != '(' {
		return r
	}
	for t.Text[r.End] != ')' { // only spaces and a trailing | can come between
		r.End++
	}
	return Range{open, r.End + 1}
}

// dottedLength returns the length of the names when each is written after a dot.
func dottedLength(names []string) int {
	length := len(names)
	for _, name := range names {
		length += len(name)
	}
	return length
}
