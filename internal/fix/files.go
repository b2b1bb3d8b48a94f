package fix

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var errChanged = errors.New("it has changed since it was read")

// file is one file on disk, however many paths lead to it.
type file struct {
	// path has no symlink in it, and named is the first path by which a chart led here.
	path, named string
	// original is the content as it was read, and content what the fixes have made of it.
	original, content string
	read              bool
	// template is set when some path to the file is in a chart's templates/.
	template bool
	// fixes counts the fixes whose first edit is here.
	fixes int
	// partners are the files that share a fix with this one.
	partners []*file
	// err says why the file is left as it is.
	err error
}

func (f *file) changed() bool { return f.content != f.original }

// fileSet holds the files that findings have named, by the paths that named them.
type fileSet struct {
	byPath map[string]*file
	// current records whether a file that the linter saw is what this set holds.
	current map[*source.File]bool
}

func newFileSet() *fileSet { return &fileSet{byPath: map[string]*file{}} }

// overlay returns the changed files under every path known to lead to them.
func (s *fileSet) overlay() map[string][]byte {
	overlay := map[string][]byte{}
	for path, f := range s.byPath {
		if f.changed() {
			overlay[path] = []byte(f.content)
		}
	}
	return overlay
}

// meet takes in the files that a run's findings name. It reports whether the
// run read a changed file past the overlay, by a path that was not known yet.
func (s *fileSet) meet(findings []lint.Finding) (stale bool) {
	s.current = map[*source.File]bool{}
	for _, f := range findings {
		stale = s.add(f.Span.File) || stale
		if f.Fix != nil {
			for _, e := range f.Fix.Edits {
				stale = s.add(e.Span.File) || stale
			}
		}
	}
	return stale
}

func (s *fileSet) add(seen *source.File) (stale bool) {
	if seen.Archived || s.byPath[seen.Path] != nil {
		return false
	}
	path, err := filepath.EvalSymlinks(seen.Path)
	if err != nil {
		path = seen.Path // reading it will fail, and say why
	}
	f := s.byPath[path]
	if f == nil {
		f = &file{path: path, named: seen.Path}
	}
	f.template = f.template || inTemplates(seen.Path)
	s.byPath[path], s.byPath[seen.Path] = f, f
	return f.changed()
}

// editable returns the file behind one that the linter saw, or nil if edits made for it cannot be used.
func (s *fileSet) editable(seen *source.File) *file {
	if seen.Archived {
		return nil
	}
	f := s.byPath[seen.Path]
	if !f.read {
		data, err := os.ReadFile(f.path)
		f.original, f.content, f.read, f.err = string(data), string(data), true, err
	}
	if f.err == nil && !s.current[seen] {
		if s.current[seen] = seen.Matches(f.content); !s.current[seen] {
			f.err = errChanged
		}
	}
	if f.err != nil {
		return nil
	}
	return f
}

// sorted returns each file once.
func (s *fileSet) sorted() []*file {
	return slices.Compact(slices.SortedFunc(maps.Values(s.byPath), func(a, b *file) int {
		return strings.Compare(a.path, b.path)
	}))
}

// inTemplates reports whether path is below the templates/ of a chart.
func inTemplates(path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) != "templates" {
			continue
		}
		if _, err := os.Stat(filepath.Join(filepath.Dir(dir), "Chart.yaml")); err == nil {
			return true
		}
	}
	return false
}
