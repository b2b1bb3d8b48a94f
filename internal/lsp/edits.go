package lsp

import (
	"cmp"
	"context"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/editor"
	"github.com/chartlint/chartlint/rules/lint"
)

func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	actions := []protocol.CommandOrCodeAction{}
	view, ok := s.viewOf(ctx, params.TextDocument)
	if only := params.Context.Only; !ok || len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	for _, action := range view.Actions(view.File.Span(offsetOf(view.File, params.Range.Start), offsetOf(view.File, params.Range.End))) {
		actions = append(actions, &protocol.CodeAction{
			Title:       action.Title,
			Kind:        new(protocol.CodeActionKindQuickFix),
			Diagnostics: []protocol.Diagnostic{s.diagnosticOf(action.Finding)},
			IsPreferred: &action.Preferred,
			Edit:        s.workspaceEdit(action.Edits),
		})
	}
	return actions, nil
}

func (s *server) PrepareRename(ctx context.Context, params *protocol.PrepareRenameParams) (result protocol.PrepareRenameResult, err error) {
	s.ask(ctx, params.TextDocumentPositionParams, func(d *editor.Document, offset int) {
		if name, refusal := d.Renamable(offset); refusal != nil {
			err = requestFailed(refusal)
		} else {
			result = new(rangeOf(name))
		}
	})
	return result, err
}

// Rename must not miss what was typed a moment ago, so it has the chart analysed anew. Other messages go ahead of it.
func (s *server) Rename(ctx context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	view, ok := s.workspace.View(params.TextDocument.URI.FsPath())
	if !ok {
		return nil, nil
	}
	jsonrpc2.Async(ctx)
	var places []source.Span
	var refusal error
	err := view.AskExactly(func(d *editor.Document) {
		places, refusal = d.Rename(offsetOf(view.File, params.Position), params.NewName)
	})
	if err = cmp.Or(err, refusal); err != nil {
		return nil, requestFailed(err)
	}
	edits := make([]lint.Edit, len(places))
	for i, place := range places {
		edits[i] = lint.Replace(place, params.NewName)
	}
	return s.workspaceEdit(edits), nil
}

// requestFailed returns an error that the editor shows to the user.
func requestFailed(err error) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

func (s *server) workspaceEdit(edits []lint.Edit) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range edits {
		at := s.uriOf(edit.Span.File.Path)
		changes[at] = append(changes[at], protocol.TextEdit{Range: rangeOf(edit.Span), NewText: edit.Text})
	}
	return &protocol.WorkspaceEdit{Changes: changes}
}
