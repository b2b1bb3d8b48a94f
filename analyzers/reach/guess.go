package reach

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// guess doubts a route that needs a test to go one way, where no value is known to make it so.
func (t trial) guess() Doubt {
	for _, atom := range t.others {
		about := t.TopicOf(atom)
		switch {
		case t.Conds.Price(atom, t.setting[atom]) < cond.Guess:
		case about.Widened:
			return TooLarge
		case about.Value == nil || !t.canArrange(about.Value, t.setting[atom]):
			return Guess
		}
	}
	return ""
}

// canArrange reports whether it is plain how to make a test come out one way, although no condition says it.
func (t trial) canArrange(test *sym.Value, passes bool) bool {
	if part, ok := t.partTest(test); ok {
		return passes && (part.direct || part.isForCode())
	}
	return isWholeTest(test) || passes && test.IsLookupTest() || t.isUpToCaller(test)
}

// isUpToCaller reports whether a test is of the unknown argument of a library's define, and the fault is in the text or in
// that argument, not in a value that the test picks. The library's users may pass anything, so each such branch runs for some of them.
func (t trial) isUpToCaller(test *sym.Value) bool {
	root, culprit := t.route.Root, t.fault.Culprit
	isPassed := func(v *sym.Value) bool { return v.IsUnknown() && v.Contains(0, root.Arg.Same) }
	return root.Define != nil && isPassed(test) && (culprit == nil || culprit.IsConst() && culprit.Kinds == values.String || isPassed(culprit))
}

// staleTest doubts a route that leaves a test as the defaults have it, although it changes what the test looks at.
func (t trial) staleTest() Doubt {
	t.solution = t.judge.solve(t.route.When, t.fault.Given)
	t.passPartTests()
	moved, findsObject := map[*values.Node]bool{}, false
	for _, n := range t.paths {
		if moved[n] = true; n.IsItem {
			moved[n.Parent] = true
		}
	}
	for _, atom := range t.others {
		test := t.TopicOf(atom).Value
		findsObject = findsObject || test != nil && test.Has(sym.Lookup)
	}
	for atom, on := range t.setting {
		about := t.TopicOf(atom)
		part, isPart := t.partTest(about.Value)
		switch {
		case about.Node != nil && t.hasPart(about.Node) && t.contradicts(about.Node):
			return StaleTest
		case isPart && moved[part.node] && !slices.Contains(t.others, atom):
			// A text of the user's lacks the part, unless the route says which text it is.
			if value, exact := t.scalar(part.node); on != (exact && part.direct && part.passedBy(value)) {
				return StaleTest
			}
		case about.Value == nil, slices.Contains(t.others, atom), isWholeTest(about.Value), !on && isCodeTest(about.Value):
		case findsObject && about.Value.Has(sym.Lookup):
			return StaleTest // where one lookup has found something, another may be sure to
		case slices.ContainsFunc(pathsIn(about.Value), func(n *values.Node) bool { return moved[n] }):
			return StaleTest
		}
	}
	return ""
}

// contradicts reports whether a path that must have some part must also be empty, or be a constant.
func (t trial) contradicts(n *values.Node) bool {
	return t.Conds.Implies(t.route.When, t.PathTruth(n).Not()) || slices.ContainsFunc(t.Asked(n).Equals, func(o sym.Option[any]) bool {
		return t.Conds.Implies(t.route.When, o.Holds)
	})
}

// unparsed doubts a route that rests on what a values file that does not parse may declare.
func (t trial) unparsed() Doubt {
	if len(t.Values.Problems) > 0 && slices.ContainsFunc(t.paths, func(n *values.Node) bool { return n.Foreign }) {
		return Unparsed
	}
	return ""
}

// ancientCluster doubts a route that only a cluster from before the removal of the beta workloads takes, unless the user names such a one.
func (t trial) ancientCluster() Doubt {
	if t.DependsOnCluster(t.route.When) && t.judge.OnlyBefore(16, t.route.When) {
		return AncientCluster
	}
	return ""
}

// OnlyBefore reports whether a condition holds only on clusters older than Kubernetes 1.minor, guesses and odd values apart.
func (f *Facts) OnlyBefore(minor int, c cond.Cond) bool {
	doubts := func(c cond.Cond) int {
		c, odd := f.plausible(c)
		return f.Conds.Cost(c).Guesses() + odd
	}
	later := f.Conds.And(c, f.KubeAtLeast(minor))
	return !f.Conds.Possible(later) || doubts(later) > doubts(c)
}
