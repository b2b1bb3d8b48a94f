package editor

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Definition goes from a template's name to its define, and from a value to where it is declared.
func (d *Document) Definition(offset int) []source.Span {
	w, isWord := d.wordAt(offset)
	if define := d.defineNamedBy(w); define != nil {
		return d.current([]source.Span{define.Template.Span(define.Header)})
	}
	var nodes []*values.Node
	if isWord && (w.kind == keyWord || w.kind == variableWord) {
		nodes = d.meaningOf(w).paths()
	}
	if nodes == nil {
		_, nodes = d.valuesAt(offset)
	}
	var places []source.Span
	for _, n := range nodes {
		// For a value that no file names, the nearest key above it serves.
		for n.Place().File == nil && n.Parent != nil {
			n = n.Parent
		}
		if n.Place().File != nil {
			places = appendNew(places, n.Place())
		}
	}
	return d.current(places)
}

// defineNamedBy returns what a string calls, or nil.
func (d *Document) defineNamedBy(w word) *chart.Define {
	if w.kind != stringWord {
		return nil
	}
	names := d.snapshot.root.Namespace()
	if w.namesDefine() {
		return names.Lookup(w.text)
	}
	// include (print $.Template.BasePath "/configmap.yaml") names a file of the same chart.
	if strings.Contains(d.file.Text[w.action.Start:w.action.End], ".Template.BasePath") {
		return names.Lookup(d.chart.FullName + "/templates" + strings.TrimPrefix(w.text, "%s"))
	}
	return nil
}

// current returns where places of the snapshot are now. It leaves out those on lines that have changed since.
func (d *Document) current(places []source.Span) []source.Span {
	follow := d.buffers.Follower()
	var kept []source.Span
	for _, place := range places {
		if now, ok := follow(place); ok {
			kept = append(kept, now)
		}
	}
	return kept
}
