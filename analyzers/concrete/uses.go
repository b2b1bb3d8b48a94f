package concrete

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// Use is the way in which a path has a say in some output.
type Use struct {
	// Whole is set when its content is used, and not only tested.
	Whole bool
	// Site is an action that prints it. It is zero for a path that is only tested.
	Site chart.Site
	// way is the one that is nearest to the defaults.
	way way
}

// way leads to a part of some output.
type way struct {
	site  chart.Site
	guard *cond.Guard
	// cost adds up those of the guard's tests.
	cost cond.Cost
	// test, unless False, is a condition that is being looked into, and atom its test that the way goes on in.
	test cond.Cond
	atom cond.Atom
}

// Uses collects the paths that have a say in some values and conditions.
type Uses struct {
	Paths map[*values.Node]Use
	// Lossy is set when there is an unknown value, which other paths may have a say in.
	Lossy bool

	flow *flow.Facts
	// release is nil when every branch counts.
	release *Release
	// above holds the paths that have one of Paths below them.
	above  map[*values.Node]bool
	values map[*sym.Value]cond.Cost
	conds  map[cond.Cond]cond.Cost
}

// AllUses starts a collection that follows every branch.
func AllUses(f *flow.Facts) *Uses {
	return &Uses{
		Paths: map[*values.Node]Use{}, flow: f,
		above: map[*values.Node]bool{}, values: map[*sym.Value]cond.Cost{}, conds: map[cond.Cond]cond.Cost{},
	}
}

// Uses starts a collection that leaves out the branches which the release surely does not take.
func (r *Release) Uses() *Uses {
	u := AllUses(r.flow)
	u.release = r
	return u
}

// AddRoot adds what decides whether a root is rendered, and what it prints.
func (u *Uses) AddRoot(root *flow.Frame) {
	u.AddCond(root.Enabled)
	u.addUnder(root.Enabled, root.Output, way{})
}

// AddCond adds the paths that a condition hinges on.
func (u *Uses) AddCond(c cond.Cond) { u.addTest(c, way{}) }

// Within reports whether a path, or one below it, has a say.
func (u *Uses) Within(n *values.Node) bool {
	_, used := u.Paths[n]
	return used || u.above[n]
}

// Touches is Within, and also holds for a path in a section that is used whole or that a loop ranges over.
func (u *Uses) Touches(n *values.Node) bool {
	for above := n.Parent; above != nil; above = above.Parent {
		if item := above.FindItem(); u.Paths[above].Whole || item != nil && !n.IsWithin(item) && u.Within(item) {
			return true
		}
	}
	return u.Within(n)
}

// Relevant returns the part of some values that may have a say.
func (u *Uses) Relevant(given map[string]any) map[string]any {
	return u.relevant(u.flow.Values.Root, given)
}

func (u *Uses) relevant(n *values.Node, given map[string]any) map[string]any {
	if _, used := u.Paths[n]; used || n.FindItem() != nil && u.Within(n.FindItem()) {
		return given
	}
	kept := map[string]any{}
	for key, value := range given {
		child := n.Find(key)
		if child == nil || !u.Within(child) {
			continue
		}
		if section, isMap := value.(map[string]any); !isMap {
			kept[key] = value
		} else if section = u.relevant(child, section); len(section) > 0 {
			kept[key] = section
		}
	}
	return kept
}

// Sorted returns the paths in the order of their tree.
func (u *Uses) Sorted() []*values.Node {
	return slices.SortedFunc(maps.Keys(u.Paths), func(a, b *values.Node) int { return a.ID - b.ID })
}

// When returns a condition under which one of Paths has its say.
func (u *Uses) When(n *values.Node) cond.Cond {
	conds, w := u.flow.Conds, u.Paths[n].way
	when := conds.Since(w.guard, nil)
	if w.test == cond.False {
		return when
	}
	if when = conds.And(when, conds.Hinges(w.test, w.atom)); u.flow.TopicOf(w.atom).Node != n {
		return when
	}
	on := conds.Is(w.atom)
	return conds.And(when, on^cond.Of(conds.Cost(on) == cond.Free))
}

