package refs

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// OutOfOrder returns what stops a first install of the render: a hook that waits for an object which comes
// after it, and a custom resource that comes with its definition. installed reports whether crds/ defines a kind.
func (r *Render) OutOfOrder(installed func(apiVersion, kind string) bool) []Fault {
	definitions := map[[2]string]object{}
	for _, o := range r.objects {
		if o.kind == "CustomResourceDefinition" {
			definitions[[2]string{o.text("spec", "group"), o.text("spec", "names", "kind")}] = o
		}
	}
	var faults []Fault
	for _, o := range r.objects {
		turn := o.turn()
		if d, ok := definitions[[2]string{o.group, o.kind}]; ok && IsLookedUpEarly(turn, d.turn()) && !installed(o.text("apiVersion"), o.kind) {
			faults = append(faults, Fault{Cause: NotDefined, From: o.index, Path: kubetypes.Path{}.Key("kind"), Kind: o.kind, Name: d.name, Near: d.index, Need: Start})
		}
		if turn.Phase != PreInstall || !IsAwaited(o.group, o.kind) {
			continue
		}
		for _, ref := range o.references() {
			targets := r.named[ref.to]
			if targets != nil && !slices.ContainsFunc(targets, func(t object) bool { return !t.turn().Follows(turn) }) {
				faults = append(faults, ref.fault(NotYet, ref.holder.path.Key(ref.Name), targets[0].index))
			}
		}
	}
	return faults
}

// IsLookedUpEarly reports whether Helm looks up the kind of a custom resource before it has created the definition.
// It looks up the kinds of all ordinary objects before it runs any hook.
func IsLookedUpEarly(resource, definition Turn) bool {
	return definition.Phase != Skipped && (resource.Phase == Ordinary || resource.Phase == PreInstall && definition.Follows(resource))
}
