// Package chart finds charts and loads them as Helm does, keeping the place of every file.
package chart

import (
	"path"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"gopkg.in/yaml.v3"
	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// Chart is a chart as it takes part in one release. A dependency with two
// aliases is two Charts that share their files.
type Chart struct {
	// Name is the alias, where the parent gives one.
	Name string
	// Path is the absolute path of the folder or archive.
	Path string
	// FullName is Helm's prefix for the chart's templates: parent/charts/name.
	FullName string
	// Meta is never nil. For a Chart.yaml that Helm refuses it holds what could be read.
	// Its Name is the chart's own, whatever the alias.
	Meta *helmchart.Metadata

	Parent    *Chart
	Subcharts []*Chart
	// Dependency is the parent's entry for this chart, if it has one.
	Dependency *helmchart.Dependency
	// Shadowed lists the charts in charts/ whose name another one there has taken.
	Shadowed []*Chart
	// Absent lists the dependencies that are declared, but neither in charts/ nor to be borrowed.
	Absent []*helmchart.Dependency
	// Vendored is set for a chart that came as an archive inside another chart, or
	// was borrowed: it gives context and is not linted.
	Vendored bool
	// Borrowed is set for a dependency that charts/ lacks, and that was read from
	// its file:// address or from the loader's Store.
	Borrowed bool

	// Manifest is Chart.yaml. Values, Schema and Lock are nil when absent.
	Manifest, Values, Schema, Lock *source.File
	// Requirements is the file that lists the dependencies: Manifest, or requirements.yaml.
	Requirements *source.File
	// Locked is what Lock says. It is nil when there is none that Helm can read.
	Locked *helmchart.Lock
	// CIValues are the ci/*-values.yaml files, whether or not .helmignore hides them.
	CIValues []*source.File
	// Templates are the files of templates/ that Helm parses, sorted by name.
	Templates []*Template
	// Files is what .Files holds, by path inside the chart. That includes crds/.
	Files map[string]*source.File
	// Hidden lists the files and folders that .helmignore leaves out, by path inside the chart.
	Hidden []string
	// Unrendered are the files of a library's templates/ that Helm ignores, sorted by name.
	Unrendered []*source.File

	// Problems lists why Helm refuses to load the chart, values.yaml apart.
	Problems []Problem
	// Unreadable is set when Chart.yaml or requirements.yaml could not be decoded, so that Meta is incomplete.
	Unreadable bool

	namespace     func() *Namespace
	vendoredFiles func() map[*source.File]bool
	requirements  func() *yaml.Node
}

// Problem is a reason why Helm refuses to load a chart.
type Problem struct {
	Span    source.Span
	Message string
}

// IsLibrary reports whether Helm renders nothing from the chart.
func (c *Chart) IsLibrary() bool { return strings.EqualFold(c.Meta.Type, "library") }

// All returns the chart and every chart below it, parents first.
func (c *Chart) All() []*Chart {
	all := []*Chart{c}
	for _, sub := range c.Subcharts {
		all = append(all, sub.All()...)
	}
	return all
}

// Linted returns the charts of All that are not vendored, each once however many aliases it has.
func (c *Chart) Linted() []*Chart {
	seen := map[string]bool{}
	return slices.DeleteFunc(c.All(), func(c *Chart) bool {
		skip := c.Vendored || seen[c.Path]
		seen[c.Path] = true
		return skip
	})
}

// LintedTemplates returns the templates of Linted.
func (c *Chart) LintedTemplates() []*Template {
	var templates []*Template
	for _, linted := range c.Linted() {
		templates = append(templates, linted.Templates...)
	}
	return templates
}

// Notices says which dependencies of the chart, and of the charts below it, are not in charts/.
func (c *Chart) Notices() []string {
	var notices []string
	for _, owner := range c.All() {
		for _, dep := range owner.Absent {
			notice := "dependency " + dep.Name + " is not in charts/: run helm dependency build"
			if owner != c {
				notice = "dependency " + dep.Name + " of " + owner.Meta.Name + " is not in its charts/: run helm dependency build there"
			}
			if !slices.Contains(notices, notice) {
				notices = append(notices, notice)
			}
		}
	}
	return notices
}

// Unfetched returns the names of the chart's own dependencies that Helm demands and does not find in charts/.
func (c *Chart) Unfetched() []string {
	var names []string
	deps := slices.Clone(c.Absent)
	for _, sub := range c.Subcharts {
		if sub.Borrowed && sub.Dependency != nil {
			deps = append(deps, sub.Dependency)
		}
	}
	for _, dep := range deps {
		if !slices.Contains(names, dep.Name) {
			names = append(names, dep.Name)
		}
	}
	return names
}

// Template is a file that is parsed as a template.
type Template struct {
	// Name is Helm's name for it: parent/charts/name/templates/x.yaml.
	Name  string
	Chart *Chart
	File  *source.File
	// Tree parses the text when it is first called. It is safe for concurrent use.
	Tree func() *syntax.Tree
}

// Parsed returns a template's Tree function for a text.
func Parsed(text string) func() *syntax.Tree {
	return sync.OnceValue(func() *syntax.Tree { return syntax.Parse(text) })
}

// IsPartial reports whether the file only holds defines for others to call.
func (t *Template) IsPartial() bool { return strings.HasPrefix(path.Base(t.Name), "_") }

// IsNotes reports whether the file's output is shown to the user and not read as YAML.
func (t *Template) IsNotes() bool { return IsNotes(t.Name) }

// IsNotes reports whether Helm shows the output of the template with a name to the user, and installs none of it.
func IsNotes(name string) bool { return strings.HasSuffix(name, "NOTES.txt") }

// Span returns a range of the template as a place in its file.
func (t *Template) Span(r syntax.Range) source.Span { return t.File.Span(r.Start, r.End) }

// Define is something that include can name: a define, or a whole template file.
type Define struct {
	Name     string
	Template *Template
	// Header is the action that opens the define. It is empty for a whole file.
	Header syntax.Range
	// Body is nil for a file that does not parse.
	Body *parse.ListNode
}
