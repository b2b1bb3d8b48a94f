// Package cond knows when things happen. A condition is a boolean function of
// atoms, kept as an interned binary decision diagram: equal conditions are equal
// numbers, and the two arms of a branch join back into what held before it.
//
// Each atom has a price for each of its two settings, so every condition also
// knows how far from the chart's defaults one must go to make it hold.
package cond

import "slices"

// Cond is a condition of one Table. Its lowest bit negates it.
type Cond uint32

// The two constant conditions.
const (
	False Cond = 0
	True  Cond = 1
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Of returns True or False.
func Of(b bool) Cond {
	if b {
		return True
	}
	return False
}

// Cost is the price of a setting. Each tier outweighs any sum of those below it.
type Cost uint32

// The tiers.
const (
	// Free is what holds under the defaults.
	Free Cost = 0
	// Change is one value changed in a way that the chart invites.
	Change Cost = 1
	// Guess is a test whose outcome the analysis cannot tie to values.
	Guess Cost = 1 << 12
	// Never is a setting that nobody is assumed to make.
	Never Cost = 1 << 24
)

// Guesses returns how many guesses the cost holds.
func (c Cost) Guesses() int { return int(c / Guess) }

// Atom numbers the atoms of a Table from 1.
type Atom uint32

// level orders the atoms in a diagram: the greatest is on top. An atom with a free side has the
// bit known set, so a path meets one whose sides both cost only where its outcome matters.
type level uint32

const known level = 1 << 31

func (l level) atom() Atom { return Atom(l &^ known) }

type node struct {
	level     level
	low, high Cond
	// cost is the cheapest way to make the node true, and to make it false.
	cost [2]Cost
}

type memo struct{ a, b, result Cond }

// maxSteps bounds one And. Past it the result is a condition that nothing can be reported under.
const maxSteps = 8_000

// Table holds the conditions of one analysis. It is not safe for concurrent use.
type Table struct {
	nodes  []node
	prices [][2]Cost
	slots  []uint32
	memos  []memo
	// steps counts those of the running And, and overflows the ones that took too many.
	steps, overflows int
	// seen marks the nodes that the count numbered visit has met.
	seen  []uint32
	visit uint32
}

// NewTable returns a table that holds only True and False.
func NewTable() *Table {
	return &Table{
		nodes:  []node{{cost: [2]Cost{Never, Free}}},
		prices: make([][2]Cost, 1),
		slots:  make([]uint32, 1<<11),
		memos:  make([]memo, 1<<9),
	}
}

// NewAtom returns a fresh atom, and the condition that it is true.
func (t *Table) NewAtom(ifFalse, ifTrue Cost) (Atom, Cond) {
	atom := Atom(len(t.prices))
	t.prices = append(t.prices, [2]Cost{ifFalse, ifTrue})
	if min(ifFalse, ifTrue) == Free {
		return atom, t.intern(level(atom)|known, False, True)
	}
	return atom, t.intern(level(atom), False, True)
}

// Cost returns the price of the cheapest setting under which c holds.
func (t *Table) Cost(c Cond) Cost { return t.nodes[c>>1].cost[c&1] }

// Price returns what one side of an atom costs.
func (t *Table) Price(atom Atom, on bool) Cost { return t.prices[atom][Of(on)] }

// Possible reports whether c can hold under settings that somebody may make.
func (t *Table) Possible(c Cond) bool { return t.Cost(c) < Never }

// And returns the condition that both hold.
func (t *Table) And(a, b Cond) Cond {
	t.steps = 0
	result := t.and(a, b)
	if t.steps > maxSteps {
		_, result = t.NewAtom(Never, Never)
		t.overflows++
	}
	return result
}

// Overflows returns how many results so far were given up, as too costly to work out.
func (t *Table) Overflows() int { return t.overflows }

// Or returns the condition that either holds.
func (t *Table) Or(a, b Cond) Cond { return t.And(a.Not(), b.Not()).Not() }

// If returns the condition that is a where c holds and b elsewhere.
func (t *Table) If(c, a, b Cond) Cond {
	if a == b {
		return a
	}
	return t.Or(t.And(c, a), t.And(c.Not(), b))
}

// Implies reports whether b holds wherever a does.
func (t *Table) Implies(a, b Cond) bool { return t.And(a, b.Not()) == False }

func (t *Table) and(a, b Cond) Cond {
	if a > b {
		a, b = b, a
	}
	switch {
	case a == False, a == b.Not():
		return False
	case a == True, a == b:
		return b
	}
	if m := t.memos[mix(0, a, b)&uint32(len(t.memos)-1)]; m.a == a && m.b == b {
		return m.result
	}
	if t.steps++; t.steps > maxSteps {
		return False
	}
	// The newest atom is on top, so adding a new test to a path costs one step.
	top := max(t.nodes[a>>1].level, t.nodes[b>>1].level)
	aLow, aHigh := t.split(a, top)
	bLow, bHigh := t.split(b, top)
	low, high := t.and(aLow, bLow), t.and(aHigh, bHigh)
	if t.steps > maxSteps {
		return False
	}
	result := t.intern(top, low, high)
	t.memos[mix(0, a, b)&uint32(len(t.memos)-1)] = memo{a, b, result}
	return result
}

// split returns c with the atom at a level false and with it true. No atom of c is above it.
func (t *Table) split(c Cond, at level) (low, high Cond) {
	n := &t.nodes[c>>1]
	if n.level != at {
		return c, c
	}
	return n.low ^ c&1, n.high ^ c&1
}

func (t *Table) intern(at level, low, high Cond) Cond {
	if low == high {
		return low
	}
	negated := low & 1
	low, high = low^negated, high^negated
	slot := t.find(at, low, high)
	if *slot != 0 {
		return Cond(*slot<<1) | negated
	}
	id := uint32(len(t.nodes))
	*slot = id
	price := t.prices[at.atom()]
	t.nodes = append(t.nodes, node{at, low, high, [2]Cost{
		min(price[0]+t.Cost(low), price[1]+t.Cost(high), Never),
		min(price[0]+t.Cost(low.Not()), price[1]+t.Cost(high.Not()), Never),
	}})
	if 2*len(t.nodes) > len(t.slots) {
		t.grow()
	}
	return Cond(id<<1) | negated
}

func (t *Table) find(at level, low, high Cond) *uint32 {
	for i := mix(at, low, high); ; i++ {
		slot := &t.slots[i&uint32(len(t.slots)-1)]
		if n := &t.nodes[*slot]; *slot == 0 || n.level == at && n.low == low && n.high == high {
			return slot
		}
	}
}

func (t *Table) grow() {
	t.slots = written[uint32](2 * len(t.slots))
	t.memos = written[memo](len(t.slots) / 4)
	t.nodes = slices.Grow(t.nodes, len(t.slots)/2+1-len(t.nodes))
	for id, n := range t.nodes[1:] {
		*t.find(n.level, n.low, n.high) = uint32(id + 1)
	}
}

// written returns zeros whose pages have been written to. A fresh page that is read first costs two faults.
func written[T uint32 | memo](length int) []T {
	zeros := make([]T, length)
	clear(zeros)
	return zeros
}

func mix(at level, a, b Cond) uint32 {
	return uint32((uint64(at)*0xd6e8feb86659fd93 + uint64(a)*0x9e3779b97f4a7c15 + uint64(b)*0xc2b2ae3d27d4eb4f) >> 32)
}
