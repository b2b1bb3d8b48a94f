package gitops

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
)

// node is a part of a manifest. The zero node is one that is absent.
type node struct{ values.Written }

func (n node) get(keys ...string) node {
	for _, key := range keys {
		i := slices.IndexFunc(n.Parts, func(part values.Written) bool { return !part.IsItem && part.Name == key })
		if i < 0 {
			return node{}
		}
		n = node{n.Parts[i]}
	}
	return n
}

func (n node) exists() bool { return n.Value != nil }

// text returns a scalar as it is written, or "" for anything else.
func (n node) text(keys ...string) string {
	switch n = n.get(keys...); {
	case values.KindOf(n.Value) == values.String:
		return n.Value.(string)
	case values.KindOf(n.Value).Is(values.Scalar) && n.Span.File != nil:
		return n.Span.Text()
	}
	return ""
}

func (n node) isTrue(keys ...string) bool { return n.get(keys...).Value == true }

func (n node) items() (items []node) {
	for _, part := range n.Parts {
		if part.IsItem {
			items = append(items, node{part})
		}
	}
	return items
}

func (n node) texts() (texts []string) {
	for _, item := range n.items() {
		texts = append(texts, item.text())
	}
	return texts
}
