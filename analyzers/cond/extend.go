package cond

// maxExtendSteps bounds the search of one Extend.
const maxExtendSteps = 400

// Decide returns what c is under a setting. That is not known where it rests on an atom which is unset and has no free side.
func (t *Table) Decide(c Cond, s Setting) (holds, known bool) {
	for c > True {
		at := t.nodes[c>>1].level
		on, set := s[at.atom()]
		if price := t.prices[at.atom()]; !set {
			if price[0] != Free && price[1] != Free {
				return false, false
			}
			on = price[1] == Free
		}
		low, high := t.split(c, at)
		if c = low; on {
			c = high
		}
	}
	return c == True, true
}

// Extend fixes more atoms in a setting so that c holds, and reports whether it found a way. It prefers
// the cheap sides, makes no more guesses than c alone needs, and leaves the setting as it is if it fails.
func (t *Table) Extend(s Setting, c Cond) bool {
	steps := 0
	var extend func(c Cond, guesses int) bool
	extend = func(c Cond, guesses int) bool {
		if steps++; c == True || !t.Possible(c) || steps > maxExtendSteps {
			return c == True
		}
		at := t.nodes[c>>1].level
		atom, price := at.atom(), t.prices[at.atom()]
		var sides [2]Cond
		sides[0], sides[1] = t.split(c, at)
		if on, set := s[atom]; set {
			return extend(sides[Of(on)], guesses)
		}
		cheaper := price[1]+t.Cost(sides[1]) < price[0]+t.Cost(sides[0])
		for _, on := range [2]bool{cheaper, !cheaper} {
			if left := guesses - price[Of(on)].Guesses(); left >= 0 && extend(sides[Of(on)], left) {
				s[atom] = on
				return true
			}
		}
		return false
	}
	return extend(c, t.Cost(c).Guesses())
}

// Changes returns the condition that the atoms which a setting moves off their free side are as it has them.
func (t *Table) Changes(s Setting) Cond {
	all := True
	for _, atom := range t.Changed(s) {
		at := level(atom)
		if min(t.prices[atom][0], t.prices[atom][1]) == Free {
			at |= known
		}
		all = t.And(all, t.intern(at, False, True)^Of(!s[atom]))
	}
	return all
}
