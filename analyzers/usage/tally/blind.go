package tally

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// Blind is a chart of which any value may be read, so that none is known to be unread.
type Blind struct {
	Chart *chart.Chart
	// At is the code that may read them. Its Node is nil where that is a whole template.
	At chart.Site
	// Why says what that code does, or is empty where it uses the values whole.
	Why string
}

// Blinds returns the charts of which any value may be read, each with the first cause.
func (t *Tally) Blinds() []Blind { return t.blinds }

// Abandon records that part of a template was not followed, so that it may read any value of its chart and call any define.
func (t *Tally) Abandon(template *chart.Template, why string) {
	t.Incomplete = true
	if c := template.Chart; c != nil {
		t.noteBlind(Blind{c, chart.Site{Template: template}, why})
		t.readWhole(t.tree.Of(c))
		t.readWhole(t.tree.Of(c).Child("global"))
	}
}

// Because runs a count, and gives why as the cause if that takes in all the values of a chart.
func (t *Tally) Because(why string, count func()) {
	t.why = why
	count()
	t.why = ""
}

// readWhole records that all below a path may be read.
func (t *Tally) readWhole(n *values.Node) {
	t.Touch(n)
	if c := t.tree.ChartAt(n); c != nil {
		t.noteBlind(Blind{c, t.At, t.why})
	}
	for ; n != nil; n = n.Source() {
		t.extents[n] = Whole
	}
}

func (t *Tally) noteBlind(b Blind) {
	if !slices.ContainsFunc(t.blinds, func(other Blind) bool { return other.Chart == b.Chart }) {
		t.blinds = append(t.blinds, b)
	}
}
