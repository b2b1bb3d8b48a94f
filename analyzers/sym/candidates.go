package sym

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Candidates returns the strings that a path is meant to take: its default first, then
// what the schema lists and what the templates compare it with.
func (d *Domain) Candidates(n *values.Node) []string {
	options := append([]any{n.Default}, n.Enum...)
	for _, o := range d.Asked(n).Equals {
		options = append(options, o.Answer)
	}
	var texts []string
	for _, option := range options {
		if text, _ := option.(string); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// MayHold returns the condition that a path may be a text that no template compares it with.
func (d *Domain) MayHold(n *values.Node, text string) cond.Cond {
	may := d.PathTruth(n)
	for _, o := range d.Asked(n).Equals {
		if o.Answer != text {
			may = d.Conds.And(may, o.Holds.Not())
		}
	}
	return may
}
