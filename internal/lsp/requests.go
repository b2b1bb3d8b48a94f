package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/chartlint/chartlint/internal/editor"
	"github.com/chartlint/chartlint/internal/workspace"
)

// viewOf returns an open file of a chart. Until that chart has had its first check, other messages go ahead of the request.
func (s *server) viewOf(ctx context.Context, id protocol.TextDocumentIdentifier) (workspace.View, bool) {
	view, ok := s.workspace.View(id.URI.FsPath())
	if ok = ok && id.URI.IsFile(); ok && !view.IsReady() {
		jsonrpc2.Async(ctx)
	}
	return view, ok
}

// ask puts a question about a position, unless it is in no chart.
func (s *server) ask(ctx context.Context, at protocol.TextDocumentPositionParams, question func(d *editor.Document, offset int)) {
	if view, ok := s.viewOf(ctx, at.TextDocument); ok {
		view.Ask(func(d *editor.Document) { question(d, offsetOf(view.File, at.Position)) })
	}
}

// plain marks a text as one in which nothing that a chart says can become a link or an image.
func plain(text string) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: text}
}

func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (hover *protocol.Hover, _ error) {
	s.ask(ctx, params.TextDocumentPositionParams, func(d *editor.Document, offset int) {
		if span, text := d.Hover(offset); text != "" {
			hover = &protocol.Hover{Contents: plain(text), Range: new(rangeOf(span))}
		}
	})
	return hover, nil
}

func (s *server) Definition(ctx context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	locations := protocol.LocationSlice{}
	s.ask(ctx, params.TextDocumentPositionParams, func(d *editor.Document, offset int) {
		locations = s.locationsOf(d.Definition(offset))
	})
	return locations, nil
}

func (s *server) References(ctx context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	locations := []protocol.Location{}
	s.ask(ctx, params.TextDocumentPositionParams, func(d *editor.Document, offset int) {
		locations = s.locationsOf(d.References(offset, params.Context.IncludeDeclaration))
	})
	return locations, nil
}

var itemKinds = [...]protocol.CompletionItemKind{
	editor.KeyKind: protocol.CompletionItemKindProperty, editor.FieldKind: protocol.CompletionItemKindField,
	editor.VariableKind: protocol.CompletionItemKindVariable, editor.FunctionKind: protocol.CompletionItemKindFunction,
	editor.KeywordKind: protocol.CompletionItemKindKeyword, editor.DefineKind: protocol.CompletionItemKindFunction,
	editor.FileKind: protocol.CompletionItemKindFile, editor.ConstantKind: protocol.CompletionItemKindEnumMember,
}

func (s *server) Completion(ctx context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	s.ask(ctx, params.TextDocumentPositionParams, func(d *editor.Document, offset int) {
		typed, items := d.Complete(offset)
		replaced := rangeOf(typed)
		for _, item := range items {
			entry := protocol.CompletionItem{
				Label: item.Label, Kind: itemKinds[item.Kind], TextEdit: &protocol.TextEdit{Range: replaced, NewText: item.Label + item.Suffix},
			}
			if item.Detail != "" {
				entry.Detail.Set(item.Detail)
			}
			if item.Documentation != "" {
				entry.Documentation = plain(item.Documentation)
			}
			list.Items = append(list.Items, entry)
		}
	})
	return list, nil
}

var symbolKinds = map[editor.Kind]protocol.SymbolKind{
	editor.KeyKind: protocol.SymbolKindProperty, editor.DefineKind: protocol.SymbolKindFunction, editor.ObjectKind: protocol.SymbolKindClass,
}

func (s *server) DocumentSymbol(ctx context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	var symbols []editor.Symbol
	if view, ok := s.viewOf(ctx, params.TextDocument); ok {
		view.Ask(func(d *editor.Document) { symbols = d.Symbols() })
	}
	if s.canNest {
		return nested(symbols), nil
	}
	return s.flattened(symbols, nil), nil
}

func nested(symbols []editor.Symbol) protocol.DocumentSymbolSlice {
	all := protocol.DocumentSymbolSlice{}
	for _, symbol := range symbols {
		all = append(all, protocol.DocumentSymbol{
			Name: symbol.Name, Detail: &symbol.Detail, Kind: symbolKinds[symbol.Kind],
			Range: rangeOf(symbol.Span), SelectionRange: rangeOf(symbol.NameSpan), Children: nested(symbol.Children),
		})
	}
	return all
}

func (s *server) flattened(symbols []editor.Symbol, container *string) protocol.SymbolInformationSlice {
	all := protocol.SymbolInformationSlice{}
	for _, symbol := range symbols {
		location, _ := s.locationOf(symbol.Span)
		all = append(all, protocol.SymbolInformation{
			BaseSymbolInformation: protocol.BaseSymbolInformation{Name: symbol.Name, Kind: symbolKinds[symbol.Kind], ContainerName: container},
			Location:              location,
		})
		all = append(all, s.flattened(symbol.Children, &symbol.Name)...)
	}
	return all
}
