package reach

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
)

// solution is a setting of the atoms, read as values.
type solution struct {
	*flow.Facts
	setting cond.Setting
	// paths are the paths that differ from the defaults, and others the atoms that are about something else.
	paths  []*values.Node
	others []cond.Atom
	forced map[*values.Node]any
	sample Sampler
	// generous also fills the keys that are read under a test, and the sections of absent dependencies.
	generous bool
}

// Sampler may suggest what to fill an empty map or list with.
type Sampler func(*values.Node) (any, bool)

func (f *Facts) solve(c cond.Cond, assignments []sym.Assignment) *solution {
	s := &solution{Facts: f.Facts, setting: f.Conds.Solve(c), forced: map[*values.Node]any{}}
	for _, atom := range f.Conds.Changed(s.setting) {
		if n := f.TopicOf(atom).Node; n != nil {
			s.paths = appendNew(s.paths, n)
		} else {
			s.others = append(s.others, atom)
		}
	}
	for _, a := range assignments {
		s.force(a.Node, a.Value)
	}
	return s
}

func (s *solution) force(n *values.Node, value any) {
	s.paths, s.forced[n] = appendNew(s.paths, n), value
}

func (s *solution) holds(c cond.Cond) bool { return s.Conds.Holds(c, s.setting) }

func (s *solution) changesBelow(n *values.Node) bool {
	return slices.ContainsFunc(s.paths, func(other *values.Node) bool { return other != n && other.IsWithin(n) })
}

// size returns the least number, or number of entries, that the setting allows a path.
func (s *solution) size(n *values.Node) int {
	size, usual := 1, sym.Measure(n.Default)
	for _, r := range s.Asked(n).Size {
		if !s.holds(r.Holds) {
			return max(size, min(usual, r.K-1))
		}
		size = r.K
	}
	return max(size, usual)
}

// kind returns the one kind that the setting gives a path.
func (s *solution) kind(n *values.Node) values.Kind {
	for _, o := range s.Asked(n).Kinds {
		if s.holds(o.Holds) {
			return o.Answer
		}
	}
	switch {
	case n.Default != nil:
		return values.KindOf(n.Default)
	case s.Asked(n).Counted:
		return values.Float
	case slices.ContainsFunc(n.Children(), func(child *values.Node) bool { return s.Tally.Extent(child) != tally.Unread }) && n.Kinds.May(values.Map):
		return values.Map
	case n.FindItem() != nil && s.Tally.Extent(n.FindItem()) != tally.Unread && n.Kinds.May(values.List):
		return values.List
	}
	for _, kind := range []values.Kind{values.String, values.Map, values.List, values.Bool} {
		if n.Kinds.May(kind) {
			return kind
		}
	}
	return values.Float
}

// scalar returns the value of a path where the setting decides it.
func (s *solution) scalar(n *values.Node) (value any, exact bool) {
	if value, ok := s.forced[n]; ok {
		return value, true
	}
	p, kind := s.Asked(n), s.kind(n)
	if !s.holds(s.PathTruth(n)) && !s.changesBelow(n) {
		if !s.holds(s.PathPresent(n)) {
			return nil, true
		}
		return map[values.Kind]any{
			values.Bool: false, values.Int: 0, values.Float: 0, values.String: "", values.List: []any{}, values.Map: map[string]any{},
		}[kind], true
	}
	for _, o := range p.Equals {
		if s.holds(o.Holds) {
			return o.Answer, true
		}
	}
	switch {
	case kind == values.Bool:
		return true, true
	case kind.May(values.Number):
		return p.Number(n.Default, s.holds), true
	}
	return nil, false
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
