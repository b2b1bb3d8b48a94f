package scope

import (
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/chart/syntax"
)

// Shadow is a declaration in a block that nothing reads, while the variable that it hides is read afterwards.
type Shadow struct {
	// Pipes are the declarations of the name in that block, in order. The last is the unread one.
	Pipes  []*parse.PipeNode
	Hidden *parse.VariableNode
}

// binding is one declared variable.
type binding struct {
	pipe     *parse.PipeNode
	target   *parse.VariableNode
	block    *parse.ListNode
	lastRead parse.Pos
	// loops is the number of loops around the declaration.
	loops int
}

type hiding struct {
	Shadow
	inner, outer *binding
	// from is where the reads begin that would see the new value, had it been assigned.
	from parse.Pos
}

// scopes resolves the variables of one body.
type scopes struct {
	visible []*binding
	loops   []parse.Pos
	hidings []hiding
}

// Shadows returns the declarations of a file that were likely meant as assignments.
func Shadows(tree *syntax.Tree) []Shadow {
	var s scopes
	s.block(tree.Root)
	for _, define := range tree.Defines {
		s.block(define.Body)
	}
	var shadows []Shadow
	for _, h := range s.hidings {
		if h.inner.lastRead == 0 && h.outer.lastRead > h.from {
			shadows = append(shadows, h.Shadow)
		}
	}
	return shadows
}

func (s *scopes) block(list *parse.ListNode) {
	if list == nil {
		return
	}
	declared := len(s.visible)
	for _, n := range list.Nodes {
		switch n := n.(type) {
		case *parse.ActionNode:
			s.pipe(n.Pipe, list)
		case *parse.TemplateNode:
			s.pipe(n.Pipe, list)
		case *parse.IfNode:
			s.branch(&n.BranchNode)
		case *parse.WithNode:
			s.branch(&n.BranchNode)
		case *parse.RangeNode:
			s.branch(&n.BranchNode)
		}
	}
	s.visible = s.visible[:declared]
}

func (s *scopes) branch(b *parse.BranchNode) {
	declared, loops := len(s.visible), len(s.loops)
	s.pipe(b.Pipe, nil)
	if b.NodeType == parse.NodeRange {
		s.loops = append(s.loops, b.List.Pos)
	}
	for _, own := range s.visible[declared:] {
		own.loops = len(s.loops)
	}
	s.block(b.List)
	s.loops = s.loops[:loops]
	s.block(b.ElseList)
	s.visible = s.visible[:declared]
}

// pipe resolves a pipeline's reads and then declares its variables. block is nil for the head of a block.
func (s *scopes) pipe(pipe *parse.PipeNode, block *parse.ListNode) {
	if pipe == nil {
		return
	}
	if len(s.visible) > 0 {
		for _, command := range pipe.Cmds {
			syntax.Walk(command, s.read)
		}
	}
	if pipe.IsAssign {
		return
	}
	for _, target := range pipe.Decl {
		inner := &binding{pipe: pipe, target: target, block: block, loops: len(s.loops)}
		if block != nil {
			s.noteHiding(inner)
		}
		s.visible = append(s.visible, inner)
	}
}

func (s *scopes) read(n parse.Node) bool {
	if v, ok := n.(*parse.VariableNode); ok {
		for _, b := range slices.Backward(s.visible) {
			if b.target.Ident[0] == v.Ident[0] {
				b.lastRead = v.Pos
				break
			}
		}
	}
	return true
}

func (s *scopes) noteHiding(inner *binding) {
	pipes := []*parse.PipeNode{inner.pipe}
	for _, outer := range slices.Backward(s.visible) {
		switch {
		case outer.target.Ident[0] != inner.target.Ident[0]:
		case outer.block == inner.block:
			pipes = slices.Insert(pipes, 0, outer.pipe)
		default:
			from := inner.block.Nodes[len(inner.block.Nodes)-1].Position()
			if len(s.loops) > outer.loops {
				from = s.loops[outer.loops] // the next iteration starts over
			}
			s.hidings = append(s.hidings, hiding{Shadow{pipes, outer.target}, inner, outer, from})
			return
		}
	}
}
