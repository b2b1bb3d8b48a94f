package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/rules/lint"
)

func holdsData(o *summary.Object) bool {
	return o.Kind == "StatefulSet" || o.Kind == "PersistentVolumeClaim"
}

// mayStay reports whether an object comes from a dependency that the new version lacks in charts/, and may still render.
func (c *comparison) mayStay(o *summary.Object) bool {
	template := c.next.Chart.FullName + strings.TrimPrefix(o.Template, c.old.Chart.FullName)
	for _, owner := range c.next.Chart.All() {
		for _, absent := range owner.Absent {
			if strings.HasPrefix(template, owner.FullName+"/charts/"+chart.NameOf(absent)+"/") {
				return true
			}
		}
	}
	return false
}

// replacementOf returns the new object that most likely takes the place of one that is gone, or nil.
func (c *comparison) replacementOf(gone *summary.Object, old, next *summary.Inventory) *summary.Object {
	unpaired := func(of, other *summary.Inventory) []*summary.Object {
		return slices.DeleteFunc(slices.Clone(of.Objects), func(o *summary.Object) bool { return o.Kind != gone.Kind || other.Find(o.ID) != nil })
	}
	leaving, coming := unpaired(old, next), unpaired(next, old)
	for len(leaving) > 0 && len(coming) > 0 {
		// The nearest two pair off first.
		var from, to int
		for i, a := range leaving {
			for j, b := range coming {
				if remoteness(a, b) < remoteness(leaving[from], coming[to]) {
					from, to = i, j
				}
			}
		}
		if leaving[from] == gone {
			if own := c.next.Manifest(gone.Template); own != nil && own.Template.Name != coming[to].Template {
				return nil // Its own template has stopped printing it.
			}
			return coming[to]
		}
		leaving, coming = slices.Delete(leaving, from, from+1), slices.Delete(coming, to, to+1)
	}
	return nil
}

func remoteness(a, b *summary.Object) int {
	const otherTemplate = 1000
	if a.Template != b.Template {
		return otherTemplate + spell.Distance(a.Name, b.Name)
	}
	return spell.Distance(a.Name, b.Name)
}

func (c *comparison) renamedObject(r rupture, s scenario) lint.Finding {
	path, change := apiserver.PathOf("metadata", "name"), "is no longer rendered"
	f := lint.Finding{Help: "keep rendering it for these values, or tell users how to move their data"}
	if r.next != nil {
		change, f.Help = "is renamed to "+r.next.Name, "keep the old name, or tell users how to move their data"
		if r.next.Name == r.old.Name {
			path, change = path[:1].Key("namespace"), "moves to the namespace "+r.next.Namespace
		}
	}
	if c.Given != nil {
		f.Help = "back the data up before the upgrade"
	}
	f.Message = fmt.Sprintf("%s %s, so %s", nameOf(r.old), change, fateOf(r.old))
	c.blame(&f, r, s, path)
	return f
}

// fateOf says what an upgrade does with an object that the new release lacks.
func fateOf(o *summary.Object) string {
	switch {
	case o.Text("metadata", "annotations", refs.ResourcePolicyAnnotation) == "keep":
		return "it is left behind with its data"
	case o.Kind != "StatefulSet":
		return "the upgrade deletes it with its data"
	}
	return "the upgrade deletes it, and any claims of its pods are left behind with their data"
}
