package lint

import "github.com/chartlint/chartlint/chart/source"

// Fix is a set of edits that mends a finding.
type Fix struct {
	Description string
	// Safe means that the render stays the same wherever it was right before.
	Safe  bool
	Edits []Edit
}

// Edit puts Text in the place of Span.
type Edit struct {
	Span source.Span
	Text string
}

// Replace returns the edit that puts text in the place of span.
func Replace(span source.Span, text string) Edit { return Edit{span, text} }

// Related is another place that explains a finding.
type Related struct {
	Span    source.Span
	Message string
}

// Relate returns a related place.
func Relate(span source.Span, message string) Related { return Related{span, message} }
