package kube

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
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
		// In a custom resource, a name that is partly unknown may be this one.
		asks := g.where(g.requestsOf(r, path), func(w Wording) bool { return w.Text == id.name || path == nil && w.MayBe(id.name) })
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

// requestsOf returns the names in the part of a resource in which it may ask for an object.
func (g *Graph) requestsOf(r *Resource, path []string) []Wording {
	names, ok := g.requests[r]
	if !ok {
		for _, n := range r.Node.Find(path...) {
			names = g.appendNames(names, n)
		}
		g.requests[r] = names
	}
	return names
}

// appendNames adds the scalars below a node whose keys say that they name something.
func (g *Graph) appendNames(names []Wording, n *layout.Node) []Wording {
	for child := range n.Children() {
		switch {
		case child.Kind == layout.Item, child.Kind == layout.Key && child.Key != "labels":
			names = g.appendNames(names, child)
		case child.Kind == layout.Scalar && naming.Says(n.Key, naming.Name, naming.Holder):
			names = append(names, g.scalar(child)...)
		}
	}
	return names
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
