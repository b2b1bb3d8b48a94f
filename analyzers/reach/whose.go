package reach

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
)

// The reasons for which a refusal of the API server is the user's to mend.
const (
	LeftToFill    Doubt = "the default is left for the user to fill"
	LeftToSupply  Doubt = "the templates print what is missing once the user asks for it"
	UsersOwn      Doubt = "it is a value of the user's that is refused"
	UsersConflict Doubt = "it takes two values that disagree, and the user can change either"
	ReleaseName   Doubt = "the length depends on the name of the release"
)

// Grounds is what a refusal of the API server rests on.
type Grounds struct {
	// When is a condition under which it is given. IsLeast is set if that holds no change which it can do without.
	When    cond.Cond
	IsLeast bool
	// Fields holds the refused field, and those that it disagrees with.
	Fields []Field
	// IsBlank is set when the refusal goes once the empty defaults and the placeholders are filled.
	IsBlank bool
	// IsNull is set when the fault is only a null in a field that may be left out. IsWanted is set if the
	// object is of little use without that field all the same: it is a list, a map, a name or an address.
	IsNull, IsWanted bool
	// IsNamedByRelease is set for a text that is too long, and that holds the release's name.
	IsNamedByRelease bool
	// IsJoined is set for a text that is refused only when changes bring several values together in it.
	IsJoined bool
	// Supplied is the condition that the templates print what is missing or empty.
	Supplied cond.Cond
}

// Field is a field of an object that has a part in a refusal.
type Field struct {
	// When is the condition that it is printed.
	When cond.Cond
	// Prints holds the values that are printed in it, at any depth. IsValue is set when the field's own value depends on them.
	Prints  []*values.Node
	IsValue bool
}

// WhoseFault returns the reason to leave a refusal to the user, if there is one. The chart is at
// fault when its own text, or a default that is meant to work, is refused once its switches are on.
func (f *Facts) WhoseFault(g Grounds) Doubt {
	setting := f.Conds.Solve(g.When)
	under, changes := f.Under(setting, 0), f.Conds.Changed(setting)
	isChosen := func(field Field) bool { return slices.ContainsFunc(field.Prints, under.Sets) }
	isEmptied := func(n *values.Node) bool {
		return values.Truth(n.Default) && !f.Conds.Holds(f.PathTruth(n), setting) && !n.InItem
	}
	// filled holds the values that must change, other than switches.
	var filled []*values.Node
	for _, atom := range changes {
		if n := f.TopicOf(atom).Node; g.IsLeast && n != nil && (values.KindOf(n.Default) != values.Bool || n.InItem) && !slices.Contains(filled, n) {
			filled = append(filled, n)
		}
	}
	switch {
	case g.IsNamedByRelease:
		return ReleaseName
	case g.IsNull && (len(changes) == 0 || filled == nil && !g.IsWanted):
		return ""
	case g.IsBlank:
		return LeftToFill
	case f.Conds.Possible(f.Conds.And(g.When, g.Supplied)):
		return LeftToSupply
	case len(g.Fields) == 1 && isChosen(g.Fields[0]), (len(g.Fields) > 1 || g.Supplied != cond.False) && slices.ContainsFunc(filled, isEmptied):
		return UsersOwn
	case g.IsJoined:
		return UsersConflict
	}
	for i, field := range g.Fields {
		for j, other := range g.Fields {
			// Text that is printed whenever a value is leaves the user no way to use that value.
			isAvoidable := !f.Conds.Implies(field.When, other.When)
			if i != j && isChosen(field) && (other.IsValue || !field.IsValue && isAvoidable) ||
				g.IsLeast && isAvoidable && !f.Conds.Implies(other.When, field.When) && f.areOptions(field, other, setting, len(filled)) {
				return UsersConflict
			}
		}
	}
	return ""
}

// areOptions reports whether two fields, of which each can be printed without the other, are the user's to keep apart.
// Two switches alone are not: the chart offers both. filled counts the other values that bring the two together.
func (f *Facts) areOptions(field, other Field, setting cond.Setting, filled int) bool {
	isOwn := func(n *values.Node) bool { return !slices.Contains(other.Prints, n) }
	return filled > 1 || other.Prints != nil && slices.ContainsFunc(field.Prints, isOwn) ||
		filled == 1 && f.Conds.Possible(f.Conds.And(f.Conds.Changes(setting), f.Conds.And(field.When, other.When.Not())))
}

// Usual narrows a condition to the values that somebody would really set, and reports false if it needs odd ones.
func (f *Facts) Usual(c cond.Cond) (cond.Cond, bool) {
	c, odd := f.plausible(c)
	return c, odd == 0
}

// Passing returns the least changes that meet a condition in a frame and that the chart itself does not refuse.
func (f *Facts) Passing(frame *flow.Frame, when cond.Cond) (cond.Setting, bool) {
	route, ok := f.Route(frame, when)
	if !ok {
		return nil, false
	}
	return f.Conds.Solve(route.passing), true
}

// DoubtOfOption returns the reason, if any, not to say that an object lacks a field, where a value chooses its kind or its
// apiVersion. object and field are the conditions that each is printed. A field that takes a change of its own is for another choice.
func (f *Facts) DoubtOfOption(object, field cond.Cond) Doubt {
	if f.Conds.Cost(field) > f.Conds.Cost(object) {
		return UsersConflict
	}
	return ""
}
