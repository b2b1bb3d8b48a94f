package lsp

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/chartlint/chartlint/rules/lint"
)

// publish sends the diagnostics of every file that has some, had some, or is
// open in a chart. An empty list is what clears the old ones.
func (s *server) publish(ctx context.Context) error {
	byPath := map[string][]protocol.Diagnostic{}
	for path := range s.shown {
		byPath[path] = []protocol.Diagnostic{}
	}
	for path, doc := range s.documents {
		if doc.chart != "" {
			byPath[path] = []protocol.Diagnostic{}
		}
	}
	clear(s.shown)
	for _, f := range s.findings() {
		path := f.Span.File.Path
		byPath[path], s.shown[path] = append(byPath[path], s.diagnosticOf(f)), true
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		params := &protocol.PublishDiagnosticsParams{URI: s.uriOf(path), Diagnostics: byPath[path]}
		if doc := s.documents[path]; doc != nil {
			params.Version.Set(doc.version)
		}
		if err := s.client.PublishDiagnostics(ctx, params); err != nil {
			return err
		}
	}
	return nil
}

// findings returns those of all the open charts, which may share a values file.
func (s *server) findings() []lint.Finding {
	var all []lint.Finding
	for _, folder := range slices.Sorted(maps.Keys(s.charts)) {
		all = append(all, s.charts[folder].findings...)
	}
	all = slices.DeleteFunc(all, func(f lint.Finding) bool { return f.Span.File.Archived })
	slices.SortStableFunc(all, lint.Compare)
	return slices.CompactFunc(all, func(a, b lint.Finding) bool { return lint.Compare(a, b) == 0 })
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
