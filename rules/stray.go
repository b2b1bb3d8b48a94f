package rules

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

// stray is an undeclared key with the reads of it.
type stray struct {
	node, meant *values.Node
	reads       []*flow.Read
}

// strays returns the undeclared keys that the chart's own templates read.
func (p *Pass) strays() []*stray {
	var all []*stray
	byNode := map[*values.Node]*stray{}
	for _, read := range p.Flow.Reads {
		n := read.Result.Node
		if n == nil || n.Key != read.Key || len(n.Known) > 0 || n.Documented || n.Foreign || p.hasOwnRule(read) || !spellsKey(read) ||
			p.Flow.Made(n) || !p.owns(source.Span{File: read.Frame.Template.File}) {
			continue
		}
		if byNode[n] == nil {
			byNode[n] = &stray{node: n, meant: p.meantBy(n)}
			all = append(all, byNode[n])
		}
		byNode[n].reads = append(byNode[n].reads, read)
	}
	return all
}

// spellsKey tells a key that is written out from one that index is given in a variable, as when a loop tries several.
func spellsKey(read *flow.Read) bool {
	_, isIndex := read.Node.(*parse.CommandNode)
	return !isIndex || anyNode(read.Node, func(n parse.Node) bool {
		text, ok := n.(*parse.StringNode)
		return ok && text.Text == read.Key
	})
}

// isSecondName reports whether the chart takes the key on purpose, as an old or other name for the one that is near it.
func (s *stray) isSecondName() bool {
	return s.meant != nil && slices.ContainsFunc(s.reads, func(read *flow.Read) bool {
		tree, found := read.Frame.Template.Tree(), false
		tree.Walk(func(n parse.Node) bool {
			switch n := n.(type) {
			case *parse.ActionNode:
				found = found || holdsNode(n, read.Node) && s.isFallback(n.Pipe)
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
func (s *stray) isFallback(pipe *parse.PipeNode) bool {
	return s.readsMeant(pipe) && (s.meant.Key != s.node.Key || strings.Count(pipe.String(), "."+s.node.Key) > 1)
}

// isAlternative reports whether a block tests one of the keys and reads the other where that is
// not set, or tests the stray one only to say that it has been renamed.
func (s *stray) isAlternative(block *parse.BranchNode, read parse.Node) bool {
	if !holdsNode(block.Pipe, read) && (!asksFor(block.Pipe, s.node.Key) || !holdsNode(block.List, read)) {
		return s.meant.Key != s.node.Key && (s.readsMeant(block.Pipe) || asksFor(block.Pipe, s.meant.Key)) && holdsNode(block.ElseList, read)
	}
	return s.isFallback(block.Pipe) || s.readsMeant(block.ElseList) || anyNode(block.List, func(n parse.Node) bool {
		switch n := n.(type) {
		case *parse.IdentifierNode:
			return n.Ident == "fail"
		case *parse.TextNode:
			return strings.Contains(strings.ToLower(string(n.Text)), "deprecated")
		}
		return false
	})
}

// asksFor reports whether a pipeline tests for a key with hasKey.
func asksFor(pipe *parse.PipeNode, key string) bool {
	return anyNode(pipe, func(n parse.Node) bool {
		command, ok := n.(*parse.CommandNode)
		if !ok || flow.FuncOf(command) != "hasKey" {
			return false
		}
		text, ok := command.Args[len(command.Args)-1].(*parse.StringNode)
		return ok && text.Text == key
	})
}

func anyNode(root parse.Node, match func(parse.Node) bool) bool {
	found := false
	syntax.Walk(root, func(n parse.Node) bool {
		found = found || match(n)
		return !found
	})
	return found
}

func holdsNode(root, wanted parse.Node) bool {
	return anyNode(root, func(n parse.Node) bool { return n == wanted })
}

// readsMeant reports whether code names the key that may be meant, other than on its way to the stray one.
func (s *stray) readsMeant(root parse.Node) bool {
	return anyNode(root, func(n parse.Node) bool {
		keys := flow.Keys(n)
		return slices.Contains(keys, s.meant.Key) && (s.meant.Key == s.node.Key || !slices.Contains(keys, s.node.Key))
	})
}

// renameKey returns the fix that makes reads of a stray key read another, or nil if one of them cannot be rewritten.
func renameKey(meant *values.Node, reads []*flow.Read) *lint.Fix {
	fix := &lint.Fix{Description: "read " + flow.PathName(meant)}
	for _, read := range reads {
		edit, ok := renameEdit(read, meant)
		if !ok {
			return nil
		}
		if !slices.ContainsFunc(fix.Edits, func(e lint.Edit) bool { return e.Span == edit.Span }) {
			fix.Edits = append(fix.Edits, edit)
		}
	}
	return fix
}

func renameEdit(read *flow.Read, meant *values.Node) (lint.Edit, bool) {
	span := read.KeySpan()
	if _, isIndex := read.Node.(*parse.CommandNode); isIndex || span.File == nil || read.Result.Node == nil {
		return lint.Edit{}, false
	}
	shared := read.Result.Node.Parent
	for steps := read.Step; !meant.IsWithin(shared); steps, shared = steps-1, shared.Parent {
		if steps == 0 || !strings.HasSuffix(span.File.Text[:span.Start], "."+shared.Key) {
			return lint.Edit{}, false
		}
		span.Start -= len(shared.Key) + 1
	}
	path := "." + strings.Join(meant.Path()[len(shared.Path()):], ".")
	return lint.Replace(span, path), !strings.ContainsAny(path, "-/[ ")
}
