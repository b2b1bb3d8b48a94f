package kube

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
)

// Annotation returns the values of one of a resource's annotations. A map of the user's counts with its default entries.
func (g *Graph) Annotation(r *Resource, key string) []Wording { return g.annotation(r, key) }

// InPhase returns the condition that Helm surely creates a resource in a phase of a first install.
func (g *Graph) InPhase(r *Resource, phase refs.Phase) cond.Cond {
	events := g.annotation(r, refs.HookAnnotation)
	if phase != refs.Ordinary {
		return g.where(events, func(w Wording) bool { return w.IsExact() && refs.PhaseOf(w.Text) == phase })
	}
	mayBeHook := cond.False
	for _, annotations := range r.Node.Find("metadata", "annotations") {
		for n := range annotations.Children() {
			if n.Kind != layout.Splice && hidesEntries(n) || n.Kind == layout.Splice && n.Value.IsUnknown() {
				mayBeHook = g.conds.Or(mayBeHook, n.When)
			}
		}
	}
	return g.conds.Or(mayBeHook, g.where(events, func(Wording) bool { return true })).Not()
}

// turn is when Helm creates an object, on the paths where that is known.
type turn struct {
	refs.Turn
	when cond.Cond
}

func (g *Graph) turnsOf(o Object) []turn {
	var turns []turn
	add := func(t refs.Turn, when cond.Cond) {
		if when = g.conds.And(when, o.Name.When); g.conds.Possible(when) {
			turns = append(turns, turn{t, when})
		}
	}
	add(refs.Turn{Phase: refs.Ordinary}, g.InPhase(o.Resource, refs.Ordinary))
	add(refs.Turn{Phase: refs.Later}, g.InPhase(o.Resource, refs.Later))
	early := g.InPhase(o.Resource, refs.PreInstall)
	if early == cond.False {
		return turns
	}
	weights := g.annotation(o.Resource, refs.WeightAnnotation)
	add(refs.Turn{Name: o.Name.Text}, g.conds.And(early, g.where(weights, func(Wording) bool { return true }).Not()))
	for _, w := range weights {
		if w.IsExact() {
			add(refs.Turn{Weight: refs.WeightOf(w.Text), Name: o.Name.Text}, g.conds.And(early, w.When))
		}
	}
	return turns
}

// Premature is something that a first install needs before Helm has created it, on the paths where When holds.
type Premature struct {
	From *Resource
	// At is the scalar that names what is needed.
	At *layout.Node
	// Needed is that object, which Helm creates at Turn. Own is the turn of From.
	Needed    Object
	Name      string
	Turn, Own refs.Turn
	When      cond.Cond
}

// EarlyHooks returns the references of pre-install Jobs and Pods to objects that Helm creates after them.
func (g *Graph) EarlyHooks() []Premature {
	var found []Premature
	for _, r := range g.Resources {
		if !refs.IsAwaited(r.Group(), r.Kind) || g.InPhase(r, refs.PreInstall) == cond.False {
			continue
		}
		mentions := g.mentions(r)
		for _, hook := range g.objectsOf(r) {
			for _, own := range g.turnsOf(hook) {
				if own.Phase == refs.PreInstall {
					found = g.appendLateObjects(found, own, mentions)
				}
			}
		}
	}
	return found
}

