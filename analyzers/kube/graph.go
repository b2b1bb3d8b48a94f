package kube

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/chart"
)

// Graph is the objects of a release by their names, and the fields that name them. It fills as it is asked.
type Graph struct {
	*Facts
	speller
	conds    *cond.Table
	byKind   map[string][]*Resource
	kinds    map[string]*kindIndex
	requests map[*Resource][]Wording
}

// Object is a resource under one of its names. When holds where it is installed under that name.
type Object struct {
	*Resource
	Name Wording
}

// kindIndex holds the objects of one built-in kind.
type kindIndex struct {
	byName  map[string][]Object
	byChart map[*chart.Chart][]Object
	// vague holds those with a name that is not wholly known.
	vague []Object
}

// Graph returns the graph of the release.
func (k *Facts) Graph() *Graph {
	if k.graph != nil {
		return k.graph
	}
	g := &Graph{
		Facts: k, speller: k.newSpeller(usualRelease), conds: k.flow.Conds,
		byKind: map[string][]*Resource{}, kinds: map[string]*kindIndex{}, requests: map[*Resource][]Wording{},
	}
	for _, r := range k.Resources {
		if !refs.IsCustom(r.Group()) {
			g.byKind[r.Kind] = append(g.byKind[r.Kind], r)
		}
	}
	k.graph = g
	return g
}

// Chart returns the chart whose template prints the resource.
func (r *Resource) Chart() *chart.Chart { return r.Manifest.Frame.Template.Chart }

// objectsOf returns a resource under each of its names.
func (g *Graph) objectsOf(r *Resource) []Object {
	names := g.at(r.Node, "metadata", "name")
	if names == nil {
		names = []Wording{unknownAt(r.Node)}
	}
	var objects []Object
	installed := g.conds.And(r.Scope, r.Manifest.Frame.Enabled)
	for _, name := range names {
		if name.When = g.conds.And(name.When, installed); g.conds.Possible(name.When) {
			objects = append(objects, Object{r, name})
		}
	}
	return objects
}

func (g *Graph) index(kind string) *kindIndex {
	index := g.kinds[kind]
	if index != nil {
		return index
	}
	index = &kindIndex{byName: map[string][]Object{}, byChart: map[*chart.Chart][]Object{}}
	for _, r := range g.byKind[kind] {
		for _, o := range g.objectsOf(r) {
			if o.Name.IsKnown() {
				index.byName[o.Name.Text] = append(index.byName[o.Name.Text], o)
				index.byChart[r.Chart()] = append(index.byChart[r.Chart()], o)
			} else {
				index.vague = append(index.vague, o)
			}
		}
	}
	g.kinds[kind] = index
	return index
}

// mention is a field that names an object.
type mention struct {
	refs.Field
	from   *Resource
	holder *layout.Node
	kind   string
	// names hold where the field is installed and needs its object.
	names []Wording
}

// mentions returns the fields of a resource that name objects.
func (g *Graph) mentions(r *Resource) []mention {
	var found []mention
	collect := func(top *layout.Node, fields []refs.Field) {
		for _, field := range fields {
			for _, holder := range top.Find(field.Path...) {
				found = g.appendMentions(found, mention{Field: field, from: r, holder: holder})
			}
		}
	}
	collect(r.Node, refs.FieldsOf(r.Group(), r.Kind))
	if path, ok := refs.PodPath(r.Group(), r.Kind); ok {
		for _, pod := range r.Node.Find(path...) {
			collect(pod, refs.PodFields())
		}
	}
	return found
}

// appendMentions adds a mention once for each kind that it may name.
func (g *Graph) appendMentions(found []mention, m mention) []mention {
	names := g.at(m.holder, m.Name)
	if names == nil {
		return found
	}
	optional := g.where(g.at(m.holder, "optional"), func(w Wording) bool { return w.Text != "false" })
	elsewhere := g.where(g.at(m.holder, "namespace"), func(w Wording) bool { return w.Text != usualNamespace })
	needed := g.conds.And(g.Installed(m.from), g.conds.Or(optional, elsewhere).Not())
	kinds := []Word{{Text: m.Kind, When: cond.True}}
	if m.Kinds != nil && m.holder.Find("kind") != nil {
		kinds = slices.DeleteFunc(g.wordsOf(m.holder, "kind"), func(w Word) bool { return !slices.Contains(m.Kinds, w.Text) })
	}
	for _, kind := range kinds {
		m.kind, m.names = kind.Text, slices.Clone(names)
		for i := range m.names {
			m.names[i].When = g.conds.And(m.names[i].When, g.conds.And(needed, kind.When))
		}
		if m.kind != "" {
			found = append(found, m)
		}
	}
	return found
}

// installed returns the condition that one of some objects is installed.
func (g *Graph) installed(objects []Object) cond.Cond {
	holds := cond.False
	for _, o := range objects {
		holds = g.conds.Or(holds, o.Name.When)
	}
	return holds
}

// maxDetours bounds the excuses that one condition is steered around.
const maxDetours = 16

// unless narrows a condition so that no excuse holds on the cheapest way to it. Those
// that do not stand in that way are left out of it, which keeps it small in a large release.
func (g *Graph) unless(when cond.Cond, excuses []cond.Cond) cond.Cond {
	for range maxDetours {
		if !g.conds.Possible(when) {
			return cond.False
		}
		setting := g.conds.Solve(when)
		i := slices.IndexFunc(excuses, func(excuse cond.Cond) bool { return !g.conds.Holds(excuse.Not(), setting) })
		if i < 0 {
			return when
		}
		when = g.conds.And(when, excuses[i].Not())
	}
	return cond.False
}
