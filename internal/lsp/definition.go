package lsp

import (
	"context"
	"strconv"
	"strings"
	"text/template/parse"

	"go.lsp.dev/protocol"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Definition goes from a template's name to its define, and from a value to where it is declared.
func (s *server) Definition(ctx context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	var places []source.Span
	if c, ok := s.cursorAt(ctx, params.TextDocumentPositionParams); ok {
		if define, _ := c.define(); define != nil {
			places = append(places, define.Template.Span(define.Header))
		} else {
			for _, node := range c.inspect().Values {
				places = append(places, declaration(node))
			}
		}
	}
	locations := protocol.LocationSlice{}
	for _, place := range places {
		if location, ok := s.locationOf(place); ok {
			locations = append(locations, location)
		}
	}
	return locations, nil
}

// declaration returns the place of a value or, for one that no file names, of the nearest key above it.
func declaration(node *values.Node) source.Span {
	for node.Place().File == nil && node.Parent != nil {
		node = node.Parent
	}
	return node.Place()
}

// cursor is a character inside an action.
type cursor struct {
	template *chart.Template
	// root and values are those of the release.
	root   *chart.Chart
	values *values.Tree
	offset int
}

func (s *server) cursorAt(ctx context.Context, at protocol.TextDocumentPositionParams) (cursor, bool) {
	s.check(ctx)
	path := at.TextDocument.URI.FsPath()
	t := s.templateAt(path)
	if t == nil {
		return cursor{}, false
	}
	facts, offset := s.factsFor(path), offsetOf(t.File, at.Position)
	_, inAction := t.Tree().ActionAt(offset)
	return cursor{t, facts.Chart, facts.Values, offset}, inAction
}

// inspect describes the expression under the cursor, or the one that ends just before it.
func (c cursor) inspect() flow.Inspection {
	file, offset := c.template.File, c.offset
	if strings.ContainsRune(" \t\n)|}", rune(file.Text[offset])) {
		offset--
	}
	return flow.Inspect(c.root, c.values, file.Span(offset, offset+1))
}

// define returns what the name under the cursor calls, and the place of that name.
func (c cursor) define() (*chart.Define, source.Span) {
	t := c.template
	var name string
	var place source.Span
	consider := func(text string, span source.Span) {
		if span.Start <= c.offset && c.offset < span.End {
			name, place = text, span
		}
	}
	t.Tree().Walk(func(n parse.Node) bool {
		switch n := n.(type) {
		case *parse.TemplateNode:
			quoted, _ := strconv.QuotedPrefix(t.File.Text[n.Pos:])
			consider(n.Name, t.File.Span(int(n.Pos), int(n.Pos)+len(quoted)))
		case *parse.CommandNode:
			if text := includedName(n); text != nil {
				consider(text.Text, t.Span(t.Tree().RangeOf(text)))
			}
		}
		return true
	})
	if place.File == nil {
		return nil, place
	}
	names := c.root.Namespace()
	if define := names.Lookup(name); define != nil {
		return define, place
	}
	// include (print $.Template.BasePath "/configmap.yaml") names a file of the same chart.
	return names.Lookup(t.Chart.FullName + "/templates" + strings.TrimPrefix(name, "%s")), place
}

// includedName returns the literal that names what an include calls, or nil.
func includedName(call *parse.CommandNode) *parse.StringNode {
	if function, ok := call.Args[0].(*parse.IdentifierNode); !ok || function.Ident != "include" || len(call.Args) < 2 {
		return nil
	}
	switch name := call.Args[1].(type) {
	case *parse.StringNode:
		return name
	case *parse.PipeNode:
		for _, arg := range name.Cmds[0].Args {
			if text, ok := arg.(*parse.StringNode); ok && strings.Contains(text.Text, "/") {
				return text
			}
		}
	}
	return nil
}
