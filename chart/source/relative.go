package source

import "path/filepath"

// Relative returns an absolute path as seen from dir, with forward slashes. A
// path on another drive stays absolute.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
