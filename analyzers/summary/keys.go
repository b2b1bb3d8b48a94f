package summary

import (
	"reflect"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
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

// otherValue returns a value for a path that is not its default.
func otherValue(n *values.Node) any {
	for _, other := range otherValues(n, nil) {
		if !reflect.DeepEqual(other, n.Default) {
			return other
		}
	}
	if list, _ := n.Default.([]any); len(list) > 0 {
		return list[1:]
	}
	return []any{Sample}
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

// ManifestsOf returns the roots whose output depends on one of the paths.
func (s *Summary) ManifestsOf(paths []*values.Node) []*flow.Frame {
	return slices.DeleteFunc(slices.Clone(s.Manifests), func(root *flow.Frame) bool {
		return !slices.ContainsFunc(paths, s.UsesOf(root).Within)
	})
}

// UsesOf returns the paths that have a say in one template.
func (s *Summary) UsesOf(root *flow.Frame) *concrete.Uses {
	if s.uses[root] == nil {
		s.uses[root] = s.usesOf([]*flow.Frame{root}, nil)
	}
	return s.uses[root]
}

// MayHideUse reports whether a manifest has an unknown value, and a template other than the notes spells a key out
// more often than the stops account for.
func (s *Summary) MayHideUse(n *values.Node) bool {
	path := n.Path()
	spelling := "." + strings.Join(path[max(len(path)-2, 0):], ".")
	return s.Printed().Lossy && slices.ContainsFunc(s.Manifests, func(root *flow.Frame) bool {
		return strings.Contains(root.Template.File.Text, spelling) &&
			!slices.ContainsFunc(s.Stops, func(stop *Stop) bool { return stop.Frame == root })
	})
}

// IsKindTested reports whether a template asks for the type of a path, and so may take it in several forms.
func (s *Summary) IsKindTested(n *values.Node) bool {
	return slices.ContainsFunc(s.Flow.TypeTests(), func(call *flow.Call) bool {
		return len(call.Args) > 0 && call.Context().Contains(sym.Variable, func(v *sym.Value) bool { return v.Node == n })
	})
}

// Meant returns the values that the chart invites for a path: its default, those of its own values files, what its
// schema lists and what its templates compare it with.
func (s *Summary) Meant(n *values.Node) (meant []any) {
	add := func(value any) {
		if value != nil && !slices.ContainsFunc(meant, func(other any) bool { return reflect.DeepEqual(value, other) }) {
			meant = append(meant, value)
		}
	}
	for _, known := range n.Known {
		if known.Origin != values.FromExample {
			add(known.Value)
		}
	}
	if on, isSwitch := n.Default.(bool); isSwitch {
		add(!on)
	}
	for _, text := range s.Flow.Candidates(n) {
		add(text)
	}
	for _, allowed := range n.Enum {
		add(allowed)
	}
	return meant
}
