package source

import (
	"path/filepath"
	"strings"
)

// Relative returns an absolute path as seen from dir, with forward slashes. A
// path on another drive stays absolute.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Within reports whether a clean path is dir, or lies below it.
func Within(dir, path string) bool {
	const slash = string(filepath.Separator)
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, slash)+slash)
}
