package reach

import (
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// mayBeSet doubts the absence of a path on a route that may go along with setting it: one that changes the list item
// that it lies in, tests which sort of item that is, or sets a key that nothing documents, whose user has read the template.
// So does one that picks the mode which the path is known to go with.
func (t trial) mayBeSet() Doubt {
	n := t.fault.Absent
	if n == nil {
		return ""
	}
	setting := t.Conds.Solve(t.route.When)
	for atom := range setting {
		if tested := t.TopicOf(atom).Node; n.InItem && tested != nil && tellsItemsApart(tested) && !n.IsWithin(tested) && !tested.IsWithin(n) {
			return MayBeSet
		}
	}
	for _, atom := range t.Conds.Changed(setting) {
		switch set := t.TopicOf(atom).Node; {
		case set == nil || set == n:
		case set.InItem && n.InItem, isUndeclared(set) && n.IsWithin(set.Parent), t.picksModeOf(set, n):
			return MayBeSet
		}
	}
	return ""
}

// picksModeOf reports whether the route gives a word beside an absent key another value, and the chart shows that the two go together:
// a comment offers the key, or a section beside this one has both that word and the key.
func (t trial) picksModeOf(mode, absent *values.Node) bool {
	section := mode.Parent
	if word, _ := mode.Default.(string); word == "" || absent.Parent != section || absent.Declared {
		return false
	}
	picked, exact := t.scalar(mode)
	if word, _ := picked.(string); !exact || word == "" {
		return false
	}
	return absent.Documented || section.Parent != nil && slices.ContainsFunc(section.Parent.Children(), func(other *values.Node) bool {
		word, key := other.Find(mode.Key), other.Find(absent.Key)
		return word != nil && key != nil && key.Declared && word.Default == picked
	})
}

// DoubtOfSlip doubts that a key which values.yaml lacks is a slip, where the chart names it elsewhere.
func (f *Facts) DoubtOfSlip(n *values.Node) Doubt {
	if f.isSupplied(n) || n.IsInReadme() {
		return LeftToUser
	}
	return ""
}

// tellsItemsApart reports whether a path lies in an item, and is not the same in all the default ones.
func tellsItemsApart(n *values.Node) bool {
	return n.InItem && (n.Partial || slices.ContainsFunc(n.Known, func(known values.Known) bool {
		return known.Origin == values.FromDefaults && !reflect.DeepEqual(known.Value, n.Default)
	}))
}

// otherItems doubts what is known of the items of a list, on a route that takes other items than the known ones: a key that
// is no longer declared selects an older shape of them, or a test of another key picks some among several sorts.
func (t trial) otherItems() Doubt {
	v := t.fault.Culprit
	if v == nil || !v.IsPath() || !v.Node.InItem {
		return ""
	}
	n := v.Node
	if n.IsItem && n.Kinds.Is(values.Collection) && slices.ContainsFunc(t.paths, isUndeclared) || !n.IsItem && n.HasMixedKinds() && t.picksItems(n) {
		return OtherItems
	}
	return ""
}

// picksItems reports whether the route lets only some items of a list get to n, by comparing another of their keys.
func (t trial) picksItems(n *values.Node) bool {
	return slices.ContainsFunc(n.Parent.Children(), func(other *values.Node) bool {
		return other != n && slices.ContainsFunc(t.Asked(other).Equals, func(o sym.Option[any]) bool {
			return t.Conds.Implies(t.route.When, o.Holds) || t.Conds.Implies(t.route.When, t.PathEquals(other, o.Answer).Not())
		})
	})
}

// absentOnOldCluster doubts an absence that shows only on a branch for clusters which nobody runs any more.
func (t trial) absentOnOldCluster() Doubt {
	if t.fault.Absent == nil {
		return ""
	}
	return t.judge.DoubtOfOldCluster(t.route.When)
}

// DoubtOfEmpty doubts that a value is left empty under a condition which turns on nothing but that value:
// a mode that is named after it, or the switch of a section that holds no other.
func (f *Facts) DoubtOfEmpty(v *sym.Value, when cond.Cond) Doubt {
	if v == nil || !v.IsPath() || v.Node.Parent == nil {
		return ""
	}
	n, s := v.Node, f.solve(when, nil)
	if slices.ContainsFunc(s.paths, func(set *values.Node) bool {
		picked, _ := s.scalar(set)
		return set.Parent == n.Parent && (picked == n.Key || picked == true && len(n.Parent.Children()) == 2)
	}) {
		return LeftEmpty
	}
	return ""
}
