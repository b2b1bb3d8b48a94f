package chart

import "github.com/chartlint/chartlint/chart/source"

// Owns reports whether a place is in a file that is being linted, and not in a vendored chart of the release.
func (c *Chart) Owns(span source.Span) bool { return span.File != nil && !c.vendoredFiles()[span.File] }

func vendoredFilesOf(root *Chart) map[*source.File]bool {
	files := map[*source.File]bool{}
	for _, c := range root.All() {
		if !c.Vendored {
			continue
		}
		files[c.Values] = true
		for _, t := range c.Templates {
			files[t.File] = true
		}
		for _, file := range c.Files {
			files[file] = true
		}
	}
	return files
}
