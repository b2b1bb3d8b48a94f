// Package editor answers an editor's questions about a chart: completion, hover, definitions, references,
// rename, outlines and quick fixes. It speaks in offsets and spans, and knows nothing of the protocol.
//
// A Snapshot is the analysis of a release at some earlier moment. A Document is a buffer as it is now, which may be
// half typed: its text up to the cursor is repaired and walked anew, with the snapshot's values and defines.
package editor

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Snapshot is what is known of one release. It is safe for concurrent use.
type Snapshot struct {
	// mu is needed because a question makes the values and the conditions grow.
	mu sync.Mutex

	root    *chart.Chart
	values  *values.Tree
	flow    *flow.Inspection
	schemas *kubetypes.Schemas
	reads   *readIndex
	// repaired holds the paths of the buffers that do not parse.
	repaired []string
	landings landings
}

// Analyze returns the snapshot of the chart in a folder, with the buffers in place of their files.
func Analyze(loader *chart.Loader, folder string, buffers Buffers) (*Snapshot, error) {
	s := &Snapshot{reads: newReadIndex()}
	overlay := buffers.Overlay()
	for path, file := range buffers {
		text := file.Text
		if isTemplate(folder, path) {
			text = repairTemplate(text).Text
		} else if filepath.Base(path) == "values.yaml" {
			repaired, _ := repairValues(file.AsYAML())
			text = repaired.Text
		}
		if text != file.Text && text != file.AsYAML().Text {
			overlay[path], s.repaired = []byte(text), append(s.repaired, path)
		}
	}
	var err error
	if s.root, err = loader.With(overlay, nil).Load(folder); err != nil {
		return nil, err
	}
	s.values, s.schemas = values.Analyze(s.root, nil), kubetypes.NewSchemas(s.root)
	s.flow = flow.Inspect(s.root, s.values, s.reads.addChain)
	s.reads.finish(s.flow.Facts)
	return s, nil
}

// Read lets ask put questions about one of the buffers.
func (s *Snapshot) Read(file *source.File, buffers Buffers, ask func(*Document)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ask(s.open(file, buffers))
}

// ChartOf returns the innermost chart of a release that holds a path, under its first alias, or else the root.
func ChartOf(root *chart.Chart, path string) *chart.Chart {
	holder, depth := root, 0
	for _, c := range root.All() {
		if len(c.Path) > depth && source.Within(c.Path, path) {
			holder, depth = c, len(c.Path)
		}
	}
	return holder
}

// isTemplate reports whether a path is in templates/ of the chart in a folder, or of a chart below it.
func isTemplate(folder, path string) bool {
	return source.Within(folder, path) && strings.Contains(filepath.ToSlash(path[len(folder):]), "/templates/")
}

func (s *Snapshot) isRead(n *values.Node) bool      { return s.flow.Tally.Extent(n) != tally.Unread }
func (s *Snapshot) isReadWhole(n *values.Node) bool { return s.flow.Tally.Extent(n) == tally.Whole }
func (s *Snapshot) isCalled(define string) bool     { return s.flow.Tally.Called(define) }

func isBuiltinObject(key string) bool { return key != "Values" && sym.IsRootKey(key) }
