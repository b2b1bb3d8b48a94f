package summary

import (
	"maps"

	"github.com/chartlint/chartlint/analyzers/values"
)

// put lays a value at a path over what is given, which it does not change. Below an item, each entry gets it.
func put(given map[string]any, n *values.Node, value any) map[string]any {
	var way []*values.Node
	for ; n.Parent != nil; n = n.Parent {
		way = append(way, n)
	}
	var below func(at any, way []*values.Node) any
	below = func(at any, way []*values.Node) any {
		if len(way) == 0 {
			return value
		}
		n, rest := way[len(way)-1], way[:len(way)-1]
		if n.IsItem {
			if !values.Truth(at) {
				at = n.Parent.Default
			}
			return values.MapEntries(at, func(entry any) any { return below(entry, rest) })
		}
		table := map[string]any{}
		old, _ := at.(map[string]any)
		maps.Copy(table, old)
		table[n.Key] = below(table[n.Key], rest)
		return table
	}
	table, _ := below(given, way).(map[string]any)
	return table
}

// WithWholeItems returns some values with the keys added that each item needs: those that are printed with no test.
func (s *Summary) WithWholeItems(given map[string]any) map[string]any {
	table, _ := s.whole(s.Flow.Values.Root, given).(map[string]any)
	return table
}

func (s *Summary) whole(n *values.Node, value any) any {
	if item := n.FindItem(); item != nil && s.Printed().Within(item) {
		return values.MapEntries(value, func(entry any) any { return s.whole(item, entry) })
	}
	given, isMap := value.(map[string]any)
	if !isMap {
		return value
	}
	table := maps.Clone(given)
	for _, child := range n.Children() {
		if below, has := given[child.Key]; has {
			table[child.Key] = s.whole(child, below)
		} else if s.isNeededInItem(child) {
			table[child.Key] = Sample
			if child.Default != nil {
				table[child.Key] = child.Default
			}
		}
	}
	return table
}

func (s *Summary) isNeededInItem(n *values.Node) bool {
	return n.InItem && len(n.Children()) == 0 && s.Printed().Paths[n].Whole && n.Kinds.May(values.String) &&
		!s.Flow.Conds.Implies(s.Printed().When(n), s.Flow.PathTruth(n))
}
