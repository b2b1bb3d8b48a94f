package kube

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// Drifting is a value that an upgrade changes, in a field that cannot be updated.
type Drifting struct {
	Resource *Resource
	// Field is the key that cannot be updated, At the scalar or the splice below it, and Action what prints the value.
	Field, At *layout.Node
	Action    *layout.Trail
	Cause     sym.Drift
	When      cond.Cond
}

// fixedFields returns the paths of a resource that the API server lets no update change.
func fixedFields(r *Resource) []string {
	switch r.Group() + "/" + r.Kind {
	case "apps/Deployment", "apps/DaemonSet", "apps/ReplicaSet":
		return []string{"spec.selector"}
	case "apps/StatefulSet":
		return []string{"spec.selector", "spec.serviceName", "spec.volumeClaimTemplates"}
	case "batch/Job":
		return []string{"spec.selector", "spec.template"}
	case "/Pod":
		return []string{"spec.volumes", "spec.containers.[].env", "spec.containers.[].envFrom", "spec.containers.[].command", "spec.containers.[].args"}
	case "/PersistentVolumeClaim":
		return []string{"spec.selector", "spec.storageClassName", "spec.volumeName", "spec.dataSource"}
	case "/ConfigMap", "/Secret":
		return refs.KeyFields()
	case "rbac.authorization.k8s.io/RoleBinding", "rbac.authorization.k8s.io/ClusterRoleBinding":
		return []string{"roleRef"}
	case "storage.k8s.io/StorageClass":
		return []string{"provisioner", "parameters"}
	}
	return nil
}

// Drifting returns the values that would make an upgrade fail although the user changes nothing, the nearest to the defaults first.
func (g *Graph) Drifting() []Drifting {
	var found []Drifting
	for _, r := range g.Resources {
		fixed := cond.True
		if r.Is("ConfigMap") || r.Is("Secret") {
			fixed = g.where(g.at(r.Node, "immutable"), func(w Wording) bool { return w.Text == "true" })
		}
		if fixed == cond.False {
			continue
		}
		for _, path := range fixedFields(r) {
			for _, field := range r.Node.Find(strings.Split(path, ".")...) {
				for _, d := range g.driftsBelow(nil, field) {
					d.Resource, d.Field, d.When = r, field, g.conds.And(g.conds.And(d.When, fixed), g.isUpdated(r, d.Cause))
					found = append(found, d)
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Drifting) int { return cmp.Compare(g.conds.Cost(a.When), g.conds.Cost(b.When)) })
	return found
}

func (g *Graph) driftsBelow(found []Drifting, parent *layout.Node) []Drifting {
	for n := range parent.Children() {
		look := func(v *sym.Value, action *layout.Trail, when cond.Cond) {
			g.flow.Drifts(v, when, func(cause sym.Drift, when cond.Cond) {
				found = append(found, Drifting{At: n, Action: action, Cause: cause, When: when})
			})
		}
		if n.Value != nil {
			look(n.Value, n.At.Trail, n.When)
		}
		n.Text.Printed(g.conds, sym.Versioned|sym.Random, n.When, look)
		found = g.driftsBelow(found, n)
	}
	return found
}

// isUpdated is the condition that an upgrade in which something drifts sends a resource to an object that exists.
func (g *Graph) isUpdated(r *Resource, cause sym.Drift) cond.Cond {
	upgrade := g.flow.Upgrade()
	// What is printed for an install alone, or for upgrades alone, is not there on both sides.
	if g.conds.Implies(r.When, upgrade.Not()) || g.flow.DependsOnLookup(r.When) {
		return cond.False
	}
	updated := g.conds.And(r.When, g.InPhase(r, refs.Ordinary))
	// A Job that is deleted when it is done is created anew, and so is a hook of Argo CD.
	gone := slices.Concat(g.at(r.Node, "spec", "ttlSecondsAfterFinished"), g.annotation(r, "argocd.argoproj.io/hook"))
	updated = g.conds.And(updated, g.where(gone, func(w Wording) bool { return w.Text != "" }).Not())
	for _, name := range r.Node.Find("metadata", "name") {
		for _, d := range g.driftsBelow(nil, name) {
			if d.Cause != sym.NewVersion || cause == sym.NewVersion {
				updated = g.conds.And(updated, d.When.Not())
			}
		}
		// A checksum in the name, or a part that is not known, may follow the same drift.
		updated = g.conds.And(updated, g.where(g.at(name), func(w Wording) bool { return !w.IsKnown() }).Not())
	}
	return updated
}
