package workspace

import (
	"context"
	"fmt"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/editor"
)

// View is an open file, and the other buffers of its release, at one moment.
type View struct {
	File    *source.File
	buffers editor.Buffers
	release *release
}

// View returns a file as it is now. It fails for one that is not open, or belongs to no chart.
func (w *Workspace) View(path string) (View, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	doc := w.documents[path]
	if doc == nil {
		return View{}, false
	}
	return View{doc.file, doc.release.buffers(), doc.release}, true
}

// IsReady reports whether the chart has had its first check, so that Ask and Actions do not wait.
func (v View) IsReady() bool { return v.release.checked.Err() != nil }

// Ask puts questions about the file to the last analysis of its chart. It asks none if there could be no analysis.
func (v View) Ask(ask func(*editor.Document)) {
	<-v.release.analysed.Done()
	if snapshot := v.release.snapshot.Load(); snapshot != nil {
		snapshot.Read(v.File, v.buffers, ask)
	}
}

// AskExactly is Ask with an analysis of its own, of these very buffers.
func (v View) AskExactly(ask func(*editor.Document)) error {
	snapshot, err := v.release.analyze(v.buffers)
	if err != nil {
		return err
	}
	snapshot.Read(v.File, v.buffers, ask)
	w := v.release.workspace
	w.mu.Lock()
	defer w.mu.Unlock()
	for path, file := range v.release.buffers() {
		if then := v.buffers[path]; then != nil && then.Text != file.Text {
			return fmt.Errorf("%s was edited meanwhile", path)
		}
	}
	return nil
}

// Actions returns the quick fixes of the last check, for the lines of a span of the file.
func (v View) Actions(at source.Span) []editor.Action {
	<-v.release.checked.Done()
	w := v.release.workspace
	w.mu.Lock()
	findings := w.findings()[v.File.Path]
	w.mu.Unlock()
	return editor.Actions(findings, at, v.buffers)
}

// milestone is something that happens once, or never will because its release has been closed.
type milestone struct {
	context.Context
	reach context.CancelFunc
}

func newMilestone(release context.Context) milestone {
	ctx, cancel := context.WithCancel(release)
	return milestone{ctx, cancel}
}
