// Package kube knows the objects that a chart may print: the kind of each document, what its
// type refuses, and the references between the objects.
package kube

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/reach"
)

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
