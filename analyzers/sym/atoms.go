package sym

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
	// topics tells what each atom is about, by its number.
	topics  []Topic
	paths   map[*values.Node]*Questions
	guesses map[uint64]cond.Cond
	widened map[cond.Cond]cond.Cond
}

// Topic is a path, a fact of the release or the cluster, or a value that the analysis cannot see into.
type Topic struct {
	Node *values.Node
	// Value is what a guess is about.
	Value *Value
	// API is a group and version that the cluster may serve.
	API              string
	Version, Upgrade bool
	// Widened marks a guess that stands for a condition which grew too large.
	Widened bool
	// Whole is the condition that a Widened guess stands for.
	Whole cond.Cond
	// Question is what is asked about the Node or the Version.
	Question Question
}

// Questions are the questions asked so far about one path. False means not asked.
type Questions struct {
	truth, present cond.Cond
	Equals         []Option[any]
	Kinds          []Option[values.Kind]
	// Size is the ladder of a length or a number, which has scale steps from one whole number to the next.
	Size  Ladder
	scale int
	// whole is the condition that a number comes from --set, as an int64.
	whole cond.Cond
	// Counted is set when a template takes the path as a number.
	Counted bool
}

// Option is one of several answers that exclude each other.
type Option[T any] struct {
	Answer T
	// own is the option's atom, and Holds is that atom with none of the earlier ones.
	own, Holds cond.Cond
}

func newAtoms(conds *cond.Table) atoms {
	return atoms{conds, make([]Topic, 1), map[*values.Node]*Questions{}, map[uint64]cond.Cond{}, map[cond.Cond]cond.Cond{}}
}

// atom returns a new atom that is free as it stands by default and costs flip otherwise.
func (a *atoms) atom(about Topic, byDefault bool, flip cond.Cost) cond.Cond {
	if byDefault {
		return a.priced(about, flip, cond.Free)
	}
	return a.priced(about, cond.Free, flip)
}

func (a *atoms) priced(about Topic, ifFalse, ifTrue cond.Cost) cond.Cond {
	atom, c := a.conds.NewAtom(ifFalse, ifTrue)
	for int(atom) >= len(a.topics) {
		a.topics = append(a.topics, Topic{})
	}
	a.topics[atom] = about
	return c
}

// TopicOf returns what an atom is about.
func (a *atoms) TopicOf(atom cond.Atom) Topic {
	if int(atom) < len(a.topics) {
		return a.topics[atom]
	}
	return Topic{}
}

// pathAtom returns an atom about a path, whose default is a guess where something unseen may declare it.
func (a *atoms) pathAtom(n *values.Node, q Question, byDefault bool, flip cond.Cost) cond.Cond {
	if n.Foreign && !n.Declared {
		return a.priced(Topic{Node: n, Question: q}, cond.Guess, cond.Guess)
	}
	return a.atom(Topic{Node: n, Question: q}, byDefault, flip)
}

// Asked returns the questions asked so far about a path.
func (a *atoms) Asked(n *values.Node) *Questions {
	p := a.paths[n]
	if p == nil {
		p = &Questions{}
		a.paths[n] = p
	}
	return p
}

// IsTested reports whether any question has been asked about a path.
func (a *atoms) IsTested(n *values.Node) bool { return a.paths[n] != nil }

// gate is the condition that a path's parent has entries at all.
func (a *atoms) gate(n *values.Node) cond.Cond {
	if n.IsItem || n.Parent == nil || values.Truth(n.Parent.Default) {
		return cond.True
	}
	return a.PathTruth(n.Parent)
}

// PathTruth is the condition that if takes a path as true.
func (a *atoms) PathTruth(n *values.Node) cond.Cond {
	kind, set := values.KindOf(n.Default), values.Truth(n.Default)
	switch {
	case n.Dormant != nil:
		return cond.False
	case kind == values.Map && !set && !n.InItem && n.Source() != nil:
		// An empty map of globals is filled from above.
		return a.PathTruth(n.Source())
	case n.Parent == nil, n.IsItem && n.Default == nil && !values.Truth(n.Parent.Default):
		return cond.True
	case kind == values.Map && set && !n.InItem:
		// Helm merges maps, so only a null could empty this one.
		return cond.True
	}
	p := a.Asked(n)
	if p.truth == cond.False {
		flip := cond.Change
		switch {
		case set && n.InItem && !n.Partial && kind != values.Bool:
			flip = cond.Never
		case set && kind.May(values.Collection):
			flip = cond.Guess
		}
		p.truth = a.conds.And(a.gate(n), a.pathAtom(n, Question{Kind: asksTruth}, set, flip))
	}
	return p.truth
}

