package values

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/chart"
)

// IsGiven reports whether -f or --set gives the path a value other than null.
func (n *Node) IsGiven() bool { return !n.InItem && n.isSetBy(FromUser) }

func (n *Node) isSetBy(origin Origin) bool {
	return slices.ContainsFunc(n.Known, func(k Known) bool { return k.Origin == origin && k.Value != nil })
}

// takeGivenSection makes the map that -f or --set gives the default of a section which the chart leaves empty.
func (n *Node) takeGivenSection() {
	for _, known := range n.Known {
		if known.Origin == FromUser && KindOf(known.Value) == Map && !n.InItem && !Truth(n.Default) && n.Parent != nil {
			n.Default = known.Value
		}
	}
}

// Supplier returns a test of whether a values file that is kept with the chart, in ci/ or as *values*.yaml, gives a path a value.
func (t *Tree) Supplier() func(*Node) bool {
	// Helm does not read these files, so one that does not parse is no fault.
	files := sync.OnceValue(func() (decoded []any) {
		for name, file := range t.chart.Files {
			if isSide, _ := path.Match("*values*.y*ml", name); isSide && name != "values.yaml" {
				value, _ := Decode(file.AsYAML().Text)
				decoded = append(decoded, value)
			}
		}
		return decoded
	})
	return func(n *Node) bool {
		return !n.InItem && (n.isSetBy(FromCI) || slices.ContainsFunc(files(), func(value any) bool {
			for _, key := range n.Path() {
				table, _ := value.(map[string]any)
				value = table[key]
			}
			return value != nil
		}))
	}
}

// IsInReadme reports whether the README of a chart that sees the path spells it out, as a table of parameters does.
func (n *Node) IsInReadme() bool {
	return slices.ContainsFunc(n.tree.chart.All(), func(c *chart.Chart) bool {
		name, inside := n.pathIn(n.tree.Of(c))
		readme := c.Files["README.md"]
		return inside && readme != nil && (strings.Contains(readme.Text, "`"+name+"`") || strings.Contains(readme.Text, "| "+name+" "))
	})
}

// HasMixedKinds reports whether a known value of the path has another type than its default.
func (n *Node) HasMixedKinds() bool {
	return slices.ContainsFunc(n.Known, func(known Known) bool { return known.Value != nil && KindOf(known.Value) != KindOf(n.Default) })
}