func (u *Uses) may(c cond.Cond) bool {
	if u.release == nil {
		return c != cond.False
	}
	holds, known := u.release.Holds(c)
	return holds || !known
}

func (u *Uses) note(n *values.Node, whole bool, w way) {
	use, known := u.Paths[n]
	if !known || w.cost < use.way.cost {
		use.way = w
	}
	if use.Whole = use.Whole || whole; whole && use.Site.Node == nil {
		use.Site = w.site
	}
	if u.Paths[n] = use; n.Source() != nil {
		u.note(n.Source(), whole, w)
	}
	for n = n.Parent; n != nil && !u.above[n]; n = n.Parent {
		u.above[n] = true
	}
}

func (u *Uses) addUnder(c cond.Cond, v *sym.Value, w way) {
	if !u.may(c) || !v.Has(sym.Variable|sym.Branching) {
		return
	}
	if c != cond.True {
		w.guard, w.cost = w.guard.Then(c), min(w.cost+u.flow.Conds.Cost(c), cond.Never)
	}
	u.add(v, w)
}

func (u *Uses) add(v *sym.Value, w way) {
	switch cost, met := u.values[v]; {
	case v.Form == sym.Ref:
		u.note(v.Node, w.test == cond.False, w)
		return
	case v.Form == sym.Const || v.Form == sym.Builtin || v.Form == sym.Dict && v.Name != "" || met && cost <= w.cost:
		return
	case v.Form == sym.Choice && isBlank(v):
		return // as around a fail
	case v.Form == sym.Print:
		w.site = v.Site
	case v.Form == sym.Unknown && v.Name == "":
		u.Lossy = true
	}
	u.values[v] = w.cost
	u.addTest(v.Cond, w)
	for i, arg := range v.Args {
		if v.Form == sym.Choice {
			u.addUnder(v.Cond^cond.Cond(i), arg, w)
		} else {
			u.addUnder(cond.True, arg, w)
		}
	}
	for _, entry := range v.Entries {
		u.addTest(entry.When, w)
		u.addUnder(entry.When, entry.Value, w)
	}
}

// isBlank reports whether a value is nothing but white space and comments on every branch.
func isBlank(v *sym.Value) bool {
	if text, isText := v.Str(); isText {
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "# ") {
				return false
			}
		}
		return true
	}
	return (v.Form == sym.Choice || v.Form == sym.Seq || v.Form == sym.Print) && !v.Has(sym.Variable) && v.Size() <= sym.MaxNarrowed &&
		!slices.ContainsFunc(v.Args, func(part *sym.Value) bool { return !isBlank(part) })
}

func (u *Uses) addTest(c cond.Cond, w way) {
	if c <= cond.True {
		return
	}
	// A test of several things costs what it takes to turn it.
	w.cost = min(w.cost+max(u.flow.Conds.Cost(c), u.flow.Conds.Cost(c.Not())), cond.Never)
	w.site, w.test = chart.Site{}, c
	u.addAtoms(c, w)
}

func (u *Uses) addAtoms(c cond.Cond, w way) {
	c &^= 1
	if cost, met := u.conds[c]; c == cond.False || met && cost <= w.cost {
		return
	}
	u.conds[c] = w.cost
	atom, ifFalse, ifTrue := u.flow.Conds.Top(c)
	if u.release == nil || u.may(ifFalse) && u.may(ifTrue.Not()) || u.may(ifTrue) && u.may(ifFalse.Not()) {
		u.addAtom(atom, w)
	}
	if u.release == nil || u.may(u.flow.Conds.Is(atom)) {
		u.addAtoms(ifTrue, w)
	}
	if u.release == nil || u.may(u.flow.Conds.Is(atom).Not()) {
		u.addAtoms(ifFalse, w)
	}
}

func (u *Uses) addAtom(atom cond.Atom, w way) {
	w.atom = atom
	switch about := u.flow.TopicOf(atom); {
	case about.Node != nil:
		u.note(about.Node, false, w)
	case about.Widened:
		u.addTest(about.Whole, w)
	case about.Value != nil:
		u.add(about.Value, w)
	}
}
