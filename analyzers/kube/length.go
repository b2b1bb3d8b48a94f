package kube

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// Overlong is a name or a label that is too long for a release with the name refs.LongRelease.
type Overlong struct {
	refs.Bound
	Resource *Resource
	Wording
	// Fits is the length of the longest name of a release with which it is short enough.
	Fits int
}

// Overlong returns the names and labels that a long name of the release makes too long, the tightest first.
func (g *Graph) Overlong() []Overlong {
	m := measurer{Graph: g, spellers: map[int]speller{}}
	for _, r := range g.Resources {
		for _, bound := range refs.BoundsOf(r.Group(), r.Kind) {
			for _, owner := range r.Node.Find(bound.Path...) {
				m.measureBelow(Overlong{Bound: bound, Resource: r}, owner)
			}
		}
	}
	slices.SortStableFunc(m.found, func(a, b Overlong) int {
		return cmp.Or(cmp.Compare(a.Fits, b.Fits), cmp.Compare(m.conds.Cost(a.When), m.conds.Cost(b.When)))
	})
	return m.found
}

type measurer struct {
	*Graph
	// spellers has one for each length of the release's name that was tried.
	spellers map[int]speller
	found    []Overlong
}

func (m *measurer) measureBelow(o Overlong, owner *layout.Node) {
	for n := range owner.Children() {
		switch {
		case n.Kind == layout.Key && o.Labels:
			m.measureBelow(o, n)
		case n.Kind == layout.Scalar && n.Text != nil && n.Text.Traits&sym.Variable != 0:
			m.measure(o, func(s speller) []Wording { return s.scalar(n) })
		case n.Kind == layout.Splice && o.Labels:
			for _, member := range m.flow.Members(n.Value) {
				if member.Value.Has(sym.Variable) && m.conds.Cost(member.When) == cond.Free {
					m.measure(o, func(s speller) []Wording { return s.value(member.Value, m.conds.And(n.When, member.When), n) })
				}
			}
		}
	}
}

func (m *measurer) measure(o Overlong, read func(speller) []Wording) {
	for _, usual := range read(m.speller) {
		growth := strings.Count(usual.Text, usualRelease) * (len(refs.LongRelease) - len(usualRelease))
		if growth == 0 || len(usual.Text)+growth <= o.Limit || !usual.IsExact() {
			continue
		}
		// The name may be cut somewhere, so each length has to be tried.
		tooLong := func(length int) (Wording, bool) {
			list := read(m.spellerFor(length))
			i := slices.IndexFunc(list, func(w Wording) bool {
				return w.IsExact() && len(w.Text) > o.Limit && m.conds.Possible(m.conds.And(w.When, usual.When))
			})
			if i < 0 {
				return Wording{}, false
			}
			return list[i], true
		}
		var over bool
		if o.Wording, over = tooLong(len(refs.LongRelease)); !over {
			continue
		}
		for o.Fits = len(refs.LongRelease) - 1; o.Fits > 0; o.Fits-- {
			if _, over := tooLong(o.Fits); !over {
				break
			}
		}
		o.When = m.conds.And(o.When, o.Resource.When)
		m.found = append(m.found, o)
	}
}

func (m *measurer) spellerFor(length int) speller {
	if _, ok := m.spellers[length]; !ok {
		m.spellers[length] = m.newSpeller(refs.LongRelease[:length])
	}
	return m.spellers[length]
}
