package reach

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
)

// refusalIndex finds the refusals that a setting may meet, so that a route in one chart need not try those of all the others.
type refusalIndex struct {
	// byDefault and byAtom hold indexes of Refusals: of those that hold under the defaults, and of those that ask an atom.
	byDefault []int
	byAtom    map[cond.Atom][]int
}

func (f *Facts) indexRefusals() *refusalIndex {
	index := &refusalIndex{byAtom: map[cond.Atom][]int{}}
	for i, refusal := range f.Refusals {
		// A chart that refuses everything is still worth checking.
		if !f.Conds.Possible(refusal.Not()) {
			continue
		}
		if f.Conds.Holds(refusal, nil) {
			index.byDefault = append(index.byDefault, i)
			continue
		}
		f.Conds.Mentions(refusal, func(atom cond.Atom) bool {
			if list := index.byAtom[atom]; len(list) == 0 || list[len(list)-1] != i {
				index.byAtom[atom] = append(list, i)
			}
			return false
		})
	}
	return index
}

// refusalUnder returns the first fail or required that stops the render under a setting, or False.
func (f *Facts) refusalUnder(setting cond.Setting) cond.Cond {
	if f.refusals == nil {
		f.refusals = f.indexRefusals()
	}
	first := len(f.Refusals)
	try := func(list []int) {
		if at := slices.IndexFunc(list, func(i int) bool { return i >= first || f.Conds.Holds(f.Refusals[i], setting) }); at >= 0 {
			first = min(first, list[at])
		}
	}
	try(f.refusals.byDefault)
	for _, atom := range f.Conds.Changed(setting) {
		try(f.refusals.byAtom[atom])
	}
	if first == len(f.Refusals) {
		return cond.False
	}
	return f.Refusals[first]
}
