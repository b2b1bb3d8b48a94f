// Package summary reduces one version of a chart to what an upgrade depends on, in a form that means the same in
// the analysis of another version. Conditions are private to one analysis, so a summary speaks in digests, which are
// equal where two versions behave alike, and in values, under which both can be worked out.
package summary

import (
	"slices"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// Summary is one version of a chart, with its dependencies. It belongs to one goroutine at a time.
type Summary struct {
	Chart *chart.Chart
	Flow  *flow.Facts
	Usage *usage.Facts
	// Manifests are the roots whose output Helm installs.
	Manifests []*flow.Frame
	// Stops are the calls of fail and required that some values get to.
	Stops []*Stop
	// Printed returns the paths that have a say in a manifest, and Mentioned those that have one in a Stop or in the notes.
	Printed, Mentioned func() *concrete.Uses
	// Accepted returns the least values that the chart does not refuse.
	Accepted func() map[string]any

	concrete   *concrete.Chart
	reach      *reach.Facts
	digest     *digester
	kindTested func() map[*values.Node]bool
	// outputs has the digest of each of Manifests.
	outputs []digest
	// bodies remembers the objects that documents were read as.
	bodies map[string]map[string]any
	// printed remembers the objects of templates, and uses the paths that have a say in them.
	printed map[printKey]*Inventory
	uses    map[*flow.Frame]*concrete.Uses
}

// Of summarises what a walk has found.
func Of(c *chart.Chart, f *flow.Facts) *Summary {
	s := &Summary{Chart: c, Flow: f, Usage: usage.Of(c, f), concrete: concrete.Of(f), reach: reach.Of(f), digest: newDigester(f)}
	s.printed = map[printKey]*Inventory{}
	s.bodies, s.uses = map[string]map[string]any{}, map[*flow.Frame]*concrete.Uses{}
	var notes []*flow.Frame
	for _, root := range f.Roots {
		switch {
		case root.Define != nil:
		case root.Template.IsNotes():
			notes = append(notes, root)
		default:
			s.Manifests, s.outputs = append(s.Manifests, root), append(s.outputs, s.digest.root(root))
		}
	}
	s.findStops()
	s.Printed = sync.OnceValue(func() *concrete.Uses { return s.usesOf(s.Manifests, nil) })
	s.Mentioned = sync.OnceValue(func() *concrete.Uses { return s.usesOf(notes, s.Stops) })
	s.kindTested = sync.OnceValue(s.findKindTested)
	s.Accepted = sync.OnceValue(func() map[string]any { return s.reach.LeastAccepted(cond.True) })
	return s
}

// Manifest returns the root of the template that Helm knows by a name, or nil. The name may be from a version in which the chart has another.
func (s *Summary) Manifest(name string) *flow.Frame {
	_, inside, _ := strings.Cut(name, "/")
	name = s.Chart.FullName + "/" + inside
	if i := slices.IndexFunc(s.Manifests, func(root *flow.Frame) bool { return root.Template.Name == name }); i >= 0 {
		return s.Manifests[i]
	}
	return nil
}
