package chart

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/ignore"

	"github.com/chartlint/chartlint/chart/source"
)

// Limits on one chart with all its dependencies. Helm's own limit of 100 MiB for what one archive holds applies as well.
const (
	// maxFileBytes is the limit of Helm 3, and of Helm 4 before 4.3.
	maxFileBytes = 5 << 20

	maxBytes  = 200 << 20
	maxFiles  = 100_000
	maxDepth  = 20
	maxCharts = 2000
)

// The reader applies the limit on one file itself, since that depends on the version of Helm.
func init() { loader.MaxDecompressedFileSize = loader.MaxDecompressedChartSize }

// errLimit marks input that is refused for its size.
var errLimit = errors.New("too large")

// entry is a file as Helm's loader sees it: with no BOM, and named from the chart's folder with slashes.
type entry struct{ name, data string }

// reader reads the files of one chart, within the limits.
type reader struct {
	*Loader
	bytes, files, charts int
	// problems are those of .helmignore.
	problems []Problem
	// hidden are the names that .helmignore leaves out.
	hidden []string
	// borrowers are the paths of the charts whose absent dependencies are being read.
	borrowers []string
}

// spend counts one file or folder against the limits.
func (r *reader) spend(path string, size int) error {
	r.bytes += size
	r.files++
	switch {
	case size > maxFileBytes && !r.anySize:
		return fmt.Errorf("%s: %w: Helm loads no file of more than %d MiB before 4.3 (see --helm 4)", path, errLimit, maxFileBytes>>20)
	case r.bytes > maxBytes:
		return fmt.Errorf("%s: %w: the chart holds more than %d MiB", path, errLimit, maxBytes>>20)
	case r.files > maxFiles:
		return fmt.Errorf("%s: %w: the chart holds more than %d files", path, errLimit, maxFiles)
	}
	return nil
}

func (r *reader) spendAll(path string, entries []entry) error {
	for _, e := range entries {
		if err := r.spend(path, len(e.data)); err != nil {
			return err
		}
	}
	return nil
}

// root returns the files of the chart folder or archive at an absolute path.
func (r *reader) root(path string) (entries []entry, archived bool, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, false, err
	}
	if info.IsDir() {
		entries, err = r.folder(path, info)
		return entries, false, err
	}
	if !info.Mode().IsRegular() {
		return nil, false, fmt.Errorf("%s: not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer file.Close() //nolint:errcheck // only read
	entries, err = r.archive(path, file)
	return entries, true, err
}

// archive returns the files of a .tgz.
func (r *reader) archive(path string, in io.Reader) ([]entry, error) {
	files, err := loader.LoadArchiveFiles(in)
	if err != nil {
		if strings.Contains(err.Error(), "larger than the maximum") { // Helm has no error value for this
			return nil, fmt.Errorf("%s: %w: %w", path, errLimit, err)
		}
		return nil, fmt.Errorf("%s: %w archive: %w", path, errNotChart, err)
	}
	entries := make([]entry, len(files))
	for i, f := range files {
		entries[i] = entry{f.Name, freeze(f.Data)}
	}
	return entries, r.spendAll(path, entries)
}

// folder returns the files below dir that .helmignore lets through.
func (r *reader) folder(dir string, info fs.FileInfo) ([]entry, error) {
	rules, err := r.ignoreRules(filepath.Join(dir, ignore.HelmIgnore))
	if err != nil {
		return nil, err
	}
	w := walker{reader: r, rules: rules, ancestors: []fs.FileInfo{info}}
	if err := w.walk(dir, ""); err != nil {
		return nil, err
	}
	return append(w.entries, r.unsaved(dir)...), nil
}

// unsaved returns the templates below dir that exist only in the editor.
func (r *reader) unsaved(dir string) []entry {
	var entries []entry
	for _, file := range slices.Sorted(maps.Keys(r.Overlay)) {
		name, inside := strings.CutPrefix(filepath.ToSlash(file), filepath.ToSlash(dir)+"/")
		if !inside || !strings.Contains("/"+name, "/templates/") || strings.HasPrefix(path.Base(name), ".") {
			continue
		}
		if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
			entries = append(entries, entry{name, strings.TrimPrefix(string(r.Overlay[file]), source.BOM)})
		}
	}
	return entries
}

