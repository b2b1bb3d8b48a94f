package usage

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// Undeclared is an undeclared key with the reads of it.
type Undeclared struct {
	Node, Meant *values.Node
	Reads       []*flow.Read
}

// UndeclaredReads returns the undeclared keys that the chart's own templates read.
func (u *Facts) UndeclaredReads() []*Undeclared {
	var all []*Undeclared
	byNode := map[*values.Node]*Undeclared{}
	for _, read := range u.flow.Reads {
		n := read.Result.Node
		if n == nil || n.Key != read.Key || len(n.Known) > 0 || n.Documented || n.Foreign || u.scope.IsAboutContext(read) || !spellsKey(read) ||
			u.Made(n) || !u.chart.Owns(source.Span{File: read.Frame.Template.File}) {
			continue
		}
		if byNode[n] == nil {
			byNode[n] = &Undeclared{Node: n, Meant: u.MeantBy(n)}
			all = append(all, byNode[n])
		}
		byNode[n].Reads = append(byNode[n].Reads, read)
	}
	return all
}

// spellsKey tells a key that is written out from one that index is given in a variable, as when a loop tries several.
func spellsKey(read *flow.Read) bool {
	_, isIndex := read.Node.(*parse.CommandNode)
	return !isIndex || syntax.Any(read.Node, func(n parse.Node) bool {
		text, ok := n.(*parse.StringNode)
		return ok && text.Text == read.Key
	})
}

// IsSecondName reports whether the chart takes the key on purpose, as an old or other name for the one that is near it.
func (s *Undeclared) IsSecondName() bool {
	return s.Meant != nil && slices.ContainsFunc(s.Reads, func(read *flow.Read) bool {
		tree, found := read.Frame.Template.Tree(), false
		tree.Walk(func(n parse.Node) bool {
			switch n := n.(type) {
			case *parse.ActionNode:
				found = found || syntax.Holds(n, read.Node) && s.isFallback(n.Pipe)
			case *parse.IfNode:
				found = found || s.isAlternative(&n.BranchNode, read.Node)
			case *parse.WithNode:
				found = found || s.isAlternative(&n.BranchNode, read.Node)
			}
			return !found
		})
		return found
	})
}

// isFallback reports whether a pipeline picks between the two keys.
func (s *Undeclared) isFallback(pipe *parse.PipeNode) bool {
	return s.readsMeant(pipe) && (s.Meant.Key != s.Node.Key || strings.Count(pipe.String(), "."+s.Node.Key) > 1)
}

// isAlternative reports whether a block tests one of the keys and reads the other where that is
// not set, or tests the stray one only to say that it has been renamed.
func (s *Undeclared) isAlternative(block *parse.BranchNode, read parse.Node) bool {
	if !syntax.Holds(block.Pipe, read) && (!asksFor(block.Pipe, s.Node.Key) || !syntax.Holds(block.List, read)) {
		return s.Meant.Key != s.Node.Key && (s.readsMeant(block.Pipe) || asksFor(block.Pipe, s.Meant.Key)) && syntax.Holds(block.ElseList, read)
	}
	return s.isFallback(block.Pipe) || s.readsMeant(block.ElseList) || syntax.Any(block.List, func(n parse.Node) bool {
		switch n := n.(type) {
		case *parse.IdentifierNode:
			return n.Ident == "fail"
		case *parse.TextNode:
			return naming.Says(string(n.Text), naming.Deprecation)
		}
		return false
	})
}

// asksFor reports whether a pipeline tests for a key with hasKey.
func asksFor(pipe *parse.PipeNode, key string) bool {
	return syntax.Any(pipe, func(n parse.Node) bool {
		command, ok := n.(*parse.CommandNode)
		if !ok || syntax.FuncOf(command) != "hasKey" {
			return false
		}
		text, ok := command.Args[len(command.Args)-1].(*parse.StringNode)
		return ok && text.Text == key
	})
}

// readsMeant reports whether code names the key that may be meant, other than on its way to the stray one.
func (s *Undeclared) readsMeant(root parse.Node) bool {
	return syntax.Any(root, func(n parse.Node) bool {
		keys := syntax.Keys(n)
		return slices.Contains(keys, s.Meant.Key) && (s.Meant.Key == s.Node.Key || !slices.Contains(keys, s.Node.Key))
	})
}
