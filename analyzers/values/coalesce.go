package values

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartlint/chartlint/chart"
)

// defaultsOf returns a chart's values.yaml laid over those of its subcharts
// and over what it imports from them.
func (t *Tree) defaultsOf(c *chart.Chart) *entry {
	own := cmp.Or(t.read(c.Values, FromDefaults), emptyMap(""))
	for _, sub := range c.Subcharts {
		section, under := own.part(sub.Name), t.defaultsOf(sub).named(sub.Name)
		if section.isMap() {
			under = overlay(section, under)
		} else if section != nil {
			t.Problems = append(t.Problems, Problem{
				Span:      section.Key,
				Message:   fmt.Sprintf("%s is %s, where Helm needs a map of that dependency's values", sub.Name, KindOf(section.Value)),
				OnlyHelm3: section.Value == nil,
			})
		}
		own = own.with(under)
	}
	var imported *entry
	for _, sub := range c.Subcharts {
		for _, each := range importsOf(sub.Dependency) {
			if table := own.part(sub.Name).at(each.child); table.isMap() {
				imported = overlay(imported, nest(each.parent, table))
			}
		}
	}
	return overlay(own, imported)
}

// spreadGlobals hands each chart's globals down to its subcharts.
func spreadGlobals(c *chart.Chart, values *entry) *entry {
	globals := values.part(globalKey)
	if !globals.isMap() {
		globals = emptyMap(globalKey)
	}
	for _, sub := range c.Subcharts {
		if section := values.part(sub.Name); section.isMap() {
			section = section.with(overlay(globals, section.part(globalKey)))
			values = values.with(spreadGlobals(sub, section))
		}
	}
	return values
}

// allGlobals merges the globals of every chart, the parent's first. It returns
// nil where no chart that renders has any.
func allGlobals(c *chart.Chart, values *entry) *entry {
	globals := values.part(globalKey)
	for _, sub := range c.Subcharts {
		below := allGlobals(sub, values.part(sub.Name))
		switch {
		case below == nil || sub.IsLibrary() && below.Key.File == nil:
		case globals.isMap():
			globals = overlay(globals, below)
		default:
			globals = below
		}
	}
	return globals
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
