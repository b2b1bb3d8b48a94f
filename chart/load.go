package chart

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/chartlint/chartlint/chart/source"
)

// Loader loads charts. It is safe for concurrent use, as long as its fields do not change meanwhile.
type Loader struct {
	// Overlay maps an absolute path to content that stands in for the file's: an editor's unsaved buffer.
	Overlay map[string][]byte
	// KeepTrees makes a later load parse only the templates that have changed.
	// It costs the memory of one tree for each template that was ever loaded.
	KeepTrees bool
	// Store, unless nil, supplies the dependencies that are neither in charts/ nor at a file:// address.
	Store *Store

	// anySize lifts Helm 3's limit on one file.
	anySize bool

	// only lists the charts to load, or is nil for all.
	only  []*Chart
	trees *treeCache
	// libraries holds the files of each packaged library, as []entry by the bytes of its archive.
	libraries *sync.Map
}

// NewLoader returns a loader that parses each library once, however many charts depend on it.
func NewLoader() *Loader { return &Loader{trees: &treeCache{}, libraries: &sync.Map{}} }

// For returns a loader with the limits of one major version of Helm, or of both for 0. It shares what this one has parsed.
func (l *Loader) For(helm int) *Loader {
	other := *l
	other.anySize = helm == 4
	return &other
}

// Load reads the chart folder or .tgz at path, with its dependencies.
// It fails only when the input cannot be read or is past a limit: a fault in the chart is in
// its Problems, or in those of a template's tree.
func (l *Loader) Load(path string) (*Chart, error) {
	r := &reader{Loader: l}
	b, err := r.read(path)
	if err != nil {
		return nil, err
	}
	b.Problems = append(b.Problems, r.problems...)
	b.hide(r.hidden)
	l.planParses(b, false)
	root, err := r.instantiate(b, nil, nil)
	if err != nil {
		return nil, err
	}
	namespace := sync.OnceValue(func() *Namespace { return newNamespace(root) })
	vendoredFiles := sync.OnceValue(func() map[*source.File]bool { return vendoredFilesOf(root) })
	for _, c := range root.All() {
		c.namespace, c.vendoredFiles = namespace, vendoredFiles
	}
	return root, nil
}

