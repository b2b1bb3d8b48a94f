package tally

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/sym"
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

// HoldsAllValues reports whether a value is a chart's .Values, or its root context.
func (t *Tally) HoldsAllValues(v *sym.Value) bool {
	return v.IsRoot() || v.Form == sym.Ref && t.tree.ChartAt(v.Node) != nil
}

// SparingAllValues returns what build makes from some parts. Neither that nor a later use of it counts those that hold all values as read.
func (t *Tally) SparingAllValues(parts []*sym.Value, build func() *sym.Value) *sym.Value {
	for _, part := range parts {
		if now := part.Current(); t.HoldsAllValues(part) && !now.Counted {
			now.Counted = true
			defer func() { now.Counted = false }()
		}
	}
	result := build()
	if result.Form != sym.Choice {
		t.Consume(result)
	}
	return result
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
