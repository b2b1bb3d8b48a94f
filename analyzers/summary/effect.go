package summary

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Effect is two sets of values that differ in one key, and that the manifests should differ under.
type Effect struct {
	Without, With map[string]any
	// Needs holds the paths whose tests lead to the key's use. Any other is only set to complete a section.
	Needs *concrete.Uses
}

// EffectOf returns the effect of a key, or of one below it, that is nearest to the defaults. Its values are nil if none is found.
func (s *Summary) EffectOf(n *values.Node) (effect Effect) {
	var used *values.Node
	best := cond.False
	consider := func(each *values.Node) {
		if _, ok := s.Printed().Paths[each]; ok && s.Flow.Conds.Cost(best) > cond.Change {
			if when := s.Printed().When(each); s.Flow.Conds.Cost(when) < s.Flow.Conds.Cost(best) {
				used, best = each, when
			}
		}
	}
	n.AnyBelow(func(below *values.Node) bool {
		consider(below)
		return false
	})
	for above := n.Parent; above != nil && used == nil; above = above.Parent {
		if consider(above); used != nil {
			used = n
		}
	}
	effect.Needs = concrete.AllUses(s.Flow)
	effect.Needs.AddCond(best)
	if effect.With, _ = s.reach.Least(best); effect.With == nil {
		return effect
	} else if used.InItem {
		effect.Without, effect.With = effectInItem(effect.With, used)
		return effect
	}
	effect.Without = values.Without(effect.With, n.Path())
	if !values.Has(effect.With, used.Path()) {
		values.Merge(effect.With, values.Nest(used.Path(), otherValue(used)))
	}
	if section := n.Parent; section.Parent != nil && !values.Truth(section.Default) && !values.Has(effect.Without, section.Path()) {
		// A test of the section must not tell the two apart.
		filler := values.Nest(append(section.Path(), Sample), Sample)
		values.Merge(effect.Without, filler)
		values.Merge(effect.With, filler)
	}
	return effect
}

// effectInItem gives a list one item, with and without a key.
func effectInItem(given map[string]any, n *values.Node) (without, with map[string]any) {
	path := n.Path()
	at := slices.Index(path, "[]")
	item, keys := n, path[at+1:]
	for !item.IsItem {
		item = item.Parent
	}
	if item.Parent.InItem || item.Parent.Parent == nil || !item.Parent.Kinds.May(values.List) || len(keys) == 0 {
		return nil, nil
	}
	entry, _ := item.Default.(map[string]any)
	changed := values.Copy(entry)
	values.Merge(changed, values.Nest(keys, otherValue(n)))
	return put(given, item.Parent, []any{values.Without(entry, keys)}), put(given, item.Parent, []any{changed})
}
