package flow

import (
	"reflect"
	"slices"

	"github.com/spf13/cast"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// atoms turns questions about values into conditions. What one answer says
// about another is built into the conditions themselves: a key is set only if
// its map is not empty, and a value equals one constant at most. So every
// setting of the atoms stands for values that can exist.
type atoms struct {
	conds *cond.Table
	// subjects tells what each atom is about, by its number.
	subjects []subject
	paths    map[*values.Node]*pathAtoms
	guesses  map[uint64]cond.Cond
	widened  map[cond.Cond]cond.Cond
}

// subject is a path, a fact of the release or the cluster, or a value that the analysis cannot see into.
type subject struct {
	node *values.Node
	// value is what a guess is about.
	value *Value
	// api is a group and version that the cluster may serve.
	api              string
	version, upgrade bool
	// widened marks a guess that stands for a condition which grew too large.
	widened bool
}

// pathAtoms are the questions asked so far about one path. False means not asked.
type pathAtoms struct {
	truth, present cond.Cond
	equals         []option[any]
	kinds          []option[values.Kind]
	size           ladder
	// whole is the condition that a number comes from --set, as an int64.
	whole cond.Cond
	// counted is set when a template takes the path as a number.
	counted bool
}

// option is one of several answers that exclude each other.
type option[T any] struct {
	answer T
	// own is the option's atom, and holds is that atom with none of the earlier ones.
	own, holds cond.Cond
}

// ladder holds the conditions that a number is at least k, sorted by k.
type ladder []rung

type rung struct {
	k     int
	holds cond.Cond
}

func newAtoms(conds *cond.Table) atoms {
	return atoms{conds, make([]subject, 1), map[*values.Node]*pathAtoms{}, map[uint64]cond.Cond{}, map[cond.Cond]cond.Cond{}}
}

// atom returns a new atom that is free as it stands by default and costs flip otherwise.
func (a *atoms) atom(about subject, byDefault bool, flip cond.Cost) cond.Cond {
	if byDefault {
		return a.priced(about, flip, cond.Free)
	}
	return a.priced(about, cond.Free, flip)
}

func (a *atoms) priced(about subject, ifFalse, ifTrue cond.Cost) cond.Cond {
	atom, c := a.conds.NewAtom(ifFalse, ifTrue)
	for int(atom) >= len(a.subjects) {
		a.subjects = append(a.subjects, subject{})
	}
	a.subjects[atom] = about
	return c
}

func (a *atoms) subject(atom cond.Atom) subject {
	if int(atom) < len(a.subjects) {
		return a.subjects[atom]
	}
	return subject{}
}

// pathAtom returns an atom about a path, whose default is a guess where something unseen may declare it.
func (a *atoms) pathAtom(n *values.Node, byDefault bool, flip cond.Cost) cond.Cond {
	if n.Foreign && !n.Declared {
		return a.priced(subject{node: n}, cond.Guess, cond.Guess)
	}
	return a.atom(subject{node: n}, byDefault, flip)
}

func (a *atoms) of(n *values.Node) *pathAtoms {
	p := a.paths[n]
	if p == nil {
		p = &pathAtoms{}
		a.paths[n] = p
	}
	return p
}

// gate is the condition that a path's parent has entries at all.
func (a *atoms) gate(n *values.Node) cond.Cond {
	if n.IsItem || n.Parent == nil || values.Truth(n.Parent.Default) {
		return cond.True
	}
	return a.pathTruth(n.Parent)
}

func (a *atoms) pathTruth(n *values.Node) cond.Cond {
	kind, set := values.KindOf(n.Default), values.Truth(n.Default)
	switch {
	case n.Parent == nil, n.IsItem && n.Default == nil && !values.Truth(n.Parent.Default):
		return cond.True
	case kind == values.Map && set && !n.InItem:
		// Helm merges maps, so only a null could empty this one.
		return cond.True
	}
	p := a.of(n)
	if p.truth == cond.False {
		flip := cond.Change
		switch {
		case set && n.InItem && !n.Partial && kind != values.Bool:
			flip = cond.Never
		case set && kind.May(values.Collection):
			flip = cond.Guess
		}
		p.truth = a.conds.And(a.gate(n), a.pathAtom(n, set, flip))
	}
	return p.truth
}

// pathPresent is the condition that a path is not nil.
func (a *atoms) pathPresent(n *values.Node) cond.Cond {
	if n.Parent == nil || n.IsItem || n.Default != nil && !n.Partial {
		return cond.True
	}
	p := a.of(n)
	if p.present == cond.False {
		// The cheap way to be present is to be true, so being present but empty costs more.
		blank := a.pathAtom(n, n.Default != nil, 2*cond.Change)
		p.present = a.conds.Or(a.pathTruth(n), a.conds.And(a.gate(n), blank))
	}
	return p.present
}

// pathEquals is the condition that a path holds a scalar.
func (a *atoms) pathEquals(n *values.Node, c any) cond.Cond {
	kind := values.KindOf(c)
	if kind.May(values.Number) {
		kind = values.Number
	}
	switch {
	case c == nil:
		return a.pathPresent(n).Not()
	case !n.Kinds.May(kind):
		return cond.False
	case !values.Truth(c):
		return a.conds.And(a.conds.And(a.pathPresent(n), a.pathTruth(n).Not()), a.pathIs(n, kind))
	case kind == values.Bool && n.Kinds == values.Bool:
		return a.pathTruth(n)
	case kind == values.Number && n.Kinds.Is(values.Number):
		k := cast.ToInt(c)
		return a.conds.And(a.pathAtLeast(n, k), a.pathAtLeast(n, k+1).Not())
	}
	p := a.of(n)
	if p.equals == nil && values.Truth(n.Default) && values.KindOf(n.Default).May(values.Scalar) {
		p.equals = addOption(a, p.equals, n.Default, a.pathAtom(n, true, a.leaveCost(n)))
	}
	i := slices.IndexFunc(p.equals, func(o option[any]) bool { return o.answer == c })
	if i < 0 {
		flip := cond.Change
		if n.Enum != nil && !slices.ContainsFunc(n.Enum, func(e any) bool { return reflect.DeepEqual(e, c) }) {
			flip = cond.Never
		}
		i, p.equals = len(p.equals), addOption(a, p.equals, c, a.pathAtom(n, false, flip))
	}
	return a.conds.And(a.conds.And(a.pathTruth(n), a.pathIs(n, kind)), p.equals[i].holds)
}

// leaveCost is the price of any value but the default.
func (a *atoms) leaveCost(n *values.Node) cond.Cost {
	if len(n.Enum) == 1 {
		return cond.Never
	}
	return cond.Change
}

func addOption[T any](a *atoms, options []option[T], answer T, own cond.Cond) []option[T] {
	holds := own
	for _, earlier := range options {
		holds = a.conds.And(holds, earlier.own.Not())
	}
	return append(options, option[T]{answer, own, holds})
}

// pathIs is the condition that a path, if it is not nil, has one of the kinds.
func (a *atoms) pathIs(n *values.Node, kinds values.Kind) cond.Cond {
	switch {
	case !n.Kinds.May(kinds):
		return cond.False
	case n.Kinds.Is(kinds):
		return cond.True
	}
	p := a.of(n)
	if p.kinds == nil {
		// The default's kind comes first. The last needs no atom: it is what remains.
		usual := values.KindOf(n.Default)
		order := []values.Kind{usual, values.String, values.Map, values.List, values.Bool, values.Float, values.Int}
		left := n.Kinds &^ values.Object
		for _, kind := range order {
			if !left.May(kind) {
				continue
			}
			own := cond.True
			if left &^= kind; left != 0 {
				own = a.pathAtom(n, true, cond.Change)
			}
			p.kinds = addOption(a, p.kinds, kind, own)
		}
	}
	is := cond.False
	for _, o := range p.kinds {
		if o.answer.May(kinds) {
			is = a.conds.Or(is, o.holds)
		}
	}
	return is
}

// pathAtLeast is the condition that a number, or the length of anything else, is k or more.
func (a *atoms) pathAtLeast(n *values.Node, k int) cond.Cond {
	if k <= 0 {
		return cond.True
	}
	p := a.of(n)
	if p.size == nil {
		p.size = ladder{{1, a.pathTruth(n)}}
	}
	return a.climb(&p.size, k, func() cond.Cond {
		size, flip := measure(n.Default), cond.Change
		if size >= k && values.KindOf(n.Default) == values.Map {
			flip = cond.Never
		}
		return a.pathAtom(n, size >= k, flip)
	})
}

func measure(value any) int {
	switch value := value.(type) {
	case []any:
		return len(value)
	case map[string]any:
		return len(value)
	}
	return cast.ToInt(value)
}

// climb returns the rung for k, and adds it between its neighbours if it is new.
func (a *atoms) climb(l *ladder, k int, newAtom func() cond.Cond) cond.Cond {
	i, found := slices.BinarySearchFunc(*l, k, func(r rung, k int) int { return r.k - k })
	if !found {
		holds := newAtom()
		if i > 0 {
			holds = a.conds.And(holds, (*l)[i-1].holds)
		}
		if i < len(*l) {
			holds = a.conds.Or(holds, (*l)[i].holds)
		}
		*l = slices.Insert(*l, i, rung{k, holds})
	}
	return (*l)[i].holds
}

// guess is the condition that a value, which the analysis cannot tie to paths, is true.
// Equal values get the same atom, and one that can be worked out under the defaults is free there.
func (d *Domain) guess(v *Value) cond.Cond {
	c, ok := d.guesses[v.hash]
	if !ok {
		if value, known := d.Default(v); known {
			c = d.atom(subject{value: v}, values.Truth(value), cond.Guess)
		} else {
			c = d.priced(subject{value: v}, cond.Guess, cond.Guess)
		}
		d.guesses[v.hash] = c
	}
	return c
}

// DependsOnItem reports whether c may differ between the iterations of a loop.
func (d *Domain) DependsOnItem(c cond.Cond) bool {
	return d.Conds.Mentions(c, func(atom cond.Atom) bool {
		s := d.subject(atom)
		return s.node != nil && s.node.InItem || s.value != nil && s.value.Has(PerItem)
	})
}

// DependsOnCluster reports whether c tests .Capabilities.
func (d *Domain) DependsOnCluster(c cond.Cond) bool {
	return d.Conds.Mentions(c, func(atom cond.Atom) bool {
		s := d.subject(atom)
		return s.version || s.api != "" || s.value != nil && s.value.Has(KubeVersion)
	})
}

// DependsOnLookup reports whether c tests the result of a lookup.
func (d *Domain) DependsOnLookup(c cond.Cond) bool {
	return d.Conds.Mentions(c, func(atom cond.Atom) bool {
		v := d.subject(atom).value
		return v != nil && v.Has(Lookup)
	})
}
