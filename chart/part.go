package chart

import (
	"path/filepath"
	"slices"
)

// With returns a loader that has another overlay, and shares what this one has parsed. Unless only is nil, it loads just
// that part of a release: those charts of an earlier load, which must include their parents. The others count as absent.
func (l *Loader) With(overlay map[string][]byte, only []*Chart) *Loader {
	other := *l
	other.Overlay, other.only = overlay, only
	return &other
}

// skips reports whether a file or folder is a dependency that the part to load does not have.
func (l *Loader) skips(path string) bool {
	has := func(path string) bool {
		return slices.ContainsFunc(l.only, func(c *Chart) bool { return c.Path == path })
	}
	return l.only != nil && filepath.Base(filepath.Dir(path)) == "charts" && has(filepath.Dir(filepath.Dir(path))) && !has(path)
}

// takes reports whether a chart, under its alias, is in the part to load.
func (l *Loader) takes(c *Chart) bool {
	return l.only == nil || slices.ContainsFunc(l.only, func(other *Chart) bool { return other.FullName == c.FullName })
}
