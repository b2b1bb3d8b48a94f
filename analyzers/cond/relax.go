package cond

// Relax returns the condition that c holds, or would hold if some atoms were set otherwise.
// may tells whether an atom may be taken as false, and whether as true, whatever it is.
func (t *Table) Relax(c Cond, may func(Atom) (off, on bool)) Cond {
	done := map[Cond]Cond{}
	var relax func(Cond) Cond
	relax = func(c Cond) Cond {
		if result, ok := done[c]; ok {
			return result
		} else if c <= True {
			return c
		}
		at := t.nodes[c>>1].level
		low, high := t.split(c, at)
		low, high = relax(low), relax(high)
		if off, on := may(at.atom()); off || on {
			either := t.Or(low, high)
			if on {
				low = either
			}
			if off {
				high = either
			}
		}
		done[c] = t.If(t.intern(at, False, True), high, low)
		return done[c]
	}
	return relax(c)
}

// Is returns the condition that an atom is true.
func (t *Table) Is(atom Atom) Cond {
	at := level(atom)
	if price := t.prices[atom]; min(price[0], price[1]) == Free {
		at |= known
	}
	return t.intern(at, False, True)
}
