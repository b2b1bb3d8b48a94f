package setting

import (
	"maps"

	"github.com/chartlint/chartlint/analyzers/values"
)

// Changes gives some nodes of a tree another value, or takes them out.
type Changes map[*Node]any

// removal is the type of Removed.
type removal struct{}

// Removed takes a node out when it stands in Changes.
var Removed removal

// Added holds keys that Changes lays over those of a map.
type Added map[string]any

// Filling returns a copy of the changes that also sets a path below a node, or the node itself.
func (c Changes) Filling(n *Node, path []string, value any) Changes {
	switch {
	case len(path) == 0:
	case n.Kind() == values.Map:
		earlier, _ := c[n].(Added)
		added := values.Copy(earlier)
		values.Merge(added, values.Nest(path, value))
		value = Added(added)
	default:
		value = values.Nest(path, value)
	}
	return c.With(func(*Node) any { return value }, n)
}

// Without returns a copy of the changes that also takes out some nodes.
func (c Changes) Without(nodes ...*Node) Changes {
	return c.With(func(*Node) any { return Removed }, nodes...)
}

// With returns a copy of the changes that also gives some nodes other values.
func (c Changes) With(value func(*Node) any, nodes ...*Node) Changes {
	with := make(Changes, len(c)+len(nodes))
	maps.Copy(with, c)
	for _, n := range nodes {
		with[n] = value(n)
	}
	return with
}

// Drops reports whether the changes take out a node, or one above it.
func (c Changes) Drops(n *Node) bool {
	for ; n != nil; n = n.Parent {
		if _, removed := c[n].(removal); removed {
			return true
		}
	}
	return false
}

// Values returns a copy of the values of a root, as the changes leave them.
func (n *Node) Values(changes Changes) map[string]any {
	table, _ := n.changed(changes).(map[string]any)
	return table
}

func (n *Node) changed(changes Changes) any {
	change, changed := changes[n]
	added, adds := change.(Added)
	if changed && !adds {
		return change
	}
	switch n.Kind() {
	case values.Map:
		table := make(map[string]any, len(n.Parts))
		for _, part := range n.Parts {
			if value := part.changed(changes); value != Removed {
				table[part.Name] = value
			}
		}
		values.Merge(table, added)
		return table
	case values.List:
		list := make([]any, 0, len(n.Parts))
		for _, part := range n.Parts {
			if value := part.changed(changes); value != Removed {
				list = append(list, value)
			}
		}
		return list
	}
	return n.Value
}
