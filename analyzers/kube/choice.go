package kube

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
)

// HasInOtherChoice reports whether an unknown field is known to another kind or version
// that the user can give the object, since a value is printed in its kind or its apiVersion.
func (k *Facts) HasInOtherChoice(m *Misfit) bool {
	r := m.Resource
	has := func(apiVersion, kind string) bool {
		other := *r
		other.Type, other.Known = k.schemas.Lookup(apiVersion, kind)
		return other.Known && other.TypeAt(m.Node) != nil
	}
	return k.isUsersWord(r, "kind") && slices.ContainsFunc(kubetypes.KindsOf(r.APIVersion), func(kind string) bool { return has(r.APIVersion, kind) }) ||
		k.isUsersWord(r, "apiVersion") && slices.ContainsFunc(kubetypes.Versions(), func(version string) bool { return has(version, r.Kind) })
}

// isUsersWord reports whether a value is printed in a top-level field of a resource.
func (k *Facts) isUsersWord(r *Resource, field string) bool {
	isPath := func(part layout.Part) bool { return part.Value != nil && part.Value.IsPath() }
	for key := range r.Node.Named(field) {
		for n := range key.Children() {
			if n.Kind == layout.Scalar && slices.ContainsFunc(n.Text.Forms(k.flow.Conds, r.When), func(form layout.Form) bool {
				return slices.ContainsFunc(form.Parts, isPath)
			}) {
				return true
			}
		}
	}
	return false
}
