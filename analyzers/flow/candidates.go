package flow

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
)

// Candidates returns the strings that a path is meant to take: its default first, then
// what the schema lists and what the templates compare it with.
func (d *Domain) Candidates(n *values.Node) []string {
	options := append([]any{n.Default}, n.Enum...)
	for _, o := range d.of(n).equals {
		options = append(options, o.answer)
	}
	var texts []string
	for _, option := range options {
		if text, _ := option.(string); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}
