package chart

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the charts that the paths stand for: absolute, sorted and each once.
//
// A path is a chart folder, a packaged chart, a file that stands for the outermost chart
// that holds it, or a folder to search. A file in no chart is skipped. There is an error
// for each path that does not exist, cannot be read, or is a folder with no chart.
func Find(paths []string) (charts []string, errs []error) {
	var f finder
	for _, path := range paths {
		f.resolve(path)
	}
	slices.Sort(f.charts)
	seen := map[string]bool{}
	for _, chart := range slices.Compact(f.charts) {
		target, err := filepath.EvalSymlinks(chart)
		if err != nil {
			f.errs = append(f.errs, err)
		} else if !seen[target] {
			seen[target] = true
			charts = append(charts, chart)
		}
	}
	return charts, f.errs
}

type finder struct {
	// archives has a search find packaged charts too.
	archives bool

	charts []string
	errs   []error
}

func (f *finder) resolve(path string) {
	info, err := os.Stat(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		f.errs = append(f.errs, fmt.Errorf("%s: %w", path, failure.Err))
		return
	}
	abs, err := filepath.Abs(path)
	switch {
	case err != nil:
		f.errs = append(f.errs, fmt.Errorf("%s: %w", path, err))
	case info.IsDir():
		before := len(f.charts) + len(f.errs)
		if f.search(abs); len(f.charts)+len(f.errs) == before {
			f.errs = append(f.errs, fmt.Errorf("%s: no chart here: there is no Chart.yaml in this folder or below it", path))
		}
	case IsArchive(abs):
		f.charts = append(f.charts, outermost(abs))
	default:
		if owner, ok := Owner(abs); ok {
			f.charts = append(f.charts, owner)
		}
	}
}

// search finds the charts at or below dir. It follows a symbolic link only straight to a chart, so it cannot loop.
func (f *finder) search(dir string) {
	if IsChart(dir) {
		f.charts = append(f.charts, dir)
		return
	}
	children, err := os.ReadDir(dir)
	if err != nil {
		f.errs = append(f.errs, err)
	}
	for _, child := range children {
		path := filepath.Join(dir, child.Name())
		if child.IsDir() && child.Name() != ".git" || child.Type() == fs.ModeSymlink && IsChart(path) {
			f.search(path)
		} else if f.archives && IsArchive(path) {
			f.charts = append(f.charts, path)
		}
	}
}

// Owner returns the folder of the outermost chart that reaches a file through charts/ folders.
// The path is absolute, and the file need not exist.
func Owner(file string) (string, bool) {
	for dir := filepath.Dir(file); ; dir = filepath.Dir(dir) {
		if IsChart(dir) {
			return outermost(dir), true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
	}
}

func outermost(chart string) string {
	for {
		holder := filepath.Dir(chart)
		if filepath.Base(holder) != "charts" || !IsChart(filepath.Dir(holder)) {
			return chart
		}
		chart = filepath.Dir(holder)
	}
}

// IsArchive reports whether a path is named as a packaged chart is.
func IsArchive(path string) bool {
	return strings.HasSuffix(path, ".tgz") || strings.HasSuffix(path, ".tar.gz")
}

// IsChart reports whether a folder is a chart's.
func IsChart(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, "Chart.yaml"))
	return err == nil && !info.IsDir()
}