func (g *Graph) appendLateObjects(found []Premature, own turn, mentions []mention) []Premature {
	for _, m := range mentions {
		for _, name := range m.names {
			objects := g.index(m.kind).byName[name.Text]
			if refs.IsAlwaysThere(m.kind, name.Text) {
				continue
			}
			when := g.conds.And(g.conds.And(name.When, own.when), g.flow.Upgrade().Not())
			var late []Premature
			for _, o := range objects {
				after := cond.False
				for _, t := range g.turnsOf(o) {
					// Which of two names comes first is not known where the user gives one.
					if byName := t.Phase == own.Phase && t.Weight == own.Weight; t.Follows(own.Turn) && (!byName || o.Name.IsExact() && !strings.ContainsFunc(own.Name, isMark)) {
						after = g.conds.Or(after, t.when)
						late = append(late, Premature{m.from, name.At, o, g.Show(name.Text), t.Turn, own.Turn, t.when})
					}
				}
				when = g.conds.And(when, g.conds.Or(after, o.Name.When.Not()))
			}
			for _, p := range late {
				if p.When = g.conds.And(p.When, when); g.conds.Cost(p.When) < cond.Guess {
					p.When = g.unless(p.When, g.unseen(kindName{m.kind, name.Text}))
					found = append(found, p)
				}
			}
		}
	}
	return found
}

func isMark(r rune) bool { return r < ' ' }

// EarlyResources returns the custom resources whose kind Helm looks up before it has created their definition in templates/.
// One under a test of the cluster may wait for the definition, and is left out.
func (g *Graph) EarlyResources() []Premature {
	var found []Premature
	definitions := map[[2]string][]Object{}
	for _, r := range g.Resources {
		if !strings.Contains(r.Group(), ".") || kubetypes.KindsOf(r.APIVersion) != nil {
			continue
		}
		id := [2]string{r.Group(), r.Kind}
		if _, ok := definitions[id]; !ok {
			definitions[id] = g.definitionsOf(r)
		}
		if definitions[id] != nil && !g.flow.DependsOnAPIs(r.When) && !g.flow.DependsOnLookup(r.When) {
			found = g.appendLateDefinitions(found, r, definitions[id])
		}
	}
	return found
}

func (g *Graph) appendLateDefinitions(found []Premature, r *Resource, definitions []Object) []Premature {
	for _, o := range g.objectsOf(r) {
		for _, own := range g.turnsOf(o) {
			for _, d := range definitions {
				for _, t := range g.turnsOf(d) {
					if refs.IsLookedUpEarly(own.Turn, t.Turn) {
						when := g.conds.And(g.conds.And(own.when, t.when), g.conds.And(r.When, g.flow.Upgrade().Not()))
						found = append(found, Premature{r, r.Node.Find("kind")[0], d, g.Show(d.Name.Text), t.Turn, own.Turn, when})
					}
				}
			}
		}
	}
	return found
}

// definitionsOf returns the documents that define the kind of a resource, unless crds/ has it.
func (g *Graph) definitionsOf(r *Resource) []Object {
	known := g.schemas.Definition(r.APIVersion, r.Kind)
	if known != nil && known.Origin == kubetypes.InCRDs {
		return nil
	}
	candidates := g.byKind["CustomResourceDefinition"]
	if known != nil && known.Origin == kubetypes.InTemplates {
		candidates = append(slices.Clip(candidates), g.packagedDefinitions(r.Kind)...)
	}
	var found []Object
	for _, d := range candidates {
		is := func(text string, path ...string) bool {
			return slices.ContainsFunc(g.at(d.Node, path...), func(w Wording) bool { return w.Text == text })
		}
		if d.Kind == "CustomResourceDefinition" && is(r.Kind, "spec", "names", "kind") && is(r.Group(), "spec", "group") {
			found = append(found, g.objectsOf(d)...)
		}
	}
	return found
}

// packagedDefinitions lays out those templates of packaged dependencies that may define a kind. Nothing else of theirs is laid out.
func (g *Graph) packagedDefinitions(kind string) []*Resource {
	var manifests []*layout.Manifest
	for _, frame := range g.flow.Roots {
		t := frame.Template
		if frame.Define == nil && t.Chart.Vendored && strings.Contains(t.File.Text, "CustomResourceDefinition") && strings.Contains(t.File.Text, kind+"\n") {
			manifests = append(manifests, layout.Of(g.flow, frame))
		}
	}
	return Analyze(g.schemas, g.flow, &layout.Facts{Manifests: manifests}).Resources
}
