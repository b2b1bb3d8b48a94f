package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/driver"
	"github.com/chartlint/chartlint/internal/editor"
	"github.com/chartlint/chartlint/rules/lint"
)

const (
	// pause is how long typing must stop before a check.
	pause = 75 * time.Millisecond
	// rest is how long it must stop before all of an umbrella is checked for an edit that other charts can see.
	rest = 2 * time.Second
)

// release is a chart with an open file, and all the charts below it.
type release struct {
	workspace *Workspace
	folder    string
	// loader keeps the trees of the templates from one check to the next.
	loader *chart.Loader
	stop   context.CancelFunc

	// whole checks and analyses all of the release, part checks what an edit in an umbrella bears on, and given the values files.
	whole, part, given task
	// analysed is reached after the first try at a snapshot, and checked after the first check.
	analysed, checked milestone
	snapshot          atomic.Pointer[editor.Snapshot]

	// These are guarded by the workspace's lock.

	// umbrella is the release as the last whole check loaded it, if it is one that is checked in parts.
	umbrella *chart.Chart
	last     *outcome

	// notices and failure have been told. They belong to the task whole, and focus to the task part.
	notices []lint.Notice
	failure string
	focus   *focus
}

// outcome is the findings of a release for some buffers. It never changes.
type outcome struct {
	buffers  editor.Buffers
	findings []lint.Finding
}

func newRelease(w *Workspace, folder string) *release {
	ctx, stop := context.WithCancel(w.ctx)
	r := &release{
		workspace: w, folder: folder, loader: chart.NewLoader(), stop: stop,
		analysed: newMilestone(ctx), checked: newMilestone(ctx), last: &outcome{},
	}
	r.loader.KeepTrees = true
	r.whole, r.part, r.given = startTask(ctx, r.checkWhole), startTask(ctx, r.checkPart), startTask(ctx, r.checkGiven)
	r.whole.after(pause)
	return r
}

// edited plans the checks that an edit calls for. It needs the workspace's lock, as documents and buffers do.
func (r *release) edited(doc *document) {
	r.given.after(pause)
	switch {
	case doc.valuesFor != "":
	case r.umbrella != nil:
		r.part.after(pause)
	default:
		r.whole.after(pause)
	}
}

func (r *release) documents() []*document {
	var docs []*document
	for _, doc := range r.workspace.documents {
		if doc.release == r {
			docs = append(docs, doc)
		}
	}
	return docs
}

func (r *release) buffers() editor.Buffers {
	buffers := editor.Buffers{}
	for _, doc := range r.documents() {
		buffers[doc.file.Path] = doc.file
	}
	return buffers
}

// begin returns the buffers for a check of the chart, and the function that marks their versions as checked.
func (r *release) begin() (buffers editor.Buffers, markChecked func()) {
	versions := map[*document]int32{}
	for _, doc := range r.documents() {
		if doc.valuesFor == "" {
			versions[doc] = doc.version
		}
	}
	return r.buffers(), func() {
		for doc, version := range versions {
			doc.checked = &version
		}
	}
}

func (r *release) analyze(buffers editor.Buffers) (snapshot *editor.Snapshot, err error) {
	defer r.survive(&err)
	return editor.Analyze(r.loader, r.folder, buffers)
}

// adopt has questions answered from a snapshot, with what the linting of the same buffers adds to it. The facts may be nil.
func (r *release) adopt(snapshot *editor.Snapshot, facts *lint.Facts) (err error) {
	defer r.survive(&err)
	defer r.snapshot.Store(snapshot)
	if facts != nil {
		snapshot.AddLandings(facts.Flow, facts.Kube, r.snapshot.Load())
	}
	return nil
}

// survive turns a panic into an error, since a fault in the analysis must not end the editor's session. It must be deferred.
func (r *release) survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s: internal error: %v", r.folder, cause)
	}
}

func (r *release) checkWhole() {
	w := r.workspace
	w.mu.Lock()
	buffers, markChecked := r.begin()
	w.mu.Unlock()

	var snapshot *editor.Snapshot
	var analysing sync.WaitGroup
	var analysisErr error
	analysing.Go(func() {
		if snapshot, analysisErr = r.analyze(buffers); analysisErr == nil {
			r.snapshot.CompareAndSwap(nil, snapshot) // the first need not wait for the findings
		}
		r.analysed.reach()
	})
	facts, result := driver.Lint(r.loader.With(buffers.Overlay(), nil), r.folder)
	analysing.Wait()
	if analysisErr == nil {
		analysisErr = r.adopt(snapshot, facts)
	}
	if len(result.Errors) == 0 && analysisErr != nil {
		result.Errors = []error{analysisErr}
	}

	w.mu.Lock()
	r.last, r.umbrella = &outcome{buffers, result.Findings}, nil
	if facts != nil && isUmbrella(facts.Chart) {
		r.umbrella = facts.Chart
	}
	markChecked()
	// The checks of parts may have gone ahead of this one, and their findings should not be taken back.
	outdated := r.umbrella != nil && len(changes(buffers, r.buffers())) > 0
	w.mu.Unlock()

	r.checked.reach()
	r.report(result)
	if outdated {
		r.part.after(0)
	} else {
		w.show()
	}
}

// report tells the notices and the failure that are new.
func (r *release) report(result driver.Result) {
	failure := ""
	r.workspace.tell(func(listener Listener) {
		for _, notice := range result.Notices {
			if !slices.Contains(r.notices, notice) {
				listener.Notice(notice.Chart + ": " + notice.Message)
			}
		}
		if err := errors.Join(result.Errors...); err != nil {
			if failure = err.Error(); failure != r.failure {
				listener.Failure(err)
			}
		}
	})
	r.notices, r.failure = result.Notices, failure
}

// checkGiven checks each open values file as the one that its chart is given.
func (r *release) checkGiven() {
	<-r.checked.Done() // which tells whether the release is an umbrella
	w := r.workspace
	w.mu.Lock()
	buffers, umbrella := r.buffers(), r.umbrella
	docs := map[*document]document{}
	for _, doc := range r.documents() {
		if doc.valuesFor != "" {
			docs[doc] = *doc
		}
	}
	w.mu.Unlock()

	for doc, then := range docs {
		var only []*chart.Chart
		if umbrella != nil && then.valuesFor == r.folder {
			only = partForKeys(umbrella, editor.TopLevelKeys(then.file.Text))
		}
		result := driver.LintValues(r.loader.With(buffers.Overlay(), only), then.valuesFor, then.file)
		w.mu.Lock()
		doc.findings, doc.checked = result.Findings, &then.version
		w.mu.Unlock()
	}
	if len(docs) > 0 {
		w.show()
	}
}

// onDisk returns a file as it is saved. One that cannot be read is empty.
func onDisk(path string) *source.File {
	data, _ := os.ReadFile(path)
	return source.NewFile(path, data)
}
