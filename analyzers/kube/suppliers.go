package kube

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/chart"
)

type kindName struct{ kind, name string }

// unseen returns the conditions under which a release may have an object although no resource is known by its name.
func (g *Graph) unseen(id kindName) []cond.Cond {
	var may []cond.Cond
	for _, o := range g.index(id.kind).vague {
		if o.Name.MayBe(id.name) {
			may = append(may, o.Name.When)
		}
	}
	for _, r := range g.byKind[""] {
		may = append(may, g.Installed(r))
	}
	for _, r := range g.byKind[id.kind] {
		may = append(may, r.Manifest.Unknown)
	}
	return slices.DeleteFunc(may, func(c cond.Cond) bool { return c == cond.False })
}

// made returns the condition that a controller or a Job may make an object that a chart refers to, or write to it.
func (g *Graph) made(from *chart.Chart, id kindName) cond.Cond {
	may := cond.False
	resource := refs.ScriptedResource(id.kind)
	for _, r := range g.Resources {
		if !isKin(r.Chart(), from) {
			continue
		}
		for _, job := range g.byKind["Job"] {
			if resource != "" && job.Chart() == r.Chart() && g.mayCreate(r, resource) {
				may = g.conds.Or(may, g.conds.And(g.Installed(r), g.Installed(job)))
			}
		}
		path, ok := refs.MakingPath(r.Group(), r.Kind, id.kind)
		if !ok {
			continue
		}
		asks := cond.False
		for _, n := range r.Node.Find(path...) {
			asks = g.conds.Or(asks, g.holds(n, id.name, path == nil))
		}
		if refs.MayRunPods(r.Group(), r.Kind) {
			asks = g.conds.Or(asks, g.where(g.at(r.Node, "metadata", "name"), func(w Wording) bool { return strings.HasPrefix(id.name, w.Text+"-") }))
		}
		may = g.conds.Or(may, g.conds.And(g.Installed(r), asks))
	}
	return may
}

// isKin reports whether two charts are one, or one depends on the other. Those that merely share a parent know nothing of each other.
func isKin(a, b *chart.Chart) bool {
	return strings.HasPrefix(a.FullName+"/", b.FullName+"/") || strings.HasPrefix(b.FullName+"/", a.FullName+"/")
}

// holds returns the condition that a text is a scalar below a node. A name that is partly unknown counts if it is loose.
func (g *Graph) holds(n *layout.Node, text string, loose bool) cond.Cond {
	holds := cond.False
	for child := range n.Children() {
		switch child.Kind {
		case layout.Key, layout.Item:
			if child.Key != "labels" {
				holds = g.conds.Or(holds, g.holds(child, text, loose))
			}
		case layout.Scalar:
			isName := loose && strings.HasSuffix(strings.ToLower(n.Key), "name")
			holds = g.conds.Or(holds, g.where(g.scalar(child), func(w Wording) bool { return w.Text == text || isName && w.MayBe(text) }))
		}
	}
	return holds
}

// mayCreate reports whether a resource is a role that lets its holder create one of some resources.
func (g *Graph) mayCreate(r *Resource, resources ...string) bool {
	grants := func(rule *layout.Node, field string, wanted ...string) bool {
		return slices.ContainsFunc(g.at(rule, field, "[]"), func(w Wording) bool { return w.Text == "*" || slices.Contains(wanted, w.Text) })
	}
	return (r.Kind == "Role" || r.Kind == "ClusterRole") && slices.ContainsFunc(r.Node.Find("rules", "[]"), func(rule *layout.Node) bool {
		return grants(rule, "verbs", "create") && grants(rule, "resources", resources...)
	})
}
