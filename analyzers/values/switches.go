package values

import (
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartlint/chartlint/chart"
)

// Switches returns the paths that Helm reads to tell whether a dependency of a chart is on. The first
// condition that is a boolean decides. Without one, the dependency is off if a tag is false and none is true.
func (t *Tree) Switches(parent *chart.Chart, dependency *helmchart.Dependency) (conditions, tags []*Node) {
	if dependency == nil {
		return nil, nil
	}
	for path := range strings.SplitSeq(dependency.Condition, ",") {
		if path = strings.TrimSpace(path); path != "" {
			n := t.nodes[parent]
			for key := range strings.SplitSeq(path, ".") {
				n = n.Child(key)
			}
			conditions = append(conditions, n)
		}
	}
	for _, tag := range dependency.Tags {
		tags = append(tags, t.Root.Child("tags").Child(tag))
	}
	return conditions, tags
}

// enabledUnder returns the charts that the values of a release leave in it.
func enabledUnder(root *chart.Chart, release *entry) map[*chart.Chart]bool {
	enabled := map[*chart.Chart]bool{}
	var add func(*chart.Chart, *entry)
	add = func(c *chart.Chart, values *entry) {
		enabled[c] = true
		for _, sub := range c.Subcharts {
			if isEnabled(sub, values, release) {
				add(sub, values.part(sub.Name))
			}
		}
	}
	add(root, release)
	return enabled
}

// isEnabled reports whether a dependency's condition and tags leave it in the release.
func isEnabled(sub *chart.Chart, parent, release *entry) bool {
	if sub.Dependency == nil {
		return true
	}
	for condition := range strings.SplitSeq(strings.TrimSpace(sub.Dependency.Condition), ",") {
		if e := parent.at(splitPath(condition)); e != nil && KindOf(e.Value) == Bool {
			return Truth(e.Value)
		}
	}
	enabled := true
	for _, tag := range sub.Dependency.Tags {
		if e := release.part("tags").part(tag); e != nil && KindOf(e.Value) == Bool {
			if Truth(e.Value) {
				return true
			}
			enabled = false
		}
	}
	return enabled
}

// markSupplied gives a Supplier to the outermost paths that only a dependency with a switch declares.
func (t *Tree) markSupplied(sub *chart.Chart) {
	if sub.Dependency == nil || sub.Dependency.Condition == "" && len(sub.Dependency.Tags) == 0 {
		return
	}
	parent := t.nodes[sub.Parent]
	values := parent.evidence.first
	conditions, _ := t.Switches(sub.Parent, sub.Dependency)
	onByDefault := isEnabled(sub, values, t.defaults)

	var mark func(n *Node, brought, byOthers *entry)
	mark = func(n *Node, brought, byOthers *entry) {
		// Whoever turns a switch off supplies it, and the maps on the way to it.
		holdsSwitch := func(on *Node) bool { return on == n || onByDefault && on.IsWithin(n) }
		switch {
		case n == nil || brought == nil || n.IsGlobal():
		case byOthers == nil && !n.isSetAbove(sub) && !slices.ContainsFunc(conditions, holdsSwitch):
			n.Supplier = sub
		case brought.isMap():
			for _, part := range brought.parts {
				mark(n.Find(part.name), part, byOthers.part(part.name))
			}
		}
	}
	mark(parent.Find(sub.Name), values.part(sub.Name), nil)
	others := emptyMap("")
	for _, other := range sub.Parent.Subcharts {
		if other != sub {
			others = overlay(others, importsFrom(other, values))
		}
	}
	mark(parent, importsFrom(sub, values), others)
}

// isSetAbove reports whether the user, or a chart above a dependency, gives the path a value.
func (n *Node) isSetAbove(sub *chart.Chart) bool {
	for c := sub.Parent; c != nil && n.Declared; c = c.Parent {
		if c.Values != nil && n.evidence.first.Key.File == c.Values {
			return true
		}
	}
	return !n.Declared || slices.ContainsFunc(n.Known, func(k Known) bool { return k.Origin == FromUser })
}

// WithoutSupplier returns the Dormant node that a template finds at the path while its Supplier is off.
func (n *Node) WithoutSupplier() *Node {
	if n.dormant == nil {
		fromCI := slices.DeleteFunc(slices.Clone(n.evidence.others), func(e *entry) bool { return e.Origin != FromCI })
		n.dormant = n.tree.newNode(Node{Parent: n.Parent, Key: n.Key, Documented: true, Dormant: n.Supplier, source: n, standsIn: true}, evidence{others: fromCI})
		n.dormant.grow()
	}
	return n.dormant
}