// PathPresent is the condition that a path is not nil.
func (a *atoms) PathPresent(n *values.Node) cond.Cond {
	if n.Parent == nil || n.IsItem || n.Default != nil && !n.Partial || n.Dormant != nil {
		return cond.Of(n.Dormant == nil)
	}
	p := a.Asked(n)
	if p.present == cond.False {
		// The cheap way to be present is to be true, so being present but empty costs more.
		blank := a.pathAtom(n, Question{Kind: asksPresence}, n.Default != nil, 2*cond.Change)
		p.present = a.conds.Or(a.PathTruth(n), a.conds.And(a.gate(n), blank))
	}
	return p.present
}

// PathEquals is the condition that a path holds a scalar.
func (a *atoms) PathEquals(n *values.Node, c any) cond.Cond {
	kind := values.KindOf(c)
	if kind.May(values.Number) {
		kind = values.Number
	}
	switch {
	case c == nil:
		return a.PathPresent(n).Not()
	case !n.Kinds.May(kind):
		return cond.False
	case !values.Truth(c):
		return a.conds.And(a.conds.And(a.PathPresent(n), a.PathTruth(n).Not()), a.pathIs(n, kind))
	case kind == values.Bool && n.Kinds == values.Bool:
		return a.PathTruth(n)
	case kind == values.Number && n.Kinds.Is(values.Number):
		x := cast.ToFloat64(c)
		return a.conds.And(a.pathWithin(n, bound{limit: x}), a.pathWithin(n, bound{x, true}).Not())
	}
	p := a.Asked(n)
	if p.Equals == nil && values.Truth(n.Default) && values.KindOf(n.Default).May(values.Scalar) {
		p.Equals = addOption(a, p.Equals, n.Default, a.pathAtom(n, Question{asksEqual, n.Default}, true, a.leaveCost(n)))
	}
	i := slices.IndexFunc(p.Equals, func(o Option[any]) bool { return o.Answer == c })
	if i < 0 {
		flip := cond.Change
		if n.Enum != nil && !slices.ContainsFunc(n.Enum, func(e any) bool { return reflect.DeepEqual(e, c) }) {
			flip = cond.Never
		}
		i, p.Equals = len(p.Equals), addOption(a, p.Equals, c, a.pathAtom(n, Question{asksEqual, c}, false, flip))
	}
	return a.conds.And(a.conds.And(a.PathTruth(n), a.pathIs(n, kind)), p.Equals[i].Holds)
}

// leaveCost is the price of any value but the default.
func (a *atoms) leaveCost(n *values.Node) cond.Cost {
	if len(n.Enum) == 1 {
		return cond.Never
	}
	return cond.Change
}

func addOption[T any](a *atoms, options []Option[T], answer T, own cond.Cond) []Option[T] {
	holds := own
	for _, earlier := range options {
		holds = a.conds.And(holds, earlier.own.Not())
	}
	return append(options, Option[T]{answer, own, holds})
}

// pathIs is the condition that a path, if it is not nil, has one of the kinds.
func (a *atoms) pathIs(n *values.Node, kinds values.Kind) cond.Cond {
	switch {
	case !n.Kinds.May(kinds):
		return cond.False
	case n.Kinds.Is(kinds):
		return cond.True
	}
	p := a.Asked(n)
	if p.Kinds == nil {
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
				own = a.pathAtom(n, Question{asksKind, kind}, true, cond.Change)
			}
			p.Kinds = addOption(a, p.Kinds, kind, own)
		}
	}
	is := cond.False
	for _, o := range p.Kinds {
		if o.Answer.May(kinds) {
			is = a.conds.Or(is, o.Holds)
		}
	}
	return is
}

// Guess is the condition that a value, which the analysis cannot tie to paths, is true.
// Equal values get the same atom, and one that can be worked out under the defaults is free there.
func (d *Domain) Guess(v *Value) cond.Cond {
	c, ok := d.guesses[v.hash]
	if !ok {
		if value, known := d.Default(v); known {
			c = d.atom(Topic{Value: v}, values.Truth(value), cond.Guess)
		} else {
			c = d.priced(Topic{Value: v}, cond.Guess, cond.Guess)
		}
		d.guesses[v.hash] = c
	}
	return c
}
