package chart

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
)

// SourceOf returns the chart folder that a file:// dependency of the chart names, if there is one.
func (c *Chart) SourceOf(dep *helmchart.Dependency) (dir string, ok bool) {
	dir, local := strings.CutPrefix(dep.Repository, "file://")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(c.Path, dir)
	}
	return filepath.Clean(dir), local && !c.Manifest.Archived && IsChart(dir)
}

// DiffersFromSource reads the folder that a file:// dependency was copied from, and returns the
// first template, values file or Chart.yaml (by its version) that the copy does not match.
// It finds nothing when there is no such folder to read.
func (c *Chart) DiffersFromSource() (name string, differs bool) {
	if c.Dependency == nil || c.Borrowed {
		return "", false
	}
	dir, ok := c.Parent.SourceOf(c.Dependency)
	if !ok || dir == c.Path {
		return "", false
	}
	r := &reader{Loader: NewLoader()}
	original, err := r.read(dir)
	if err != nil || original.Unreadable {
		return "", false
	}
	if original.Meta.Version != c.Meta.Version {
		return "Chart.yaml", true
	}
	for i := range original.templates {
		original.Templates = append(original.Templates, &original.templates[i])
	}
	copied, current := c.contents(), original.contents()
	names := slices.Concat(slices.Collect(maps.Keys(copied)), slices.Collect(maps.Keys(current)))
	slices.Sort(names)
	for _, name := range names {
		if copied[name] != current[name] {
			return name, true
		}
	}
	return "", false
}

// contents returns the text of the templates and the values, by path inside the chart.
func (c *Chart) contents() map[string]string {
	files := append(slices.Clone(c.Unrendered), c.Values, c.Schema)
	for _, t := range c.Templates {
		files = append(files, t.File)
	}
	texts := map[string]string{}
	for _, file := range files {
		if file != nil {
			texts[filepath.ToSlash(file.Path[len(c.Path)+1:])] = file.Text
		}
	}
	return texts
}
