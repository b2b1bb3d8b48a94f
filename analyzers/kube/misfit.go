package kube

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Misfit is something that stands where its type is refused.
type Misfit struct {
	// Placement's Type is the type that refuses it, even inside a spliced value.
	Placement
	When cond.Cond
	// Field is set for a key that the type lacks. Otherwise Got is the kind found, or 0 for text that is not YAML.
	Field string
	Got   values.Kind
	// Text is the scalar as it is printed, where that is known.
	Text string
	// Inside is the way to it within a spliced value.
	Inside []string
	// Part is the printed value that causes it. It is zero for literal text.
	Part layout.Part
	// Source is the path of that value, and Known the evidence, where there are such.
	Source *values.Node
	Known  *values.Known
	// Follows is the key or item whose own misfit is the cause of this one, or nil.
	Follows *layout.Node
	// Intrusion is set when another key takes the entry from its parent.
	Intrusion *Intrusion
	// Unprinted is the key that the entry is written for, where that is printed on other paths only.
	Unprinted *layout.Node
}

// Path returns the YAML path of the misfit in its resource.
func (m *Misfit) Path() []string {
	path := m.Node.Path()[len(m.Resource.Node.Path()):]
	if m.Node.Kind == layout.Key && m.Field == "" || m.Node.Kind == layout.Item {
		return path[:len(path)-1]
	}
	return append(path, m.Inside...)
}

type soundKey struct {
	value *sym.Value
	t     *kubetypes.Type
}

// unchecked is the type below a node that is itself refused.
var unchecked = &kubetypes.Type{Shape: kubetypes.Any}

func (k *Facts) refuse(m Misfit) {
	if k.flow.Conds.Possible(m.When) && !k.isTooNew(m.Resource.APIVersion, m.Resource.Kind, m.When) {
		k.Misfits = append(k.Misfits, m)
	}
}

func (k *Facts) keyType(at Placement) *kubetypes.Type {
	t, n := at.Type, at.Node
	switch {
	case n.Key == "<<" || n.Text != nil && t.Shape == kubetypes.Object:
	case !t.Takes(values.Map, nil):
		if n == firstEntry(n) {
			k.refuse(Misfit{Placement: at, When: k.When(at), Got: values.Map})
		}
	case t.Field(n.Key) != nil:
		return t.Field(n.Key)
	default:
		k.refuse(Misfit{Placement: at, When: k.When(at), Field: n.Key})
	}
	return unchecked
}

func (k *Facts) itemType(at Placement) *kubetypes.Type {
	if at.Type.Takes(values.List, nil) {
		return at.Type.Elem()
	}
	if at.Node == firstEntry(at.Node) {
		k.refuse(Misfit{Placement: at, When: k.When(at), Got: values.List})
	}
	return unchecked
}

// firstEntry returns the first sibling of a node's kind: one wrong shape is one misfit.
func firstEntry(n *layout.Node) *layout.Node {
	for sibling := range n.Parent.Children() {
		if sibling.Kind == n.Kind {
			return sibling
		}
	}
	return n
}

// checkValue checks a value that toYaml prints, and so keeps the type of.
func (k *Facts) checkValue(m Misfit, v *sym.Value) {
	key := soundKey{v, m.Type}
	if m.Type.Shape == kubetypes.Any {
		return
	}
	sound, seen := k.sound[key]
	if !seen {
		// Most values are sound on every path, and many are spliced again and again.
		before, probe := len(k.Misfits), m
		probe.When = cond.True
		k.checkArms(probe, v)
		sound, k.Misfits = len(k.Misfits) == before, k.Misfits[:before]
		k.sound[key] = sound
	}
	if !sound {
		k.checkArms(m, v)
	}
}

func (k *Facts) checkArms(m Misfit, v *sym.Value) {
	k.flow.Arms(v, m.When, func(v *sym.Value, when cond.Cond) {
		m.When = when
		switch {
		case v.Form == sym.Ref:
			k.checkKnown(m, v.Node)
		case v.Form == sym.Choice || v.Form == sym.Unknown && v.Kinds == values.Any:
		case !m.Type.Takes(v.Kinds&^values.Nil, v.Const) && v.Kinds != values.Nil && (v.Kinds&^values.Nil)&(v.Kinds&^values.Nil-1) == 0:
			m.Got = v.Kinds &^ values.Nil
			k.refuse(m)
		case v.Form == sym.Dict || v.Form == sym.List:
			k.checkMembers(m, v)
		}
	})
}

func (k *Facts) checkMembers(m Misfit, v *sym.Value) {
	for _, member := range k.flow.Members(v) {
		inner := m
		inner.When = k.flow.Conds.And(m.When, member.When)
		if v.Form == sym.List {
			member.Key = "[]"
		}
		if member.Value.Form == sym.Ref {
			inner.Source = member.Value.Node
		}
		if k.descend(&inner, member.Key) {
			k.checkValue(inner, member.Value)
		}
	}
}

// descend moves a misfit-to-be one key down, and reports it if the type has no such key.
func (k *Facts) descend(m *Misfit, key string) bool {
	owner := m.Type
	m.Inside = append(slices.Clip(m.Inside), key)
	if m.Type = owner.Field(key); key == "[]" {
		m.Type = owner.Elem()
	}
	if m.Type == nil && !strings.Contains(key, "{{") {
		m.Type, m.Field = owner, key
		k.refuse(*m)
		return false
	}
	return m.Type != nil
}

func (k *Facts) checkKnown(m Misfit, n *values.Node) {
	for i, known := range n.Known {
		if known.Origin != values.FromDefaults && k.isForOldClusters(m.Resource) {
			continue // whoever wrote those values wrote them for one cluster
		}
		// An empty default is a placeholder here: the splice is what it prints once filled.
		if known.Origin != values.FromExample && (len(m.Inside) > 0 || values.Truth(known.Value)) {
			m.Source, m.Known = n, &n.Known[i]
			before := len(k.Misfits)
			k.checkPlain(m, known.Value)
			k.requireKnown(before, n, known)
		}
	}
}

// isForOldClusters reports whether a resource has a version that is gone, and that .Capabilities chooses.
func (k *Facts) isForOldClusters(r *Resource) bool {
	_, _, removed := kubetypes.Removed(r.APIVersion, r.Kind)
	return removed && k.flow.DependsOnCluster(r.When)
}

// requireKnown narrows the misfits from an index on to the paths that a known value takes.
func (k *Facts) requireKnown(from int, n *values.Node, known values.Known) {
	for i := from; i < len(k.Misfits); i++ {
		k.Misfits[i].When = k.flow.Conds.And(k.Misfits[i].When, k.flow.Holds(n, known.Value))
	}
}

func (k *Facts) checkPlain(m Misfit, value any) {
	if m.Type.Shape == kubetypes.Any {
		return
	}
	if text, _ := value.(string); !m.Type.Takes(values.KindOf(value), value) && !strings.Contains(text, "{{") {
		m.Got = values.KindOf(value)
		k.refuse(m)
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if inner := m; k.descend(&inner, key) {
				k.checkPlain(inner, value[key])
			}
		}
	case []any:
		for _, item := range value {
			if inner := m; k.descend(&inner, "[]") {
				k.checkPlain(inner, item)
			}
		}
	}
}
