// Package tally counts what the templates may read and call, as package flow walks them.
package tally

import (
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// Extent says how much of a value the templates may read.
type Extent uint8

// The reaches.
const (
	// Unread means that no template names the path.
	Unread Extent = iota
	// Touched means that a template names it, to test it or to go further down.
	Touched
	// Whole means that all below it may be read.
	Whole
)

// Tally is what the templates may read and call. It errs towards more: code
// that the walk never enters counts for every name that it holds.
type Tally struct {
	// Incomplete is set when part of a template was not followed. It may call any define, and its chart is among the Blinds.
	Incomplete bool
	// At is the action that the walk is at.
	At chart.Site

	root   *chart.Chart
	names  *chart.Namespace
	tree   *values.Tree
	domain *sym.Domain

	extents map[*values.Node]Extent
	made    map[*values.Node]bool
	// changedPaths are the paths that set, unset or merge change.
	changedPaths []*sym.Value
	called       map[string]bool
	// loose holds the keys that unwalked code reads from something unknown, with the .Values of the charts that have such code.
	loose  map[string][]*values.Node
	blinds []Blind
	// why is the cause of the count that is going on, if it is not plain.
	why string

	walked    map[*parse.ListNode]bool
	noted     map[parse.Node]bool
	mentioned map[mention]bool
	skipped   []skipped
	// filesRun holds the charts in which tpl may run a file whose name is not known.
	filesRun []*chart.Chart
}

// mention is a text that a chart may run as a template.
type mention struct {
	chart *chart.Chart
	code  string
}

type skipped struct {
	chart *chart.Chart
	chart.Site
	paths []*sym.Value
}

// New returns an empty tally for a release.
func New(root *chart.Chart, tree *values.Tree, domain *sym.Domain) *Tally {
	return &Tally{
		root: root, names: root.Namespace(), tree: tree, domain: domain,
		extents: map[*values.Node]Extent{}, called: map[string]bool{}, loose: map[string][]*values.Node{},
		made: map[*values.Node]bool{}, walked: map[*parse.ListNode]bool{}, noted: map[parse.Node]bool{}, mentioned: map[mention]bool{},
	}
}

// Extent returns how much of a path is read by its own name. A Whole above it, or
// on the Item of a map or list above it, covers it too.
func (t *Tally) Extent(n *values.Node) Extent {
	if readers := t.loose[n.Key]; readers != nil && (slices.ContainsFunc(readers, n.Parent.IsWithin) || n.IsGlobal()) {
		return Whole
	}
	return t.extents[n]
}

// Called reports whether some template may call the define.
func (t *Tally) Called(name string) bool { return t.called[name] }

// CountCall records that a template calls a define.
func (t *Tally) CountCall(name string) { t.called[name] = true }

// Touch records that a template names a path.
func (t *Tally) Touch(n *values.Node) {
	for ; n != nil && t.extents[n] == Unread; n = n.Parent {
		t.extents[n] = Touched
		t.Touch(n.Source())
	}
}

// TouchAll touches the paths that a value may be.
func (t *Tally) TouchAll(v *sym.Value) {
	switch {
	case v.Form == sym.Ref:
		t.Touch(v.Node)
	case v.Size() > sym.MaxWalk:
		t.Consume(v)
	case v.Form == sym.Choice:
		t.TouchAll(v.Args[0])
		t.TouchAll(v.Args[1])
	case v.Form == sym.Dict && v.Name == "":
		for _, entry := range v.Entries {
			if entry.Spread {
				t.TouchAll(entry.Value)
			}
		}
	}
}

// Consume records that all of a value is read.
func (t *Tally) Consume(v *sym.Value) {
	if v = v.Current(); v.Counted || !v.Has(sym.Variable) {
		return
	}
	v.Counted = true
	if v.Form == sym.Ref {
		t.readWhole(v.Node)
	}
	for _, arg := range v.Args {
		t.Consume(arg)
	}
	for _, entry := range v.Entries {
		if entry.Except != nil && entry.Value.Form == sym.Ref && entry.Value.Node.Default != nil {
			t.consumeExcept(entry.Value.Node, entry.Except)
		} else {
			t.Consume(entry.Value)
		}
	}
}

// ConsumeUnlessRoot consumes the argument of a call that is not followed, and the root in it only if told to.
func (t *Tally) ConsumeUnlessRoot(arg *sym.Value, rootToo bool) {
	switch arg = arg.Current(); {
	case rootToo, arg.Form != sym.Dict:
		t.Consume(arg)
	case !arg.IsRoot():
		for _, entry := range arg.Entries {
			if !entry.Value.IsRoot() {
				t.Consume(entry.Value)
			}
		}
	}
}

func (t *Tally) consumeExcept(n *values.Node, except []string) {
	if t.Touch(n); n.Source() != nil {
		t.consumeExcept(n.Source(), except)
	}
	for _, child := range n.Children() {
		if !slices.Contains(except, child.Key) {
			t.Consume(t.domain.Ref(child))
		}
	}
}

// Made reports whether set or merge may give the path a value.
func (t *Tally) Made(n *values.Node) bool { return t.made[n] }

// NoteChange records the keys that a path gains.
func (t *Tally) NoteChange(target, next *sym.Value) {
	if !slices.Contains(t.changedPaths, target) {
		t.changedPaths = append(t.changedPaths, target)
	}
	defaults, _ := target.Node.Default.(map[string]any)
	for _, key := range sym.KnownKeys(next) {
		if _, declared := defaults[key]; !declared {
			t.made[target.Node.Child(key)] = true
		}
	}
}

// consumeChanged counts what set and merge put into a path as read, where the path is read whole in a way that the change did not show in.
func (t *Tally) consumeChanged() {
	for _, target := range t.changedPaths {
		for n := target.Node; n != nil; n = n.Parent {
			if t.Extent(n) == Whole || n.FindItem() != nil && n != target.Node {
				t.Consume(target)
			}
		}
	}
}
