// Package specimen knows what the API server's validation refuses on the branches of a chart.
//
// For each document it chooses a few settings of the conditions that between them print every part.
// It builds the object that each setting gives, a specimen, with a sample wherever the text is not known, and has
// it validated. A refusal is traced back to its node, and kept only if it rests on known text.
package specimen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

const (
	// maxEntries bounds the default entries of a map or list that a loop over it is tried with.
	maxEntries = 8
	// maxTraced bounds the refusals of one resource that are traced, since each takes specimens of its own.
	maxTraced = 200
)

// Facts is what a server refuses in the resources of a release, beyond what their types refuse.
type Facts struct {
	Refusals []Refusal
	// Notices says where a budget ran out.
	Notices []string
}

// Subject says what a refusal is about, where some have a rule of their own.
type Subject uint8

// The subjects.
const (
	Field         Subject = iota
	Name                  // metadata.name
	EmptySelector         // the selector of a workload, which is there and selects by nothing
)

// Refusal is a field that the API server refuses on the paths where When holds.
type Refusal struct {
	apiserver.Refusal
	Subject  Subject
	Resource *kube.Resource
	// Key is the last key or item on the way to the field that the templates spell out, or the splice that brings it.
	Key *layout.Node
	// Node is the scalar or the splice that prints the field. For a mapping, a list, a key and a field that is missing, it is Key.
	Node *layout.Node
	// Part is the piece of a scalar to blame: its one printed value, if it has just one.
	Part layout.Origin
	// When asks for no more changes to the defaults than the refusal needs.
	When cond.Cond
	// Printer is the action that prints the entries of a mapping at fault, if one does.
	Printer *layout.Trail
	// Given holds a number for a field of numbers that is refused for being there at all.
	Given []sym.Assignment
	// Sources are the values that the field prints.
	Sources []*values.Node
	// Rivals are the keys and items that the field disagrees with.
	Rivals []*layout.Node
	// Doubt is the judge's reason to hold the user at fault, and not the chart.
	Doubt reach.Doubt
}

// RefusedDefault returns the value whose default is all of a refused scalar, and that default. Both are nil if there is none.
func (r *Refusal) RefusedDefault() (*values.Node, *values.Known) {
	if !r.Cause.IsOfContent() || len(r.Sources) != 1 || r.Rivals != nil || r.OfKey || !values.Truth(r.Value) || !values.KindOf(r.Value).May(values.Scalar) {
		return nil, nil
	}
	n := r.Sources[0]
	if r.Node.Kind == layout.Splice {
		n = cmp.Or(n.Find(r.Path.Keys()[len(r.Path.Keys())-1]), n)
	}
	for i, known := range n.Known {
		if known.Origin == values.FromDefaults && fmt.Sprint(known.Value) == fmt.Sprint(r.Value) {
			return n, &n.Known[i]
		}
	}
	return nil, nil
}

// Analyze validates the specimens of every resource.
func Analyze(server apiserver.Server, ways *reach.Facts, k *kube.Facts) Facts {
	var facts Facts
	settled := map[precedent]*chart.Chart{}
	for _, r := range k.Resources {
		if r.APIVersion == "" || r.Kind == "List" || r.Node.Again {
			continue
		}
		s := newStudy(server, ways, k, r)
		s.settled = settled
		s.run()
		facts.Refusals = append(facts.Refusals, s.refusals...)
		notice := r.Manifest.Frame.Template.Name + " has too many forms to validate them all: invalid-field did not check some of its branches"
		if s.isSpent && !slices.Contains(facts.Notices, notice) {
			facts.Notices = append(facts.Notices, notice)
		}
	}
	return facts
}

// study is the work on one resource.
type study struct {
	*reach.Facts
	server   apiserver.Server
	kube     *kube.Facts
	resource *kube.Resource
	// isDeep is set when more than the metadata is validated, and isCustom when that is by a definition.
	isDeep, isCustom bool
	// looped holds the loops whose entries have been tried.
	looped map[any]bool
	traced map[verdict]bool
	// settled holds, for all the studies of a release, the chart in which each refusal was first traced.
	settled  map[precedent]*chart.Chart
	refusals []Refusal
	// isSpent is set when a budget has run out.
	isSpent bool
}

func newStudy(server apiserver.Server, ways *reach.Facts, k *kube.Facts, r *kube.Resource) *study {
	return &study{
		Facts: ways, server: server, kube: k, resource: r, looped: map[any]bool{}, traced: map[verdict]bool{},
		isDeep: server.Validates(r.APIVersion, r.Kind), isCustom: server.Schemas.Definition(r.APIVersion, r.Kind) != nil,
	}
}

func (s *study) run() {
	defer flow.NameFileOnPanic(s.resource.Manifest.Frame.Template)
	for _, each := range s.settings() {
		s.try(each)
	}
}

// isLabels reports whether a node is the key of the resource's own labels.
func (s *study) isLabels(n *layout.Node) bool {
	return n.Key == "labels" && n.Parent.Key == "metadata" && n.Parent.Parent == s.resource.Node
}

// isValidated reports whether validation reads an entry at the top of the resource.
func (s *study) isValidated(n *layout.Node) bool {
	return s.isDeep || n.Kind != layout.Key || n.Key == "metadata" || n.Key == "apiVersion" || n.Key == "kind"
}

// verdict tells the refusals of a study apart, so that each is traced once however many settings show it.
type verdict struct {
	mark
	reason string
}

// precedent is a refusal as the aliases of a chart share it. It is one finding, so one of them is enough to trace it in.
type precedent struct {
	template     *source.File
	at           source.Span
	path, reason string
}

// try validates the specimens of a setting: one, one more for each later default entry of a loop that is new, and one with two entries.
func (s *study) try(t trial) {
	first := s.build(t.setting, t.variation)
	s.examine(first)
	entries := 0
	for loop, size := range first.values.Loops {
		if !s.looped[loop] {
			s.looped[loop], entries = true, max(entries, size)
		}
	}
	for entry := 1; entry < min(entries, maxEntries); entry++ {
		s.examine(s.build(t.setting, variation{entry: entry, unlabelled: t.unlabelled}))
	}
	if entries > 1 && s.isDeep {
		s.examine(s.build(t.setting, variation{paired: true, unlabelled: true}))
	}
}

func (s *study) examine(sp *specimen) {
	for _, found := range sp.findings() {
		id := verdict{found.mark(), found.Reason}
		if s.traced[id] || !found.isCandidate() {
			continue
		} else if len(s.traced) == maxTraced {
			s.isSpent = true
			return
		}
		s.traced[id] = true
		at := precedent{s.resource.Manifest.Frame.Template.File, found.site().node.At.Span(), found.Path.String(), found.Reason}
		own := s.resource.Chart()
		// What an alias prints under its own defaults is always traced.
		if first := s.settled[at]; first != nil && first != own && !s.isUsual(found) {
			continue
		}
		if refusal, ok := s.trace(found); ok {
			s.refusals = append(s.refusals, refusal)
		}
		if s.settled[at] == nil && s.Conds.Cost(s.resource.Manifest.Frame.Enabled) == cond.Free {
			s.settled[at] = own
		}
	}
}

// isUsual reports whether a refusal also shows under the defaults.
func (s *study) isUsual(found *finding) bool {
	return s.Conds.Holds(s.Conds.And(s.resource.When, found.site().node.When), nil) && found.again(cond.Setting{}, variation{}) != nil
}
