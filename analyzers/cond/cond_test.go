package cond

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Random formulas over five atoms are compared with their truth tables.
func TestAgreesWithTruthTables(t *testing.T) {
	table, random := NewTable(), rand.New(rand.NewPCG(1, 2))
	var conds []Cond
	var truths []uint32
	for _, truth := range []uint32{0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000} {
		_, c := table.NewAtom(Free, Change)
		conds, truths = append(conds, c), append(truths, truth)
	}
	byTruth := map[uint32]Cond{0: False, ^uint32(0): True}
	for range 3000 {
		i, j := random.IntN(len(conds)), random.IntN(len(conds))
		c, truth := table.And(conds[i], conds[j].Not()), truths[i]&^truths[j]
		if random.IntN(2) == 0 {
			c, truth = table.Or(conds[i].Not(), conds[j]), ^truths[i]|truths[j]
		}
		if earlier, ok := byTruth[truth]; ok {
			if earlier != c {
				t.Fatalf("function %08x is both %d and %d", truth, earlier, c)
			}
			continue
		}
		byTruth[truth] = c
		conds, truths = append(conds, c), append(truths, truth)
		row := 0
		setting := table.Solve(c)
		for _, atom := range table.Changed(setting) {
			row |= 1 << (atom - 1)
		}
		if truth>>row&1 == 0 || !table.Holds(c, setting) {
			t.Fatalf("row %05b does not satisfy %08x", row, truth)
		}
	}
}

func TestSolvePrefersChangesToGuesses(t *testing.T) {
	table := NewTable()
	a, ca := table.NewAtom(Free, Change)
	b, cb := table.NewAtom(Change, Free)
	_, guess := table.NewAtom(Guess, Guess)
	_, never := table.NewAtom(Free, Never)
	c := table.Or(table.And(ca, cb.Not()), guess)
	if got := table.Changed(table.Solve(c)); !slices.Contains(got, a) && table.Cost(c) < Guess {
		t.Errorf("changed %v, want %v", got, []Atom{a, b})
	}
	if got := table.Cost(table.And(ca, cb.Not())); got != 2*Change {
		t.Errorf("cost = %d, want two changes", got)
	}
	if table.Possible(table.And(ca, never)) {
		t.Error("a condition that needs an uninvited setting is possible")
	}
}
