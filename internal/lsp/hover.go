package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// A hover shows at most this many alternatives, and this many lines of a default or a define.
const (
	maxAlternatives = 6
	maxLines        = 15
)

// Hover says what the dot, variable, value or template under the cursor is.
// It is plain text, so nothing in a chart can become a link or an image.
func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	c, ok := s.cursorAt(ctx, params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	if define, name := c.define(); define != nil {
		return hover(name, describeDefine(define)), nil
	}
	if found := c.inspect(); found.Span.File != nil {
		return hover(found.Span, describe(found)), nil
	}
	return nil, nil
}

func hover(span source.Span, text string) *protocol.Hover {
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: text},
		Range:    new(rangeOf(span)),
	}
}

func describe(found flow.Inspection) string {
	parts := []string{clip(found.Descriptions, maxAlternatives)}
	if len(found.Values) == 1 && found.Values[0].Declared {
		parts = append(parts, describeDefault(found.Values[0]))
	}
	if !slices.Equal(found.Dot, found.Descriptions) {
		parts = append(parts, "dot: "+clip(found.Dot, maxAlternatives))
	}
	return strings.Join(parts, "\n\n")
}

func describeDefault(node *values.Node) string {
	text, err := yaml.Marshal(map[string]any{"default": node.Default})
	if err != nil {
		return fmt.Sprint("default: ", node.Default)
	}
	return clip(strings.Split(strings.TrimSpace(string(text)), "\n"), maxLines)
}

// describeDefine shows where a define is and how it starts, which for one in an archive is the only way to see it.
func describeDefine(define *chart.Define) string {
	t := define.Template
	header := t.Span(define.Header)
	place := fmt.Sprintf("%s:%d", t.Name, header.From().Line)
	if define.Body == nil {
		return place
	}
	return place + "\n\n" + clip(strings.Split(strings.TrimSpace(define.Body.String()), "\n"), maxLines)
}

func clip(lines []string, limit int) string {
	if len(lines) > limit {
		lines = append(lines[:limit:limit], fmt.Sprintf("… and %d more", len(lines)-limit))
	}
	return strings.Join(lines, "\n")
}