// ignoreRules reads a .helmignore. A line that Helm refuses is a problem, and the other lines still count.
func (r *reader) ignoreRules(path string) (*ignore.Rules, error) {
	var text string
	if info, err := os.Stat(path); err == nil {
		if text, err = r.file(path, info); err != nil {
			return nil, err
		}
	}
	rules, err := ignore.Parse(strings.NewReader(text))
	if err != nil {
		file := newFile(path, text, false)
		lines := strings.Split(file.Text, "\n")
		for i, line := range lines {
			if _, err := ignore.Parse(strings.NewReader(line)); err != nil {
				r.problems = append(r.problems, Problem{file.Line(i + 1), "Helm refuses this pattern: " + err.Error()})
				lines[i] = ""
			}
		}
		if rules, err = ignore.Parse(strings.NewReader(strings.Join(lines, "\n"))); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	rules.AddDefaults()
	return rules, nil
}

// file returns the content of a file, or of the editor's buffer for it.
func (r *reader) file(path string, info fs.FileInfo) (string, error) {
	buffer, edited := r.Overlay[path]
	size := info.Size()
	if edited {
		size = int64(len(buffer))
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s: not a regular file, which Helm refuses in a chart", path)
	}
	if err := r.spend(path, int(size)); err != nil {
		return "", err
	}
	if edited {
		return strings.TrimPrefix(string(buffer), source.BOM), nil
	}
	data, err := os.ReadFile(path)
	return strings.TrimPrefix(freeze(data), source.BOM), err
}

// freeze returns as a string, without a copy, bytes that nothing else refers to.
func freeze(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// walker lists a chart folder as Helm does, following symbolic links.
type walker struct {
	*reader
	rules     *ignore.Rules
	ancestors []fs.FileInfo
	entries   []entry
}

func (w *walker) walk(dir, prefix string) error {
	children, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := w.visit(dir+string(filepath.Separator)+child.Name(), prefix+child.Name()); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(path, name string) error {
	if w.skips(path) {
		return nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return w.brokenLink(path, name, err)
	}
	if w.rules.Ignore(name, info) {
		w.hidden = append(w.hidden, name)
		return nil
	}
	if !info.IsDir() {
		data, err := w.file(path, info)
		w.entries = append(w.entries, entry{name, data})
		return err
	}
	if slices.ContainsFunc(w.ancestors, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }) {
		return fmt.Errorf("%s: symbolic link loop: it leads back to a folder above it", path)
	}
	if err := w.spend(path, 0); err != nil {
		return err
	}
	w.ancestors = append(w.ancestors, info)
	err = w.walk(path, name+"/")
	w.ancestors = w.ancestors[:len(w.ancestors)-1]
	return err
}

// brokenLink explains why a file that its folder lists cannot be looked at.
func (w *walker) brokenLink(path, name string, err error) error {
	link, linkErr := os.Lstat(path)
	if linkErr != nil {
		return err
	}
	// An editor's lock file is a link to nowhere, and hidden by Helm's default pattern.
	if w.rules.Ignore(name, link) {
		return nil
	}
	target, _ := os.Readlink(path) // only to name it
	return fmt.Errorf("%s: Helm cannot follow this symbolic link to %s: %w", path, target, errors.Unwrap(err))
}

// newFile keeps binary content as it is, and normalises text.
func newFile(path, data string, archived bool) *source.File {
	if strings.IndexByte(data, '\r') >= 0 && strings.IndexByte(data, 0) < 0 {
		data = source.Normalize(data)
	}
	return &source.File{Path: path, Text: data, Archived: archived}
}
