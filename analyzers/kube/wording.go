package kube

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// usualRelease and usualNamespace are those of helm template.
const usualRelease, usualNamespace = "release-name", "default"

// Wording is what a scalar comes to on some paths.
type Wording struct {
	sym.Wording
	// At is the scalar, or the splice that it is part of.
	At *layout.Node
}

// speller reads the scalars of documents as wordings.
type speller struct {
	*sym.Speller
	domain *sym.Domain
}

func (k *Facts) newSpeller(release string) speller {
	return speller{k.flow.Speller(release), k.flow.Domain}
}

// at returns the wordings of the scalars at a path below a node.
func (s speller) at(n *layout.Node, path ...string) []Wording {
	var all []Wording
	for _, owner := range n.Find(path...) {
		for child := range owner.Children() {
			all = append(all, s.scalar(child)...)
		}
	}
	return all
}

// scalar returns the wordings of a value, or of a key that is not constant.
func (s speller) scalar(n *layout.Node) []Wording {
	if literal, ok := n.Text.Literal(); ok && n.Kind == layout.Scalar && n.Style != layout.Block {
		return []Wording{{sym.Wording{Text: strings.TrimSpace(literal), When: n.When}, n}}
	}
	if v := n.Printed(); v != nil && n.Style != layout.Block {
		return s.value(v, n.When, n)
	}
	var forms []layout.Form
	if n.Text != nil && n.Style != layout.Block && n.Kind != layout.Opaque {
		forms = n.Text.Forms(s.domain.Conds, n.When)
	}
	if forms == nil {
		return []Wording{unknownAt(n)}
	}
	var all []Wording
	for _, form := range forms {
		list := []sym.Wording{{When: form.When}}
		for _, part := range form.Parts {
			for i := range list {
				list[i].Text += part.Text
			}
			if part.Value != nil {
				list = s.Append(list, part.Value)
			}
		}
		all = placed(all, list, n)
	}
	return all
}

func (s speller) value(v *sym.Value, when cond.Cond, at *layout.Node) []Wording {
	return placed(nil, s.Append([]sym.Wording{{When: when}}, v), at)
}

func placed(all []Wording, list []sym.Wording, at *layout.Node) []Wording {
	for _, w := range list {
		w.Text = strings.TrimSpace(w.Text)
		all = append(all, Wording{w, at})
	}
	return all
}

func unknownAt(n *layout.Node) Wording {
	return Wording{sym.Wording{Text: sym.AnyText, When: n.When}, n}
}

// keys returns the keys of a mapping. A map of the user's may have any.
func (s speller) keys(mapping *layout.Node) []Wording {
	var keys []Wording
	for n := range mapping.Children() {
		switch {
		case n.Kind == layout.Key && n.Text != nil:
			keys = append(keys, s.scalar(n)...)
		case hidesEntries(n):
			keys = append(keys, unknownAt(n))
		case n.Kind == layout.Key:
			keys = append(keys, Wording{sym.Wording{Text: n.Key, When: n.When}, n})
		}
	}
	return keys
}

// annotation returns the values of an annotation of a resource. A map of the user's counts with its default entries.
func (s speller) annotation(r *Resource, key string) []Wording {
	var all []Wording
	for _, annotations := range r.Node.Find("metadata", "annotations") {
		for n := range annotations.Children() {
			if n.Kind == layout.Key && n.Key == key {
				all = append(all, s.at(n)...)
			} else if n.Kind == layout.Splice {
				for _, member := range s.domain.Members(n.Value) {
					if member.Key == key {
						all = append(all, s.value(member.Value, s.domain.Conds.And(n.When, member.When), n)...)
					}
				}
			}
		}
	}
	return all
}

// where returns the condition that one of the wordings passes a test.
func (s speller) where(list []Wording, passes func(Wording) bool) cond.Cond {
	holds := cond.False
	for _, w := range list {
		if passes(w) {
			holds = s.domain.Conds.Or(holds, w.When)
		}
	}
	return holds
}
