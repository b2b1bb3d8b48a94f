package cond

// Guard is a test that a walk has passed, with those that it passed before. Nil is no test at all.
type Guard struct {
	holds  Cond
	parent *Guard
	depth  int
}

// Then returns the guard of a walk that passes one more test.
func (g *Guard) Then(holds Cond) *Guard {
	if g == nil {
		return &Guard{holds: holds}
	}
	return &Guard{holds, g, g.depth + 1}
}

// Since returns the condition of the tests that g has passed since an earlier guard, or of all of them for nil.
func (t *Table) Since(g, earlier *Guard) Cond {
	passed := True
	for ; g != nil; g = g.parent {
		for earlier != nil && earlier.depth > g.depth {
			earlier = earlier.parent
		}
		if g == earlier {
			break
		}
		passed = t.And(passed, g.holds)
	}
	return passed
}
