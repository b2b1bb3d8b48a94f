package kube

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// Group returns the API group, which is empty for the core one.
func (r *Resource) Group() string {
	return kubetypes.GroupOf(r.APIVersion)
}

// Is reports whether the resource is of a kind in the core group.
func (r *Resource) Is(kind string) bool { return r.Kind == kind && r.APIVersion == "v1" }

// IsHook reports whether the resource may be a hook or a test, which Helm keeps out of the release.
func (r *Resource) IsHook() bool {
	const key = refs.HookAnnotation
	hasKey := func(v *sym.Value) bool {
		return slices.ContainsFunc(v.Entries, func(entry sym.Entry) bool { return entry.Key == key })
	}
	for _, annotations := range r.Node.Find("metadata", "annotations") {
		for n := range annotations.Children() {
			if n.Key == key || n.Kind == layout.Splice && n.Value.Contains(0, hasKey) {
				return true
			}
		}
	}
	return false
}

// IsWorkload reports whether the resource keeps pods running, and replaces them when its template changes.
func (r *Resource) IsWorkload() bool {
	return (r.Kind == "Deployment" || r.Kind == "StatefulSet" || r.Kind == "DaemonSet") && !refs.IsCustom(r.Group())
}

// Pod is a Pod or the pod template of a resource.
type Pod struct {
	Resource *Resource
	// Node holds the metadata and the spec.
	Node *layout.Node
}

// Pods returns the pods and pod templates of the release.
func (k *Facts) Pods() []Pod {
	var pods []Pod
	for _, r := range k.Resources {
		if path, ok := refs.PodPath(r.Group(), r.Kind); ok {
			for _, n := range r.Node.Find(path...) {
				pods = append(pods, Pod{r, n})
			}
		}
	}
	return pods
}

// Containers returns the items of containers and initContainers.
func (p Pod) Containers() []*layout.Node {
	return append(p.Node.Find("spec", "containers", "[]"), p.Node.Find("spec", "initContainers", "[]")...)
}

// Installed is the condition that a resource is printed by a chart that is part of the release.
func (k *Facts) Installed(r *Resource) cond.Cond {
	return k.flow.Conds.And(r.When, r.Manifest.Frame.Enabled)
}

// volumesOf returns the names that a pod's containers can mount.
func (r *Reader) volumesOf(p Pod) Names {
	names := Names{Open: p.Resource.Manifest.Unknown}
	r.Collect(&names, p.Node, "spec", "volumes", "[]", "name")
	if p.Resource.Kind == "StatefulSet" {
		r.Collect(&names, p.Resource.Node, "spec", "volumeClaimTemplates", "[]", "metadata", "name")
	}
	return names
}

// Ports returns the names of the ports of a pod's containers.
func (r *Reader) Ports(p Pod) Names {
	names := Names{Open: p.Resource.Manifest.Unknown}
	r.Collect(&names, p.Node, "spec", "containers", "[]", "ports", "[]", "name")
	for _, sidecar := range p.Node.Find("spec", "initContainers", "[]") {
		if len(sidecar.Find("restartPolicy")) > 0 {
			r.Collect(&names, sidecar, "ports", "[]", "name")
		}
	}
	return names
}

// Uses returns the names of the objects of a kind, ConfigMap or Secret, that a pod mounts or takes variables from.
func (r *Reader) Uses(p Pod, kind string) Names {
	var names Names
	for _, field := range refs.PodFields() {
		if field.Kind == kind {
			r.Collect(&names, p.Node, append(slices.Clip(field.Path), field.Name)...)
		}
	}
	return names
}

// SecretValues returns the scalars under a field, data or stringData, of the release's Secrets.
func (k *Facts) SecretValues(field string) []Placement {
	var found []Placement
	for _, r := range k.Resources {
		if !r.Is("Secret") {
			continue
		}
		for _, data := range r.Node.Find(field) {
			for key := range data.Children() {
				for n := range key.Children() {
					if n.Kind == layout.Scalar && n.Style != layout.Block && key.Kind == layout.Key {
						found = append(found, Placement{r, n, r.TypeAt(key)})
					}
				}
			}
		}
	}
	return found
}

// SameNamespace is the condition that two resources of one kind surely land in one namespace.
func (r *Reader) SameNamespace(a, b *Resource) cond.Cond {
	if kubetypes.ClusterScoped(a.APIVersion, a.Kind) {
		return cond.True
	}
	first, firstInRelease := r.namespace(a)
	second, secondInRelease := r.namespace(b)
	same := r.conds.And(firstInRelease, secondInRelease)
	for _, name := range first.List {
		same = r.conds.Or(same, r.conds.And(name.When, r.Has(second, name.Spelling)))
	}
	return same
}

// namespace returns what a resource gives as its namespace, and the condition that it is left to the release.
func (r *Reader) namespace(of *Resource) (Names, cond.Cond) {
	names := r.Names(of.Node, "metadata", "namespace")
	elsewhere := names.Open
	for _, name := range names.List {
		if len(name.holes) != 1 || name.holes[0].Name != sym.ReleaseNamespace || name.Text != name.holes[0].Const {
			elsewhere = r.conds.Or(elsewhere, name.When)
		}
	}
	return names, elsewhere.Not()
}