// Helm loads the chart at path for Helm's engine, under the same limits as Load.
// Unlike Load, it fails on a chart that Helm refuses.
func (l *Loader) Helm(path string) (*helmchart.Chart, error) {
	r := &reader{Loader: l}
	b, err := r.read(path)
	if err != nil {
		return nil, err
	}
	if _, err := r.instantiate(b, nil, nil); err != nil { // for its limit on aliases
		return nil, err
	}
	entries := slices.Concat(b.entries, b.borrowedEntries())
	files := make([]*loader.BufferedFile, len(entries))
	for i, e := range entries {
		files[i] = &loader.BufferedFile{Name: e.name, Data: []byte(e.data)}
	}
	c, err := loader.LoadFiles(files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// bundle is a chart as it is stored, before a parent gives it a name and a place.
type bundle struct {
	// Chart has all that the aliases of a dependency share.
	Chart
	// templates holds the files of templates/. Their names are still those inside the chart.
	templates []Template
	subs      []*bundle
	// entries are all its files as they were read, those of charts/ included.
	entries []entry
}

var errNotChart = errors.New("not a chart")

func (r *reader) read(path string) (*bundle, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	return r.readFrom(origin{path: path})
}

// readFrom reads the folder or archive of an origin, and what it lacks from elsewhere.
func (r *reader) readFrom(o origin) (b *bundle, err error) {
	var entries []entry
	if entries, o.archived, err = r.root(o.path); err != nil {
		return nil, err
	}
	if b, err = r.unpack(o, entries); err != nil {
		return nil, err
	}
	return b, r.borrow(b, o.depth)
}

// origin is where the files of a chart come from.
type origin struct {
	path               string
	archived, vendored bool
	depth              int
}

func (o origin) join(name string) string {
	return o.path + string(filepath.Separator) + filepath.FromSlash(name)
}

// unpack sorts the files of a chart by their role, as Helm's LoadFiles does, but decodes no values.
func (r *reader) unpack(o origin, entries []entry) (*bundle, error) {
	if o.depth > maxDepth {
		return nil, fmt.Errorf("%s: %w: subcharts are nested more than %d deep", o.path, errLimit, maxDepth)
	}
	b := &bundle{Chart: Chart{Path: o.path, Vendored: o.vendored, Files: map[string]*source.File{}}, entries: entries}
	subs := map[string][]entry{}
	for _, e := range entries {
		if rest, ok := strings.CutPrefix(e.name, "charts/"); ok && path.Ext(e.name) != ".prov" {
			sub, name, _ := strings.Cut(rest, "/")
			subs[sub] = append(subs[sub], entry{name, e.data})
		} else {
			b.add(e.name, newFile(o.join(e.name), e.data, o.archived))
		}
	}
	if b.Manifest == nil && o.depth == 0 && slices.Contains(r.hidden, "Chart.yaml") {
		return nil, fmt.Errorf("%s: %w: its .helmignore hides Chart.yaml (to Helm, !NAME hides all but NAME)", o.path, errNotChart)
	} else if b.Manifest == nil {
		return nil, fmt.Errorf("%s: %w: it has no Chart.yaml", o.path, errNotChart)
	}
	slices.SortFunc(b.templates, func(a, b Template) int { return cmp.Compare(a.Name, b.Name) })
	b.decodeMetadata()
	for _, name := range slices.Sorted(maps.Keys(subs)) {
		if err := r.unpackSub(b, o, name, subs[name]); err != nil {
			return nil, err
		}
	}
	return b, r.findCIValues(b, o)
}

func (b *bundle) add(name string, file *source.File) {
	switch {
	case name == "Chart.yaml":
		b.Manifest = file
	case name == "Chart.lock":
		b.Lock = file
	case name == "values.yaml":
		b.Values = file.AsYAML()
	case name == "values.schema.json":
		b.Schema = file
	case strings.HasPrefix(name, "templates/"):
		b.templates = append(b.templates, Template{Name: name, File: file})
	default:
		b.Files[name] = file
	}
}

// hide hands each name that .helmignore left out to the chart whose folder holds it.
func (b *bundle) hide(names []string) {
	b.Hidden = names
	for _, sub := range b.subs {
		var inside []string
		for _, name := range names {
			if rest, ok := strings.CutPrefix(name, "charts/"+filepath.Base(sub.Path)+"/"); ok {
				inside = append(inside, rest)
			}
		}
		sub.hide(inside)
	}
}

// unpackSub adds what is at charts/name to the parent. One that Helm refuses is the parent's problem.
func (r *reader) unpackSub(parent *bundle, o origin, name string, entries []entry) error {
	if strings.IndexAny(name, "_.") == 0 {
		return nil
	}
	o.path = o.join("charts/" + name)
	o.depth++
	refuse := func(cause string) {
		parent.refuse(Locate(parent.Requirements, "dependencies"), "Helm cannot load charts/"+name+": "+cause)
	}
	unpack := r.unpack
	if path.Ext(name) == ".tgz" {
		unpack = r.unpackArchive
	}
	sub, err := unpack(o, entries)
	switch {
	case errors.Is(err, errNotChart):
		refuse(strings.TrimPrefix(err.Error(), o.path+": "))
		return nil
	case err != nil:
		return err
	case sub.Vendored && len(sub.Problems) > 0:
		refuse(sub.Problems[0].Message)
	}
	parent.subs = append(parent.subs, sub)
	return nil
}

// unpackArchive is unpack for a packaged dependency, whose one entry is the archive.
func (r *reader) unpackArchive(o origin, packed []entry) (*bundle, error) {
	o.archived, o.vendored = true, true
	content := packed[0].data
	if known, ok := r.libraries.Load(content); ok {
		entries := known.([]entry)
		if err := r.spendAll(o.path, entries); err != nil {
			return nil, err
		}
		return r.unpack(o, entries)
	}
	entries, err := r.archive(o.path, strings.NewReader(content))
	if err != nil {
		return nil, err
	}
	b, err := r.unpack(o, entries)
	if err == nil && b.IsLibrary() {
		r.libraries.Store(content, entries)
	}
	return b, err
}

// findCIValues looks on disk too, because charts often keep ci/ out of their package.
func (r *reader) findCIValues(b *bundle, o origin) error {
	found := map[string]*source.File{}
	for name, file := range b.Files {
		if isCIValues(name) {
			found[name] = file
		}
	}
	var onDisk []os.DirEntry
	if !o.archived {
		onDisk, _ = os.ReadDir(o.join("ci")) // most charts have none
	}
	for _, child := range onDisk {
		name := "ci/" + child.Name()
		if !isCIValues(name) || found[name] != nil || child.IsDir() {
			continue
		}
		info, err := os.Stat(o.join(name))
		if err != nil {
			return err
		}
		data, err := r.file(o.join(name), info)
		if err != nil {
			return err
		}
		found[name] = newFile(o.join(name), data, false)
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		b.CIValues = append(b.CIValues, found[name].AsYAML())
	}
	return nil
}

func isCIValues(name string) bool {
	return strings.HasSuffix(name, "-values.yaml") && path.Dir(name) == "ci"
}
