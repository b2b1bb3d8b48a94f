package cond

import "slices"

// Top returns the first atom that c tests, and what remains of c with that atom false and with it true.
// c must not be constant.
func (t *Table) Top(c Cond) (atom Atom, ifFalse, ifTrue Cond) {
	at := t.nodes[c>>1].level
	ifFalse, ifTrue = t.split(c, at)
	return at.atom(), ifFalse, ifTrue
}

// Atoms returns the atoms that c depends on, oldest first.
func (t *Table) Atoms(c Cond) []Atom {
	var atoms []Atom
	t.Mentions(c, func(atom Atom) bool {
		atoms = append(atoms, atom)
		return false
	})
	slices.Sort(atoms)
	return slices.Compact(atoms)
}

// Hinges returns the condition that flipping an atom flips c.
func (t *Table) Hinges(c Cond, atom Atom) Cond {
	at := t.nodes[t.Is(atom)>>1].level
	done := map[Cond]Cond{}
	var hinges func(Cond) Cond
	hinges = func(c Cond) Cond {
		c &^= 1 // a condition and its opposite flip together
		top := t.nodes[c>>1].level
		if top < at {
			return False
		}
		result, ok := done[c]
		if !ok {
			low, high := t.split(c, top)
			if top == at {
				result = t.If(low, high.Not(), high)
			} else {
				result = t.If(t.Is(top.atom()), hinges(high), hinges(low))
			}
			done[c] = result
		}
		return result
	}
	return hinges(c)
}
