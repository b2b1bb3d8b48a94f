package kube

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// Word is a constant that a field has under a condition.
type Word struct {
	Text string
	When cond.Cond
	At   *layout.Node
}

// Words returns the known texts of a key's value: constants, and for a value
// of the user's its default and what the templates compare it with.
func (k *Facts) Words(key *layout.Node) []Word {
	var words []Word
	for n := range key.Children() {
		if n.Kind != layout.Scalar || n.Style == layout.Block {
			continue
		}
		for _, form := range n.Text.Forms(k.flow.Conds, n.When) {
			part, sole := form.Sole()
			if sole && part.Value.Form == sym.Ref {
				for _, text := range k.flow.Candidates(part.Value.Node) {
					words = append(words, Word{text, k.flow.Conds.And(form.When, k.flow.Holds(part.Value.Node, text)), n})
				}
			} else if text, ok := k.defaultText(form); ok {
				words = append(words, Word{text, k.unchanged(form), n})
			}
		}
	}
	return words
}

func (k *Facts) wordsOf(n *layout.Node, key string) []Word {
	var words []Word
	for each := range n.Named(key) {
		words = append(words, k.Words(each)...)
	}
	return words
}
