package layout

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// maxTopEntries bounds the entries of a document among which a whole object is looked for.
const maxTopEntries = 256

// startDocument opens a document for the first content after a marker.
func (w *walker) startDocument(s *state, at Origin) {
	if docs := w.manifest.Documents; len(docs) == 0 || docs[len(docs)-1].step != w.step {
		doc := w.nodes.next()
		doc.At, doc.Column, doc.step, doc.Again = at, s.trimmed, w.step, w.again > 0
		w.manifest.Documents = append(w.manifest.Documents, doc)
	}
	doc := w.manifest.Documents[len(w.manifest.Documents)-1]
	doc.When = w.conds.Or(doc.When, s.when)
	s.top = w.frames.next()
	*s.top = frame{column: -1, form: document, entry: entries{node: doc}, at: at}
}

// separate starts a new document where a second object begins in one that is complete.
func (w *walker) separate(s *state, key string) {
	top := s.top
	for top != nil && top.parent != nil && top.parent.parent != nil {
		top = top.parent
	}
	if top == nil || top.parent == nil || top.column != s.start || s.lost {
		return
	}
	var earlier *Node
	both := cond.False
	w.eachEntry(top.parent.entry, s.when, func(doc *Node, when cond.Cond) {
		var few [4]*Node
		twins, named, left := few[:0], cond.False, maxTopEntries
		for n := doc.first; n != nil && left > 0; n, left = n.next, left-1 {
			if n.Kind == Key && n.Key == "metadata" {
				named = w.conds.Or(named, n.When)
			} else if n.Kind == Key && n.Key == key && n.step != w.step {
				twins = append(twins, n)
			}
		}
		for _, twin := range twins {
			if c := w.conds.And(when, w.conds.And(twin.When, named)); w.conds.Possible(c) {
				earlier, both = twin, w.conds.Or(both, c)
			}
		}
	})
	if earlier != nil {
		w.startDocument(s, s.from)
		w.note(s, both, Fault{Cause: RunTogether, At: s.from, Other: earlier.At, Key: s.top.entry.node})
		w.manifest.Unknown = w.conds.Or(w.manifest.Unknown, s.when)
	}
}

func (w *walker) endDocument(s *state) {
	if (s.mode == inQuotes || s.mode == inFlow) && !s.lost {
		w.unclosed(s)
	}
	w.endLine(s)
	*s = state{when: s.when, shape: shape{mode: skipping}}
}

// separateSplices starts a new document where a loop prints its next item as a whole object.
func (w *walker) separateSplices(s *state, v *sym.Value) {
	top := s.top
	if w.again == 0 || s.start != 0 || top == nil || top.parent == nil || top.parent.form != document || top.status != spliced || !v.Has(sym.PerItem) {
		return
	}
	if doc := top.parent.entry.any(); doc != nil && doc.first != nil && doc.first.Value == v {
		w.startDocument(s, s.from)
		w.note(s, cond.True, Fault{Cause: RunTogether, At: s.from, Value: v, Key: s.top.entry.node})
	}
}

// textOnMarker handles text that is written on the line of a ---. Helm installs it, but its lint and other readers fail.
func (w *walker) textOnMarker(s *state, at Origin) {
	w.note(s, cond.True, Fault{Cause: Malformed, At: at, Other: at, Want: -1, Soft: true, Detail: "text follows --- on its line, which helm lint fails"})
	w.lose(s, s.top.columnOrZero())
}
