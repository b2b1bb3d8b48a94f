package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/chartlint/chartlint/rules/lint"
)

// CodeAction offers, for the findings on the lines asked about, their fixes and then comments that hide them.
func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return nil, nil
	}
	s.check(ctx)
	path := params.TextDocument.URI.FsPath()
	var fixes, ignores []protocol.CommandOrCodeAction
	type ruleAt struct {
		rule string
		line uint32
	}
	offered := map[ruleAt]bool{}
	for _, f := range s.findings() {
		at := rangeOf(f.Span)
		if f.Span.File.Path != path || at.End.Line < params.Range.Start.Line || params.Range.End.Line < at.Start.Line {
			continue
		}
		if action := s.actionOf(f, f.Fix); action != nil {
			fixes = append(fixes, action)
		}
		if key := (ruleAt{f.Rule, at.Start.Line}); !offered[key] {
			offered[key] = true
			if action := s.actionOf(f, ignoreHere(f, s.templateAt(path))); action != nil {
				action.IsPreferred = nil
				ignores = append(ignores, action)
			}
		}
	}
	return append(fixes, ignores...), nil
}

// actionOf returns a fix as a quick fix, or nil if there is none that can be made.
func (s *server) actionOf(f lint.Finding, fix *lint.Fix) *protocol.CodeAction {
	if fix == nil {
		return nil
	}
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, e := range fix.Edits {
		at, ok := s.locationOf(e.Span)
		if !ok {
			return nil
		}
		changes[at.URI] = append(changes[at.URI], protocol.TextEdit{Range: at.Range, NewText: e.Text})
	}
	title := fix.Description
	if !fix.Safe {
		title += " (unsafe)"
	}
	return &protocol.CodeAction{
		Title:       title,
		Kind:        new(protocol.CodeActionKindQuickFix),
		Diagnostics: []protocol.Diagnostic{s.diagnosticOf(f)},
		IsPreferred: new(fix.Safe),
		Edit:        &protocol.WorkspaceEdit{Changes: changes},
	}
}
