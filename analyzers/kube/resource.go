package kube

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
)

// maxVariants bounds the kinds and versions that one document is checked as.
const maxVariants = 12

// Resource is a document as one kind. A document whose kind or version differs by path is several.
type Resource struct {
	Manifest *layout.Manifest
	// Node is the document, or the item of a List.
	Node *layout.Node
	When cond.Cond
	// Scope is When, and for the first resource of a node also the paths on which its kind is not known.
	Scope cond.Cond
	// APIVersion and Kind are empty where they are not known.
	APIVersion, Kind string
	// VersionAt is the value of apiVersion.
	VersionAt *layout.Node
	Type      *kubetypes.Type
	// Known is set when Type describes more than the metadata.
	Known bool
}

// Describe names the resource for a message that stands at it.
func (r *Resource) Describe() string {
	if r.Kind == "" {
		return "this object"
	}
	return "this " + r.Kind
}

// TypeAt returns the type of a node's value in a resource, or nil where no value is allowed.
func (r *Resource) TypeAt(n *layout.Node) *kubetypes.Type {
	switch {
	case n == r.Node:
		return r.Type
	case n == nil:
		return nil
	case n.Kind == layout.Item:
		return r.TypeAt(n.Parent).Elem()
	case n.Kind == layout.Key:
		return r.TypeAt(n.Parent).Field(n.Key)
	}
	return r.TypeAt(n.Parent)
}

// TypeOf returns the type of an entry's value, or nil where none is known.
func (k *Facts) TypeOf(m *layout.Manifest, n *layout.Node) *kubetypes.Type {
	for _, r := range k.Resources {
		if n != nil && r.Manifest == m && r.Node == n.Root() {
			return r.TypeAt(n)
		}
	}
	return nil
}

func (k *Facts) identify(m *layout.Manifest, n *layout.Node) {
	conds, rest, variants := k.flow.Conds, n.When, 0
	kinds, first := k.wordsOf(n, "kind"), len(k.Resources)
	for _, version := range k.wordsOf(n, "apiVersion") {
		for _, kind := range kinds {
			when := conds.And(rest, conds.And(version.When, kind.When))
			if !conds.Possible(when) || variants == maxVariants || version.Text == "" || kind.Text == "" || k.isTooNew(version.Text, kind.Text, when) {
				continue
			}
			r := &Resource{Manifest: m, Node: n, When: when, Scope: when, APIVersion: version.Text, Kind: kind.Text, VersionAt: version.At}
			r.Type, r.Known = k.schemas.Lookup(r.APIVersion, r.Kind)
			k.add(r)
			rest, variants = conds.And(rest, when.Not()), variants+1
		}
	}
	if variants > 0 {
		k.Resources[first].Scope = conds.Or(k.Resources[first].Scope, rest)
	} else {
		r := &Resource{Manifest: m, Node: n, When: n.When, Scope: n.When}
		if r.Type, _ = k.schemas.Lookup("", ""); len(kinds) == 1 && kinds[0].When == n.When {
			r.Kind = kinds[0].Text
		}
		k.add(r)
	}
}

// isTooNew reports whether a condition holds only on clusters that do not serve a version yet. A chart
// that leaves the version to the user on old clusters has a default there that the user must replace.
func (k *Facts) isTooNew(version, kind string, when cond.Cond) bool {
	return k.flow.DependsOnCluster(when) && k.reach.OnlyBefore(kubetypes.Introduced(version, kind), when)
}

func (k *Facts) add(r *Resource) {
	k.Resources = append(k.Resources, r)
	if r.Kind != "List" {
		k.walk(r, r.Node, r.Type)
		return
	}
	for items := range r.Node.Named("items") {
		for n := range items.Children() {
			if n.Kind == layout.Item {
				k.identify(r.Manifest, n)
			} else {
				k.visit(Placement{r, n, kubetypes.AnyList})
			}
		}
	}
}
