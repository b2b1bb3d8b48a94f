package chart

import (
	"slices"
	"sort"
	"text/template/parse"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// Site is a node of a template.
type Site struct {
	Template *Template
	Node     parse.Node
}

// Span returns the site's place. It is zero for text that tpl parsed and that has no file of its own.
func (s Site) Span() source.Span {
	if s.Template == nil || s.Template.File == nil {
		return source.Span{}
	}
	return s.Template.Span(s.Template.Tree().RangeOf(s.Node))
}

// Ancestors returns the nodes around the site, innermost first, up to the body of its file or define.
func (s Site) Ancestors() []parse.Node {
	tree := s.Template.Tree()
	path := pathUp(tree.Root, s.Node)
	for i := 0; path == nil && i < len(tree.Defines); i++ {
		path = pathUp(tree.Defines[i].Body, s.Node)
	}
	return path[min(1, len(path)):]
}

// pathUp returns the nodes from target up to top, or nil if target is not below top.
func pathUp(top, target parse.Node) (path []parse.Node) {
	if top == target {
		return []parse.Node{top}
	}
	if list, ok := top.(*parse.ListNode); ok {
		if after := sort.Search(len(list.Nodes), func(i int) bool { return list.Nodes[i].Position() > target.Position() }); after > 0 {
			path = pathUp(list.Nodes[after-1], target)
		}
	} else {
		syntax.Walk(top, func(child parse.Node) bool {
			if child != top && path == nil {
				path = pathUp(child, target)
			}
			return child == top
		})
	}
	if path == nil {
		return nil
	}
	return append(path, top)
}

// Called reports whether the expression at the site is given arguments, by a pipe or after it.
func (s Site) Called() bool {
	ancestors := s.Ancestors()
	if len(ancestors) < 2 {
		return false
	}
	command, ok := ancestors[0].(*parse.CommandNode)
	return ok && command.Args[0] == s.Node && (len(command.Args) > 1 || ancestors[1].(*parse.PipeNode).Cmds[0] != command)
}

// Tested reports whether the expression at the site is asked if it is empty, or is
// given a fallback: directly, or by way of the variable that takes it.
func (s Site) Tested() bool { return isTested(s.Node, s.Ancestors()) }

func isTested(n parse.Node, ancestors []parse.Node) bool {
	for _, parent := range ancestors {
		switch parent := parent.(type) {
		case *parse.IfNode, *parse.WithNode:
			return true
		case *parse.ChainNode:
		case *parse.CommandNode:
			name := syntax.FuncOf(parent)
			switch isFallback := name == "default" && len(parent.Args) > 1 && parent.Args[1] == n; {
			case isFallback, len(parent.Args) == 1:
			case !keepsEmpty(name):
				return testsEmpty(name)
			}
		case *parse.PipeNode:
			for _, later := range parent.Cmds[1+slices.IndexFunc(parent.Cmds, func(c *parse.CommandNode) bool { return c == n }):] {
				if name := syntax.FuncOf(later); !keepsEmpty(name) {
					return testsEmpty(name)
				}
			}
			if len(parent.Decl) > 0 && isVariableTested(parent.Decl[0], ancestors[len(ancestors)-1]) {
				return true
			}
		case *parse.RangeNode:
			return parent.ElseList != nil
		default:
			return false
		}
		n = parent
	}
	return false
}

// isVariableTested reports whether a later use of the variable in a body is a test.
func isVariableTested(declared *parse.VariableNode, body parse.Node) (tested bool) {
	syntax.Walk(body, func(n parse.Node) bool {
		if use, ok := n.(*parse.VariableNode); ok && use.Pos > declared.Pos && slices.Equal(use.Ident, declared.Ident) {
			path := pathUp(body, use)
			// Stopping at the action keeps one variable from leading to the next.
			end := slices.IndexFunc(path, func(n parse.Node) bool { _, ok := n.(*parse.ListNode); return ok })
			tested = tested || end > 0 && isTested(use, path[1:end])
		}
		return !tested
	})
	return tested
}

// Discarded reports whether the expression at the site only gives a value to a variable that is never named again.
func (s Site) Discarded() bool {
	ancestors := s.Ancestors()
	if len(ancestors) < 2 || ancestors[1].Type() != parse.NodeAction {
		return false
	}
	pipe := ancestors[1].(*parse.ActionNode).Pipe
	discarded := len(pipe.Decl) == 1 && !pipe.IsAssign
	syntax.Walk(ancestors[2], func(n parse.Node) bool {
		if use, ok := n.(*parse.VariableNode); ok && discarded && use != pipe.Decl[0] {
			discarded = use.Ident[0] != pipe.Decl[0].Ident[0]
		}
		return discarded
	})
	return discarded
}

func testsEmpty(name string) bool {
	switch name {
	case "and", "or", "not", "empty", "default", "coalesce", "required", "eq", "ne", "gt", "lt", "kindIs", "typeIs":
		return true
	}
	return false
}

func keepsEmpty(name string) bool {
	switch name {
	case "trim", "len", "toString", "fromYaml", "fromYamlArray", "fromJson", "fromJsonArray", "tpl":
		return true
	}
	return false
}
