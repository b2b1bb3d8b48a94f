// Package workspace keeps the charts that an editor has open checked and analysed as their buffers change.
// The work runs in the background, so a question never waits for any analysis but a chart's first.
package workspace

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/editor"
	"github.com/chartlint/chartlint/rules/lint"
)

// Listener is told what the checks find. Its calls do not overlap.
type Listener interface {
	// Show gives every file that has findings, or is open and has been checked.
	Show(files []Checked)
	// Notice says what a check left out, and Failure why there was none. Neither is repeated while it lasts.
	Notice(message string)
	Failure(err error)
}

// Checked is the findings of one file.
type Checked struct {
	Path string
	// Version is that of the buffer which was checked. It is nil for a file that is not open.
	Version  *int32
	Findings []lint.Finding
}

// Workspace is the open files of one editor. It is safe for concurrent use.
type Workspace struct {
	ctx context.Context // It ends the background work, which outlives any call.

	// telling is held from the moment that the findings are gathered until the listener has them.
	telling  sync.Mutex
	listener Listener

	mu        sync.Mutex
	documents map[string]*document
	// releases are those that have an open document, by the folder of their outermost chart.
	releases map[string]*release
}

// document is a file that the editor has open in or beside a chart.
type document struct {
	file    *source.File
	version int32
	// checked is the latest version whose findings are known, or nil.
	checked *int32
	release *release
	// valuesFor is the folder of the chart that the file is checked as a user's values for, or "".
	valuesFor string
	// findings are those of such a file.
	findings []lint.Finding
}

// New returns a workspace that works until the context ends.
func New(ctx context.Context, listener Listener) *Workspace {
	return &Workspace{ctx: ctx, listener: listener, documents: map[string]*document{}, releases: map[string]*release{}}
}

// Edit sets the text of a file that is open, or is being opened. A file of no chart is left alone.
func (w *Workspace) Edit(path string, version int32, text string) {
	file := source.NewFile(path, []byte(text))
	valuesFor, isValues := editor.ValuesFor(file)
	folder, inChart := chart.Owner(path)
	if isValues {
		folder, inChart = chart.Owner(filepath.Join(valuesFor, "Chart.yaml"))
	}
	if !isValues || filepath.Dir(path) == filepath.Join(valuesFor, "ci") && strings.HasSuffix(path, "-values.yaml") {
		valuesFor = "" // the chart's own check reads it
	}
	if doc := w.document(path); doc != nil && (!inChart || doc.release.folder != folder || doc.valuesFor != valuesFor) {
		w.Close(path)
	}
	if !inChart {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.releases[folder] == nil {
		w.releases[folder] = newRelease(w, folder)
	}
	if w.documents[path] == nil {
		w.documents[path] = &document{release: w.releases[folder], valuesFor: valuesFor}
	}
	doc := w.documents[path]
	doc.file, doc.version = file, version
	doc.release.edited(doc)
}

func (w *Workspace) document(path string) *document {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.documents[path]
}

// Close goes back to the file on disk, and forgets a chart that has no open file left.
func (w *Workspace) Close(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	doc := w.documents[path]
	if doc == nil {
		return
	}
	delete(w.documents, path)
	if r := doc.release; len(r.documents()) == 0 {
		r.stop()
		delete(w.releases, r.folder)
	} else if doc.file.Text != onDisk(path).Text {
		r.whole.after(pause)
	}
	go w.show()
}

// DiskChanged checks every open chart anew. Any of them may see the change, through its configuration or a symlink.
func (w *Workspace) DiskChanged() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range w.releases {
		r.whole.after(pause)
		r.given.after(pause)
	}
}

// findings returns those of all the open charts, which may share a values file, by path.
func (w *Workspace) findings() map[string][]lint.Finding {
	byPath := map[string][]lint.Finding{}
	for _, r := range w.releases {
		if !slices.ContainsFunc(r.documents(), func(doc *document) bool { return source.Within(r.folder, doc.file.Path) }) {
			continue // only values beside it are open
		}
		for _, f := range r.last.findings {
			if !f.Span.File.Archived {
				byPath[f.Span.File.Path] = append(byPath[f.Span.File.Path], f)
			}
		}
	}
	for path, doc := range w.documents {
		if doc.valuesFor != "" && doc.checked != nil {
			byPath[path] = slices.Clone(doc.findings)
		} else if doc.checked != nil && byPath[path] == nil {
			byPath[path] = nil
		}
	}
	for path, findings := range byPath {
		slices.SortStableFunc(findings, lint.Compare)
		byPath[path] = slices.CompactFunc(findings, func(a, b lint.Finding) bool { return lint.Compare(a, b) == 0 })
	}
	return byPath
}

func (w *Workspace) show() {
	w.tell(func(listener Listener) {
		w.mu.Lock()
		byPath := w.findings()
		var files []Checked
		for _, path := range slices.Sorted(maps.Keys(byPath)) {
			file := Checked{Path: path, Findings: byPath[path]}
			if doc := w.documents[path]; doc != nil {
				file.Version = doc.checked
			}
			files = append(files, file)
		}
		w.mu.Unlock()
		listener.Show(files)
	})
}

func (w *Workspace) tell(say func(Listener)) {
	w.telling.Lock()
	defer w.telling.Unlock()
	if w.ctx.Err() == nil {
		say(w.listener)
	}
}
