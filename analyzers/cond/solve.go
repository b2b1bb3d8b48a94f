package cond

import (
	"maps"
	"slices"
)

// Setting fixes some atoms. The others keep their free side.
type Setting map[Atom]bool

// Solve returns the cheapest setting under which c holds. c must not be False.
func (t *Table) Solve(c Cond) Setting {
	setting := Setting{}
	for c > True {
		at := t.nodes[c>>1].level
		atom := at.atom()
		low, high := t.split(c, at)
		price := t.prices[atom]
		on := low == False || high != False && price[1]+t.Cost(high) < price[0]+t.Cost(low)
		setting[atom] = on
		if c = low; on {
			c = high
		}
	}
	return setting
}

// Changed returns the atoms that the setting moves off their free side, oldest first.
func (t *Table) Changed(s Setting) []Atom {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(atom Atom) bool {
		return t.prices[atom][Of(s[atom])] == Free
	})
}

// Holds reports whether c is surely true under the setting.
func (t *Table) Holds(c Cond, s Setting) bool {
	holds, _ := t.Decide(c, s)
	return holds
}

// Mentions reports whether c depends on an atom that matches.
func (t *Table) Mentions(c Cond, match func(Atom) bool) bool {
	seen := map[Cond]bool{}
	var visit func(Cond) bool
	visit = func(c Cond) bool {
		if c >>= 1; c == 0 || seen[c] {
			return false
		}
		seen[c] = true
		n := t.nodes[c]
		return match(n.level.atom()) || visit(n.low) || visit(n.high)
	}
	return visit(c)
}

// Len returns the number of nodes that the table holds.
func (t *Table) Len() int { return len(t.nodes) }

// Exceeds reports whether the diagram of c has more than limit nodes.
func (t *Table) Exceeds(c Cond, limit int) bool {
	if len(t.seen) < len(t.nodes) {
		t.seen = written[uint32](cap(t.nodes))
	}
	t.visit++
	return t.count(c>>1, limit) < 0
}

// count returns what is left of a budget after one is taken for each node not yet seen.
func (t *Table) count(id Cond, left int) int {
	for ; id != 0 && left >= 0 && t.seen[id] != t.visit; id = t.nodes[id].high >> 1 {
		t.seen[id] = t.visit
		left = t.count(t.nodes[id].low>>1, left-1)
	}
	return left
}
