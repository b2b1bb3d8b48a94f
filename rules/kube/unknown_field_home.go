package kube

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/rules/lint"
)

// maxHomes is the most levels that the advice offers for a field.
const maxHomes = 3

// homeOf returns the level that has the field: a bare key just before it, the nearest level above that does not
// print it already, a namesake of its parent, the levels just below, or the spec of the resource's pods.
func homeOf(p *lint.Pass, m *kube.Misfit) string {
	has := func(t *kubetypes.Type) bool { return t != nil && slices.Contains(t.Fields(), m.Field) }
	prints := func(owner *layout.Node, key string) bool {
		return slices.ContainsFunc(owner.Find(key), func(n *layout.Node) bool { return p.Flow.Conds.Possible(p.Flow.Conds.And(n.When, m.When)) })
	}
	for _, key := range slices.Backward(m.Node.BareKeysBefore()) {
		if has(m.Resource.TypeAt(key)) {
			return layout.PathName(key.Path())
		}
	}
	for n := m.Node.Parent; n != nil; n = n.Parent {
		if has(m.Resource.TypeAt(n)) && !prints(n, m.Field) {
			return layout.PathName(n.Path())
		}
	}
	path := m.Path()
	parent := path[:len(path)-1]
	if len(parent) > 0 && parent[len(parent)-1] == "metadata" && strings.ContainsAny(m.Field, "/.") {
		return layout.PathName(parent) + ".annotations or .labels"
	}
	for n := m.Node.Parent; n != nil && len(path) > 1; n = n.Parent {
		// A container and its pod each have a securityContext.
		if owner := path[len(path)-2]; has(m.Resource.TypeAt(n).Field(owner)) {
			return layout.PathName(append(n.Path(), owner))
		}
	}
	var homes, printed []string
	for _, name := range m.Type.Fields() {
		home := slices.Concat(parent, []string{name})
		if below := m.Type.Field(name); below.Shape == kubetypes.List && has(below.Elem()) {
			home = append(home, "[]")
		} else if !has(below) {
			continue
		}
		if homes = append(homes, layout.PathName(home)); len(m.Inside) == 0 && prints(m.Node.Parent, name) {
			printed = append(printed, layout.PathName(home))
		}
	}
	if printed != nil {
		homes = printed
	}
	if homes == nil {
		return podSpecWith(m)
	}
	return strings.Join(homes[:min(len(homes), maxHomes)], " or ")
}

// podSpecWith returns the path to the spec of a resource's pods, if that has the field.
func podSpecWith(m *kube.Misfit) string {
	for _, path := range [][]string{{"spec", "template", "spec"}, {"spec", "jobTemplate", "spec", "template", "spec"}} {
		t := m.Resource.Type
		for _, key := range path {
			t = t.Field(key)
		}
		if t != nil && slices.Contains(t.Fields(), m.Field) {
			return layout.PathName(path)
		}
	}
	return ""
}
