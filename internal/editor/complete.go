package editor

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
)

// Kind says what an Item or a Symbol is.
type Kind uint8

// The kinds.
const (
	KeyKind   Kind = iota // a key of the values
	FieldKind             // of a built-in object, a dict or a Kubernetes type
	VariableKind
	FunctionKind
	KeywordKind
	DefineKind
	FileKind
	ConstantKind
	ObjectKind // a Kubernetes object
)

// Item is something that may be written at a cursor.
type Item struct {
	Label string
	Kind  Kind
	// Suffix is written after the label.
	Suffix string
	// Detail is a few words, and Documentation a few lines.
	Detail, Documentation string
}

// Complete returns what may be written at a cursor, and the text before the cursor that it replaces.
// It is for the editor to pick those that match what has been typed.
func (d *Document) Complete(offset int) (source.Span, []Item) {
	start, items := offset, []Item(nil)
	if a, inAction := d.actionAt(offset); !inAction {
		start, items = d.completeYAML(offset)
	} else if code := d.file.Text[a.Start:offset]; len(code) >= len("{{") && !strings.HasPrefix(d.file.Text[a.Inner.Start:], "/*") {
		words := wordsOf(d.file.Text, a)
		w := word{action: a}
		if i := slices.IndexFunc(words, func(w word) bool { return w.Start <= offset && offset <= w.End }); i >= 0 {
			w, start = words[i], words[i].Start
		} else if !strings.ContainsAny(code[len(code)-1:], " \t\n({|=") {
			return d.file.Span(offset, offset), nil // just after a string or a parenthesis
		}
		items = d.completeWord(w, start)
	}
	seen := map[string]bool{}
	return d.file.Span(start, offset), slices.DeleteFunc(items, func(item Item) bool {
		again := seen[item.Label]
		seen[item.Label] = true
		return again
	})
}

func (d *Document) completeWord(w word, start int) []Item {
	switch w.kind {
	case keyWord:
		return slices.DeleteFunc(d.completeKeys(w, w.baseCode()), func(item Item) bool { return !isName(item.Label) })
	case variableWord:
		return d.variableItems(w)
	case stringWord:
		return d.completeString(w)
	}
	items := functionItems()
	if before := d.file.Text[min(w.action.Inner.Start, start):start]; before == "" || strings.TrimSpace(before) == "else" {
		for _, keyword := range keywords {
			items = append(items, Item{Label: keyword, Kind: KeywordKind})
		}
	}
	return items
}

func (d *Document) completeString(w word) []Item {
	var items []Item
	switch base, isKey := w.keyedMap(); {
	case isKey:
		return d.completeKeys(w, base)
	case w.namesDefine() && !w.declaresDefine():
		for _, define := range d.snapshot.root.Namespace().All() {
			items = append(items, Item{Label: define.Name, Kind: DefineKind, Detail: define.Template.Name})
		}
		for _, define := range d.defineSymbols() {
			items = append(items, Item{Label: define.Name, Kind: DefineKind})
		}
	case len(w.before) == 1 && strings.Contains(w.before[0], ".Files."):
		for _, name := range slices.Sorted(maps.Keys(d.chart.Files)) {
			items = append(items, Item{Label: name, Kind: FileKind})
		}
	}
	return items
}

// completeKeys returns the keys of the map that some code gives.
func (d *Document) completeKeys(w word, code string) []Item {
	var items []Item
	c := contentOf(d.evaluate(w.action, code).arms...)
	for _, field := range c.fields {
		item := Item{Label: field.Key, Kind: FieldKind}
		if field.Value != nil {
			item.Detail = summary(field.Value)
		}
		items = append(items, item)
	}
	for _, holder := range c.paths {
		items = append(items, d.keyItems(holder, d.span(w.Range))...)
	}
	return items
}

// keyItems returns the keys that a value is known to take. A key that is only read where it is being typed is none.
func (d *Document) keyItems(n *values.Node, typing source.Span) []Item {
	follow := d.buffers.Follower()
	isElsewhere := func(r *read) bool {
		now, unchanged := follow(r.span)
		return r.span.File.Path != d.file.Path || unchanged && now.Start != typing.Start
	}
	var items []Item
	for _, twin := range d.snapshot.entriesLike(n) {
		children := twin.Children()
		if global := twin.Find("global"); global != nil && global.Parent != twin {
			children = append(slices.Clip(children), global)
		}
		for _, child := range children {
			if len(child.Known) > 0 || child.Documented || slices.ContainsFunc(d.snapshot.reads.byNode[child], isElsewhere) {
				items = append(items, keyItem(child))
			}
		}
	}
	return append(items, fieldItems(d.snapshot.landingOf(n))...)
}

// keyItem leaves the default of a section to the hover, as there may be a hundred of them.
func keyItem(n *values.Node) Item {
	item := Item{Label: n.Key, Kind: KeyKind, Detail: n.Kinds.String()}
	if values.Truth(n.Default) && values.KindOf(n.Default).May(values.Collection) {
		item.Documentation = n.Description()
	} else {
		item.Documentation = strings.Join(describeValue(n), "\n\n")
	}
	return item
}

func (d *Document) variableItems(w word) []Item {
	items := []Item{{Label: "$", Kind: VariableKind}}
	for _, open := range blocksAt(d.file.Text[:w.action.Start]) {
		for _, name := range open.variables {
			items = append(items, Item{Label: name, Kind: VariableKind})
		}
	}
	return items
}

func functionItems() []Item {
	var items []Item
	for _, name := range funcs.Names() {
		f := funcs.Lookup(name)
		items = append(items, Item{Label: name, Kind: FunctionKind, Detail: signatureOf(f), Documentation: remarkOn(f)})
	}
	return items
}
