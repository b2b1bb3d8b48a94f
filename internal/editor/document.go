package editor

import (
	"cmp"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// role is what a file is to its chart.
type role uint8

const (
	// otherRole is that of a file in which only actions mean something, as tpl may run it.
	otherRole role = iota
	templateRole
	valuesRole
)

// probe is the variable that takes the value of the code in question.
const probe = "$chartlintProbe"

// Document is a buffer beside the snapshot of its chart. Its methods take offsets into the buffer's text.
type Document struct {
	snapshot *Snapshot
	buffers  Buffers
	// file has an LF for each bare CR.
	file    *source.File
	chart   *chart.Chart
	role    role
	actions []syntax.Action
}

func (s *Snapshot) open(file *source.File, buffers Buffers) *Document {
	d := &Document{snapshot: s, buffers: buffers, file: file.AsYAML(), chart: ChartOf(s.root, file.Path)}
	d.actions = actionsOf(d.file.Text)
	if isTemplate(d.chart.Path, file.Path) {
		d.role = templateRole
	} else if _, ok := ValuesFor(d.file); ok || file.Path == filepath.Join(d.chart.Path, "values.yaml") {
		d.role = valuesRole
	}
	return d
}

func (d *Document) span(r syntax.Range) source.Span { return d.file.Span(r.Start, r.End) }

// actionAt returns the action that a cursor is in.
func (d *Document) actionAt(offset int) (syntax.Action, bool) {
	i := sort.Search(len(d.actions), func(i int) bool { return d.actions[i].Start >= offset })
	if i == 0 {
		return syntax.Action{}, false
	}
	a := d.actions[i-1]
	return a, offset < a.End || offset == a.End && !a.IsClosed(d.file.Text)
}

// wordAt returns the word whose character a cursor is on, or else the one that it is just after.
func (d *Document) wordAt(offset int) (found word, ok bool) {
	if a, inside := d.actionAt(offset); inside {
		for _, w := range wordsOf(d.file.Text, a) {
			hasOpener := w.kind == keyWord || w.kind == stringWord
			if (w.Start <= offset || hasOpener && w.Start == offset+1) && offset <= w.End {
				found, ok = w, true
			}
		}
	}
	return found, ok
}

// meaningOf returns what the variable, or the chain up to the key, may be.
func (d *Document) meaningOf(w word) meaning {
	if w.kind == keyWord {
		return d.evaluate(w.action, w.base+"."+w.text)
	}
	a, text := w.action, d.file.Text
	if at := declaration.FindStringIndex(text[a.Inner.Start:a.Inner.End]); at != nil && w.End <= a.Inner.Start+at[1] {
		a = syntax.Action{Range: syntax.Range{Start: a.End, End: a.End}} // it has its value once the action has run
	}
	return d.evaluate(a, w.text)
}

// evaluate returns what some code would give in the place of an action.
func (d *Document) evaluate(a syntax.Action, code string) meaning {
	var before, define string
	if d.role != valuesRole {
		if before = d.file.Text[:a.Start]; a.Keyword(d.file.Text) == "else" {
			before += "{{else}}"
		}
	}
	blocks := blocksAt(before)
	if name := defineOpenedBy(before, blocks[0].opener); name != nil {
		define = name.text
	}
	m := d.walk(before[blocks[0].opener.End:], define, code)
	if m.arms == nil && len(blocks) > 1 {
		m = d.walk(withoutTests(before, blocks), define, code)
	}
	// Where the context is not known, .Values most likely means the chart's.
	keys := strings.Split(code, ".")
	if at := slices.IndexFunc(keys, sym.IsRootKey); at > 0 && !m.isKnown() && !strings.ContainsAny(code, "()") {
		if context := cmp.Or(strings.Join(keys[:at], "."), "."); !d.evaluate(a, context).isKnown() {
			return d.walk("", "", "."+strings.Join(keys[at:], "."))
		}
	}
	return m
}

// withoutTests returns the body of the outermost block, with an unknown test for each
// open one that leaves the dot alone. That lets a walk into a branch that never runs.
func withoutTests(text string, blocks []block) string {
	var out strings.Builder
	done := blocks[0].opener.End
	for _, b := range blocks[1:] {
		if test := strings.Fields(text[b.arm.Inner.Start:b.arm.Inner.End]); test[0] != "range" && !slices.Contains(test, "with") {
			out.WriteString(text[done:b.opener.Start] + "{{if " + unknown + "}}")
			done = b.arm.End
		}
	}
	return out.String() + text[done:]
}

func (d *Document) walk(before, define, code string) (m meaning) {
	tree := repairTemplate(before + "{{" + probe + " := " + code + "}}")
	if tree.Root == nil {
		return m
	}
	t := &chart.Template{Name: d.chart.FullName, Chart: d.chart, Tree: func() *syntax.Tree { return tree }}
	d.snapshot.flow.Walk(t, define, func(seen flow.Sighting) {
		if variable, ok := seen.Node.(*parse.VariableNode); ok && variable.Ident[0] == probe {
			m.add(d.snapshot.flow.Facts, seen)
		}
	})
	return m
}

// valuesAt returns the place of the key of a values path under a cursor, and the paths that it stands for.
func (d *Document) valuesAt(offset int) (source.Span, []*values.Node) {
	w, ok := d.wordAt(offset)
	if !ok {
		return d.writtenAt(offset)
	}
	base, isKey := w.keyedMap()
	if w.kind == keyWord {
		base, isKey = w.baseCode(), w.text != ""
	}
	if !isKey {
		return source.Span{}, nil
	}
	var nodes []*values.Node
	for _, holder := range d.evaluate(w.action, base).holders() {
		nodes = append(nodes, holder.Child(w.text))
	}
	return d.span(w.Range), nodes
}

// writtenAt is valuesAt for the keys of a values file.
func (d *Document) writtenAt(offset int) (place source.Span, nodes []*values.Node) {
	if d.role != valuesRole {
		return place, nil
	}
	// Only a key between braces needs the file to be parsed.
	if p, ok := placeIn(d.file.Text, offset); ok && p.hasColon && !p.inValue {
		return d.span(p.key), []*values.Node{d.nodeAt(p.path).Child(p.name)}
	} else if !strings.Contains(d.file.Line(d.file.Position(offset).Line).Text(), "{") {
		return place, nil
	}
	_, keys := repairValues(d.file)
	eachWritten(keys, d.snapshot.values.Of(d.chart), func(key values.Written, n *values.Node) bool {
		if !key.IsItem && key.Key.Start <= offset && offset <= key.Key.End {
			place, nodes = d.file.Span(key.Key.Start, key.Key.End), append(nodes, n)
		}
		return key.Span.Start <= offset && offset <= key.Span.End
	})
	return place, nodes
}

// eachWritten visits the keys of a file with their paths, and what is below those for which visit returns true.
func eachWritten(keys []values.Written, parent *values.Node, visit func(values.Written, *values.Node) bool) {
	for _, key := range keys {
		var n *values.Node
		if key.IsItem {
			n = parent.Item()
		} else {
			n = parent.Child(key.Name)
		}
		if visit(key, n) {
			eachWritten(key.Parts, n, visit)
		}
	}
}
