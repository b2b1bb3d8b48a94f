package release

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// betweenObjects returns the faults that it takes several objects to see. That one is absent counts only if the render is complete.
func (c *check) betweenObjects(objects []object, isComplete bool) []*fault {
	contents := make([]map[string]any, len(objects))
	for i, o := range objects {
		contents[i] = o.content
	}
	render := refs.NewRender(contents, c.Namespace)
	var found []refs.Fault
	if !c.Applied {
		found = render.OutOfOrder(c.isInstalled)
	}
	if isComplete {
		found = append(found, render.Dangling()...)
	}
	faults := c.repeatedObjects(objects)
	for _, ref := range found {
		if f := c.brokenReference(objects, ref); f != nil {
			faults = append(faults, f)
		}
	}
	for _, f := range faults {
		f.template = ""
	}
	return faults
}

// isInstalled reports whether the cluster has a custom kind before Helm creates any object of the templates.
func (c *check) isInstalled(apiVersion, kind string) bool {
	served := slices.Concat(c.options.APIVersions, c.APIVersions, c.chart.schemas.Installed())
	given := (*kubetypes.Schemas).With(nil, c.options.CRDs).Definition(apiVersion, kind)
	return slices.Contains(served, apiVersion) || slices.Contains(served, apiVersion+"/"+kind) || given != nil && given.Origin == kubetypes.Given
}

// brokenReference returns the fault of a reference, or nil if the cluster may well satisfy it.
func (c *check) brokenReference(objects []object, ref refs.Fault) *fault {
	from := objects[ref.From]
	f := from.faultAt(ref.Path, false, ref.String())
	f.rule, f.severity, f.ifCaused = "dangling-ref", lint.Warning, true
	f.subject = fmt.Sprintf("%s of %s finds nothing", ref.Path, from)
	switch {
	case ref.Cause == refs.NotDefined:
		f.rule, f.severity, f.ifCaused, f.resemblance = "crd-order", lint.Error, false, nil
		f.subject = fmt.Sprintf("a first install fails on %s", from)
		f.help = func(*setting.Node) string {
			return "install the definition first, and name its version in --api-versions"
		}
	case ref.Cause == refs.NotYet:
		f.rule, f.subject = "hook-order", fmt.Sprintf("the hook %s cannot start", from)
	case ref.Cause == refs.NoVolume || ref.Need == refs.Idle:
		return nil // The API server tells of the one, and the other does no harm.
	case ref.Cause == refs.NoKey || ref.Cause == refs.NoPort:
	case ref.Near >= 0:
		f.help = func(*setting.Node) string { return fmt.Sprintf("did you mean %s?", objects[ref.Near]) }
	case ref.Cause == refs.NoObject && !c.gives(ref.Name):
		f.lacks, f.resemblance = true, nil
		f.excuse = func(v verdict, changes setting.Changes) bool { return !c.takesAway(v.node, changes, ref) }
	default:
		return nil // The user has named an object of the cluster.
	}
	return f
}

// gives reports whether one of the user's values is a text.
func (c *check) gives(text string) bool {
	for n := range c.root.All() {
		if n.Value == text {
			return true
		}
	}
	return false
}

// takesAway reports whether the release would have the object that a reference seeks but for a key, which does not leave it to the user.
func (c *check) takesAway(n *setting.Node, changes setting.Changes, ref refs.Fault) bool {
	release := c.chart.facts.hold()
	leavesToUser := reach.LeavesToUser(c.chart.facts.nodeOf(n))
	if release(); leavesToUser {
		return false
	}
	without := c.outcomeOf(changes.Without(n))
	return without != nil && slices.ContainsFunc(without.objects, func(o object) bool {
		return o.text("kind") == ref.Kind && o.text("metadata", "name") == ref.Name
	})
}

// repeatedObjects returns a fault for each object that has the identity of an earlier one. A hook replaces its namesake.
func (c *check) repeatedObjects(objects []object) (faults []*fault) {
	seen := map[[4]string]bool{}
	for _, o := range objects {
		apiVersion, kind, name := o.text("apiVersion"), o.text("kind"), o.text("metadata", "name")
		identity := [4]string{kubetypes.GroupOf(apiVersion), kind, cmp.Or(o.text("metadata", "namespace"), c.Namespace), name}
		if kubetypes.ClusterScoped(apiVersion, kind) {
			identity[2] = ""
		}
		if name == "" || kind == "" || o.hook() != "" {
			continue
		}
		if seen[identity] {
			f := o.faultAt(apiserver.PathOf("metadata", "name"), false, "Helm cannot create the second")
			f.rule, f.severity, f.subject = "duplicate-resource", lint.Error, fmt.Sprintf("the release has %s twice", o)
			if c.Applied {
				f.severity, f.reason = lint.Warning, "one of the two is lost"
			}
			faults = append(faults, f)
		}
		seen[identity] = true
	}
	return faults
}
