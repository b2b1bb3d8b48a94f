package layout

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// Slip is the mistake in a template that makes a fault in its output.
type Slip uint8

// The slips.
const (
	// WrongColumn is a line or a block with the wrong indentation.
	WrongColumn Slip = iota
	// LostLineBreak is a trim marker that joins two lines.
	LostLineBreak
	// LostSeparator is a missing --- between two objects.
	LostSeparator
	// WrongOrder is a key or a block that is written in the wrong place among others.
	WrongOrder
	// BadSyntax is text that no indentation makes YAML.
	BadSyntax
)

// Slip returns the mistake behind the fault.
func (f *Fault) Slip() Slip {
	switch f.Cause {
	case Glued, OnMarker:
		if pulled := f.Cut.Action; pulled != nil && pulled.Indent() != nil && pulled.Action.Args[0].Form == sym.Indent {
			return WrongColumn
		}
		return LostLineBreak
	case RunTogether:
		return LostSeparator
	case AfterSplice:
		return WrongOrder
	case EmptyAmongEntries, Malformed:
		return BadSyntax
	case ItemInMapping, UnderScalar, Folded:
		if list, _ := f.Interrupted(); list != nil {
			return WrongOrder
		}
	}
	if isClash := f.Cause == ItemInMapping || f.Cause == StrayScalar; isClash && f.Culprit() == nil {
		return BadSyntax
	}
	return WrongColumn
}

// Unprinted returns the key that the line at fault has for its parent on other paths, if that key is
// never printed with the fault. It is nil if there is none.
func (m *Manifest) Unprinted(conds *cond.Table, f *Fault) *Node {
	if !slices.Contains([]Cause{Misaligned, UnderScalar, ItemInMapping, KeyInSequence, Folded}, f.Cause) || f.File != nil {
		return nil
	}
	// Past a number of branches a line has no node, so the lines that miss in the same way speak for it.
	alike := map[Origin]bool{}
	for _, other := range m.Faults {
		if other.Cause == f.Cause && other.Column == f.Column && other.Other == f.Other {
			alike[other.At] = true
		}
	}
	var home *Node
	var keys []*Node
	var visit func(*Node)
	visit = func(parent *Node) {
		for n := range parent.Children() {
			if n.Again {
				continue
			}
			if n.Kind == Key {
				keys = append(keys, n)
			}
			if alike[n.At] && parent.Kind == Key && (home == nil || home.Precedes(parent)) && !n.repeatsKey(conds) {
				home = parent
			}
			visit(n)
		}
	}
	for _, doc := range m.Documents {
		visit(doc)
	}
	if home == nil || slices.ContainsFunc(keys, func(key *Node) bool { return key.At == home.At && conds.Possible(conds.And(key.When, f.When)) }) {
		return nil
	}
	return home
}

// repeatsKey reports whether a key has been printed in its mapping already, so that it was not written for that one.
func (n *Node) repeatsKey(conds *cond.Table) bool {
	for other := range n.Parent.Named(n.Key) {
		if n.Kind == Key && other.Precedes(n) && conds.Possible(conds.And(other.When, n.When)) {
			return true
		}
	}
	return false
}

// Prints returns the condition that a piece of output is printed, in any of the nodes that the paths to it give it.
func (m *Manifest) Prints(conds *cond.Table, at Origin) cond.Cond {
	when := cond.False
	var visit func(*Node)
	visit = func(parent *Node) {
		for n := range parent.Children() {
			if n.At == at {
				when = conds.Or(when, n.When)
			}
			visit(n)
		}
	}
	for _, doc := range m.Documents {
		visit(doc)
	}
	return when
}

// StrayBefore returns the fault of the bare text that a line clashes with, or nil. Where no entry comes before such
// text it is taken for its parent's value, and every entry that may follow it is then out of place through no fault of its own.
func (m *Manifest) StrayBefore(f *Fault) *Fault {
	if f.Cause != UnderScalar && f.Cause != Folded || f.Other.Span().File == nil {
		return nil
	}
	for i := range m.Faults {
		if stray := &m.Faults[i]; stray.Cause == StrayScalar && stray.Column == f.Column && stray.At.Span().File == f.Other.Span().File && stray.At.Span().Start == f.Other.Span().Start {
			return stray
		}
	}
	return nil
}
