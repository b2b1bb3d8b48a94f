package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/chartlint/chartlint/internal/workspace"
	"github.com/chartlint/chartlint/rules/lint"
)

// publisher sends the editor what the workspace finds. A failure to send means that the editor has gone, which ends Serve.
type publisher struct {
	*server
	ctx context.Context
	// shown is what was last sent for each file that the workspace still speaks of.
	shown map[string]*protocol.PublishDiagnosticsParams
}

// Show sends the diagnostics that have changed. An empty list is what clears the old ones.
func (p *publisher) Show(files []workspace.Checked) {
	gone := p.shown
	p.shown = map[string]*protocol.PublishDiagnosticsParams{}
	for _, file := range files {
		params := &protocol.PublishDiagnosticsParams{URI: p.uriOf(file.Path), Diagnostics: []protocol.Diagnostic{}}
		if file.Version != nil {
			params.Version.Set(*file.Version)
		}
		for _, f := range file.Findings {
			params.Diagnostics = append(params.Diagnostics, p.diagnosticOf(f))
		}
		if !reflect.DeepEqual(params, gone[file.Path]) {
			_ = p.client.PublishDiagnostics(p.ctx, params)
		}
		p.shown[file.Path] = params
		delete(gone, file.Path)
	}
	for _, path := range slices.Sorted(maps.Keys(gone)) {
		_ = p.client.PublishDiagnostics(p.ctx, &protocol.PublishDiagnosticsParams{URI: gone[path].URI, Diagnostics: []protocol.Diagnostic{}})
	}
}

func (p *publisher) Notice(message string) { p.log(p.ctx, message) }

func (p *publisher) Failure(err error) {
	_ = p.client.ShowMessage(p.ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: name + ": " + err.Error()})
}

func (s *server) diagnosticOf(f lint.Finding) protocol.Diagnostic {
	message := f.Message
	if f.When != "" {
		message += "\nwhen: " + f.When
	}
	if f.Help != "" {
		message += "\nhelp: " + f.Help
	}
	d := protocol.Diagnostic{
		Range:    rangeOf(f.Span),
		Severity: severityOf(f.Severity),
		Code:     protocol.String(f.Rule),
		Source:   protocol.NewOptional(name),
		Message:  protocol.String(message),
	}
	for _, related := range f.Related {
		if location, ok := s.locationOf(related.Span); ok {
			d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: location, Message: related.Message})
		}
	}
	return d
}

func severityOf(s lint.Severity) protocol.DiagnosticSeverity {
	switch s {
	case lint.Error:
		return protocol.DiagnosticSeverityError
	case lint.Warning:
		return protocol.DiagnosticSeverityWarning
	default:
		return protocol.DiagnosticSeverityInformation
	}
}
