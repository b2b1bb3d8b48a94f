package syntax

import "text/template/parse"

// Walk visits n and everything below it, parents first and in source order.
// It leaves out what is below a node for which visit returns false. A nil list
// or pipeline is not visited.
func Walk(n parse.Node, visit func(parse.Node) bool) {
	if isNil(n) || !visit(n) {
		return
	}
	switch n := n.(type) {
	case *parse.ListNode:
		walkAll(n.Nodes, visit)
	case *parse.ActionNode:
		Walk(n.Pipe, visit)
	case *parse.TemplateNode:
		Walk(n.Pipe, visit)
	case *parse.IfNode:
		walkBranch(&n.BranchNode, visit)
	case *parse.WithNode:
		walkBranch(&n.BranchNode, visit)
	case *parse.RangeNode:
		walkBranch(&n.BranchNode, visit)
	case *parse.PipeNode:
		walkAll(n.Decl, visit)
		walkAll(n.Cmds, visit)
	case *parse.CommandNode:
		walkAll(n.Args, visit)
	case *parse.ChainNode:
		Walk(n.Node, visit)
	}
}

// Walk visits the root, then the body of each define, as the function Walk does.
func (t *Tree) Walk(visit func(parse.Node) bool) {
	Walk(t.Root, visit)
	for _, d := range t.Defines {
		Walk(d.Body, visit)
	}
}

func walkBranch(n *parse.BranchNode, visit func(parse.Node) bool) {
	Walk(n.Pipe, visit)
	Walk(n.List, visit)
	Walk(n.ElseList, visit)
}

func walkAll[N parse.Node](nodes []N, visit func(parse.Node) bool) {
	for _, n := range nodes {
		Walk(n, visit)
	}
}

func isNil(n parse.Node) bool {
	switch n := n.(type) {
	case *parse.ListNode:
		return n == nil
	case *parse.PipeNode:
		return n == nil
	}
	return n == nil
}
