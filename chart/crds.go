package chart

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
)

// CRDs returns the files that Helm installs from the chart's own crds/, in the order of their names.
func (c *Chart) CRDs() []*source.File {
	var files []*source.File
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		if ext := strings.ToLower(path.Ext(name)); strings.HasPrefix(name, "crds/") && (ext == ".yaml" || ext == ".yml" || ext == ".json") {
			files = append(files, c.Files[name])
		}
	}
	return files
}
