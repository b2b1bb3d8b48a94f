// Package gitops finds the releases that a repository declares: Flux's HelmReleases, Argo CD's Applications, and wrapper charts.
package gitops

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/release"
	"github.com/chartlint/chartlint/rules/lint"
)

// Search says how to find the charts that manifests name.
type Search struct {
	Loader *chart.Loader
	// Charts are the paths of the loader's store. The charts there are not taken for wrappers.
	Charts []string
	// Name and Namespace serve a release that has none of its own.
	Name, Namespace string
	// Helm is the major version that reads the values files, or 0 for both.
	Helm int
}

// Found is the outcome of a search.
type Found struct {
	Releases []release.Release
	// Findings are the faults of the manifests themselves.
	Findings []lint.Finding
	Notices  []lint.Notice
	// Errors say which paths could not be read or declare nothing, and which charts are not to be found.
	Errors []error
}

// repository is a search under way.
type repository struct {
	Search
	Found
	manifests []manifest
	unapplied []unapplied
	// charts are the chart folders that the search has met.
	charts []string
	// seen holds the files that have been read, and whether each declares a release.
	seen map[string]bool
}

// Find returns the releases of some files, and of all that is in some folders.
func (s Search) Find(paths []string) Found {
	r := &repository{Search: s, seen: map[string]bool{}}
	declares := make([]bool, len(paths))
	roots := make([]string, len(paths))
	for i, path := range paths {
		roots[i], declares[i] = r.visit(path)
	}
	r.readReleases()
	r.addWrappers()
	for i, root := range roots {
		isWrapper := func(found release.Release) bool { return source.Within(root, found.Chart) }
		if !declares[i] && !slices.ContainsFunc(r.Releases, isWrapper) {
			r.Errors = append(r.Errors, errNoRelease(paths[i], root))
		}
	}
	return r.Found
}

func errNoRelease(path, root string) error {
	if isFile(root) {
		return fmt.Errorf("%s: no release here: it has no HelmRelease or Application. Give a values file with -f, and put a pattern of --each in quotes", path)
	}
	return fmt.Errorf("%s: no release here: there is no HelmRelease, Application or wrapper chart in this folder or below it", path)
}

// visit reads a file or a folder, and reports whether there is anything to say of it.
func (r *repository) visit(path string) (root string, declares bool) {
	root, err := filepath.Abs(path)
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(root)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	switch {
	case err != nil:
		r.Errors = append(r.Errors, fmt.Errorf("%s: %w", path, err))
		return root, true
	case info.IsDir():
		return root, r.search(root)
	}
	return root, r.readFile(root, true)
}

// search reads the YAML files at or below a folder, but for those of charts. It follows a symbolic link only to a file.
func (r *repository) search(dir string) (declares bool) {
	if chart.IsChart(dir) {
		r.charts = append(r.charts, dir)
		return false
	}
	children, err := os.ReadDir(dir)
	if err != nil {
		r.Errors, declares = append(r.Errors, err), true
	}
	for _, child := range children {
		path := filepath.Join(dir, child.Name())
		switch ext := filepath.Ext(path); {
		case child.IsDir() && child.Name() != ".git" && !r.isStore(path):
			declares = r.search(path) || declares
		case (ext == ".yaml" || ext == ".yml") && isFile(path):
			declares = r.readFile(path, false) || declares
		}
	}
	return declares
}

func (r *repository) isStore(dir string) bool {
	return slices.ContainsFunc(r.Charts, func(store string) bool {
		abs, err := filepath.Abs(store)
		return err == nil && abs == dir
	})
}

// readFile adds the manifests of a file, once, and reports whether there is anything to say of it.
func (r *repository) readFile(path string, named bool) bool {
	if declares, done := r.seen[path]; done {
		return declares
	}
	file, err := values.Flags{}.ReadFile(path)
	if err != nil {
		r.Errors, r.seen[path] = append(r.Errors, errors.Unwrap(err)), true
		return true
	}
	manifests, problems, err := readManifests(file, named)
	for _, problem := range problems {
		r.Findings = append(r.Findings, release.Unreadable(problem))
	}
	if err != nil {
		r.Errors = append(r.Errors, err)
	}
	r.manifests = append(r.manifests, manifests...)
	r.seen[path] = problems != nil || err != nil || slices.ContainsFunc(manifests, manifest.declaresRelease)
	return r.seen[path]
}

func (r *repository) readReleases() {
	r.unapplied = r.unappliedPatches()
	for _, m := range r.withPatches() {
		switch m.kind {
		case helmRelease:
			r.readFlux(m)
		case application:
			r.readArgo(m)
		case applicationSet:
			r.notify(m.at, "the Applications that ApplicationSet %s generates are not checked", m.name())
		}
	}
}

// addWrappers adds a release for each wrapper chart that is not part of another release.
func (r *repository) addWrappers() {
	if len(r.charts) == 0 {
		return
	}
	named := map[string]bool{}
	for _, found := range r.Releases {
		named[found.Chart] = true
	}
	var wrappers []string
	for _, path := range r.charts {
		c, err := r.Loader.Load(path)
		if err != nil {
			r.Errors = append(r.Errors, err)
			continue
		}
		for _, part := range c.All()[1:] {
			named[part.Path] = true
		}
		if release.IsWrapper(c) {
			wrappers = append(wrappers, path)
		}
	}
	for _, path := range wrappers {
		if !named[path] {
			named[path] = true
			r.Releases = append(r.Releases, release.Release{Chart: path, Name: r.Name, Namespace: r.Namespace, Defaults: release.OfWrapper})
		}
	}
}

func (r *repository) notify(at source.Span, format string, args ...any) {
	r.Notices = append(r.Notices, lint.Notice{Chart: at.File.Path, Message: fmt.Sprintf("line %d: ", at.From().Line) + fmt.Sprintf(format, args...)})
}

func (r *repository) fail(at source.Span, format string, args ...any) {
	r.Errors = append(r.Errors, fmt.Errorf("%s:%d: %w", at.File.Path, at.From().Line, fmt.Errorf(format, args...)))
}
