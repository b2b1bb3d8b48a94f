package reach

import "github.com/chartlint/chartlint/analyzers/cond"

// Least returns the least values under which a condition holds, and whether any of them is odd.
// The chart may refuse them. They are nil if nobody sets such values.
func (f *Facts) Least(c cond.Cond) (values map[string]any, odd bool) {
	c, oddities := f.plausible(c)
	return f.valuesFor(c), oddities > 0
}

// LeastAccepted returns the least values under which a condition holds and no fail or required stops the render.
// They are nil if there are none.
func (f *Facts) LeastAccepted(c cond.Cond) map[string]any {
	route, ok := f.passable(Route{When: c})
	if !ok {
		return nil
	}
	return f.valuesFor(route.passing)
}

func (f *Facts) valuesFor(c cond.Cond) map[string]any {
	if !f.Conds.Possible(c) {
		return nil
	}
	s := f.solve(c, nil)
	s.passPartTests()
	return s.table(f.Values.Root, nil)
}
