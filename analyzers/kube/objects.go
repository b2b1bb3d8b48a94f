// Package kube knows the objects that a chart may print: the kind of each document, what its
// type refuses, and the references between the objects.
package kube

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// maxVariants bounds the kinds and versions that one document is checked as.
const maxVariants = 12

// Facts is what the API server would make of the documents of a release.
type Facts struct {
	Resources []*Resource
	// Values holds each scalar, splice and unknown text that has a printed value in it.
	Values []Placement
	// Misfits holds what the types refuse, and Unquoted the unquoted strings of the user's in string fields.
	Misfits, Unquoted []Misfit

	flow    *flow.Facts
	reach   *reach.Facts
	schemas *kubetypes.Schemas
	// graph and dangling are made when they are first asked for.
	graph    *Graph
	dangling *linker
	// sound remembers the values that were found to suit a type on every path.
	sound map[soundKey]bool
	// decoded remembers what YAML makes of a text with markup: a mapping of it under one key, or nil if it fails.
	decoded map[string]map[string]any
}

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

// Placement is a node with the type that its place has.
type Placement struct {
	Resource *Resource
	Node     *layout.Node
	// Type is that of the node's parent: what a Scalar must be, or what a Key or an Item is part of.
	Type *kubetypes.Type
}

// Analyze finds the resources in a layout and checks them against their types.
func Analyze(schemas *kubetypes.Schemas, f *flow.Facts, l *layout.Facts) *Facts {
	k := &Facts{flow: f, reach: reach.Of(f), schemas: schemas, sound: map[soundKey]bool{}, decoded: map[string]map[string]any{}}
	for _, m := range l.Manifests {
		for _, doc := range m.Documents {
			k.identify(m, doc)
		}
	}
	k.trace()
	return k
}

// When returns the condition that the node is printed as part of the resource.
func (k *Facts) When(at Placement) cond.Cond { return k.flow.Conds.And(at.Node.When, at.Resource.When) }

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

// walk checks the children of a node whose value has a type.
func (k *Facts) walk(r *Resource, parent *layout.Node, t *kubetypes.Type) {
	for n := range parent.Children() {
		k.visit(Placement{r, n, t})
	}
}

func (k *Facts) visit(at Placement) {
	r, n := at.Resource, at.Node
	if r.When != r.Node.When && !k.flow.Conds.Possible(k.When(at)) {
		return
	}
	switch n.Kind {
	case layout.Key:
		k.walk(r, n, k.keyType(at))
	case layout.Item:
		k.walk(r, n, k.itemType(at))
	case layout.Splice:
		k.Values = append(k.Values, at)
		k.checkValue(Misfit{Placement: at, When: k.When(at)}, n.Value)
	default:
		if _, literal := n.Text.Literal(); !literal {
			k.Values = append(k.Values, at)
		}
		k.checkScalar(at)
	}
}

// Describe names the resource for a message that stands at it.
func (r *Resource) Describe() string {
	if r.Kind == "" {
		return "this object"
	}
	return "this " + r.Kind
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
