package values

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartlint/chartlint/chart"
)

// coalesced returns the defaults of a release in which only some dependencies take part.
func (t *Tree) coalesced(takesPart func(*chart.Chart) bool) *entry {
	var given *entry
	if t.given != nil {
		given = t.given.root
	}
	defaults := spreadGlobals(t.chart, t.defaultsOf(t.chart, given, takesPart), takesPart)
	if t.Helm == 4 {
		return withoutNulls(defaults)
	}
	return defaults
}

func everyChart(*chart.Chart) bool { return true }

// defaultsOf returns a chart's values.yaml laid over those of its subcharts
// and over what it imports from them. given is the user's section for the chart.
func (t *Tree) defaultsOf(c *chart.Chart, given *entry, takesPart func(*chart.Chart) bool) *entry {
	own := cmp.Or(t.read(c.Values, FromDefaults), emptyMap(""))
	subs := slices.DeleteFunc(slices.Clone(c.Subcharts), func(sub *chart.Chart) bool { return !takesPart(sub) })
	for _, sub := range subs {
		section, under := own.part(sub.Name), t.defaultsOf(sub, given.part(sub.Name), takesPart).named(sub.Name)
		if section.isMap() {
			// Helm 4 drops a null before it meets the subchart's default, unless the user has values for that subchart.
			if t.Helm == 4 && given.part(sub.Name) == nil {
				section = withoutNulls(section)
			}
			under = overlay(section, under)
		}
		own = own.with(under)
	}
	var imported *entry
	for _, sub := range subs {
		imported = overlay(imported, importsFrom(sub, own))
	}
	return overlay(own, imported)
}

// checkSections notes where a chart has something other than a map for a subchart.
func (t *Tree) checkSections(c *chart.Chart) {
	for _, sub := range c.Subcharts {
		if section := t.files[c.Values].part(sub.Name); section != nil && !section.isMap() {
			t.Problems = append(t.Problems, Problem{
				Span:    section.Key,
				Message: fmt.Sprintf("%s is %s, where Helm needs a map of that dependency's values", sub.Name, KindOf(section.Value)),
				// Helm 4 drops the null only after it has gone through the declared dependencies.
				OnlyHelm3: section.Value == nil && len(c.Meta.Dependencies) == 0,
			})
		}
	}
}

// importsFrom returns what the import-values of a subchart bring into the values of its parent, or nil.
func importsFrom(sub *chart.Chart, parent *entry) (imported *entry) {
	for _, each := range importsOf(sub.Dependency) {
		if table := parent.part(sub.Name).at(each.child); table.isMap() {
			imported = overlay(imported, nest(each.parent, table))
		}
	}
	return imported
}

// valueImport is one item of import-values: a path in the dependency and one in its parent.
type valueImport struct{ child, parent []string }

func importsOf(dependency *helmchart.Dependency) []valueImport {
	if dependency == nil {
		return nil
	}
	var imports []valueImport
	for _, item := range dependency.ImportValues {
		switch item := item.(type) {
		case string:
			imports = append(imports, valueImport{child: splitPath("exports." + item)})
		case map[string]any:
			imports = append(imports, valueImport{splitPath(fmt.Sprint(item["child"])), splitPath(fmt.Sprint(item["parent"]))})
		}
	}
	return imports
}

func splitPath(path string) []string {
	if path == "." {
		return nil
	}
	return strings.Split(path, ".")
}

// nest returns a map that holds e at the path.
func nest(path []string, e *entry) *entry {
	for _, name := range slices.Backward(path) {
		e = (&entry{Known: e.Known, mention: e.mention}).withParts([]*entry{e.named(name)})
	}
	return e
}

// disownImports marks the paths that a dependency with unknown values fills in its parent.
func disownImports(parent *Node, dependency *helmchart.Dependency) {
	for _, each := range importsOf(dependency) {
		n := parent
		for _, key := range each.parent {
			// The import may also be what declares the maps on the way.
			if n = n.Child(key); !n.Declared {
				break
			}
		}
		n.disown()
	}
}
