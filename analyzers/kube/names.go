package kube

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Spelling is one way in which a name is put together. Equal spellings of one Reader are one pointer.
type Spelling struct {
	// Text is what it prints under the defaults, if Known.
	Text  string
	Known bool
	// User is set when it holds a value other than the overrides of the release's name.
	User bool
	// Varies is set when it may differ between two iterations or two calls.
	Varies bool
	// OfRelease is set when it is built from the name of the release or of the chart.
	OfRelease bool

	holes []*sym.Value
	// override is the value that is all of the name, if that is empty by default.
	override *sym.Value
}

// IsUnoffered reports whether the spelling holds a value that the chart neither declares nor documents.
func (s *Spelling) IsUnoffered() bool {
	unoffered := false
	for _, hole := range s.holes {
		hole.Search(sym.Variable, func(v *sym.Value) bool {
			unoffered = unoffered || v.Form == sym.Ref && !v.Node.Declared && !v.Node.Documented && len(v.Node.Path()) > 1
			return v.Form != sym.Choice
		})
	}
	return unoffered
}

// Name is the text of a scalar on the paths where When holds.
type Name struct {
	*Spelling
	When cond.Cond
	// At is the scalar, or the splice that the text is part of.
	At *layout.Node
}

// Names is what stands at some path of an object.
type Names struct {
	List []Name
	// Open is the condition that there may be more, in text that the analysis cannot read.
	Open cond.Cond
}

// Reader reads names and labels out of resources, and compares them.
type Reader struct {
	*Facts
	conds     *cond.Table
	spellings map[string]*Spelling
	usual     map[*Spelling]cond.Cond
	cases     map[*sym.Value][]Name
	labels    map[*layout.Node]*Labels
}

// Reader returns a reader that has remembered nothing yet.
func (k *Facts) Reader() *Reader {
	return &Reader{k, k.flow.Conds, map[string]*Spelling{}, map[*Spelling]cond.Cond{}, map[*sym.Value][]Name{}, map[*layout.Node]*Labels{}}
}

// Names returns the scalars at a path below a node. "[]" stands for any item.
func (r *Reader) Names(n *layout.Node, path ...string) Names {
	var names Names
	r.Collect(&names, n, path...)
	return names
}

// Collect adds to names the scalars at a path below a node.
func (r *Reader) Collect(names *Names, n *layout.Node, path ...string) {
	r.descend(n, path, &names.Open, func(owner *layout.Node) {
		for child := range owner.Children() {
			r.read(names, child)
		}
	})
}

// descend visits the nodes at a path, and adds to open the conditions under which unread text stands on the way.
func (r *Reader) descend(n *layout.Node, path []string, open *cond.Cond, visit func(*layout.Node)) {
	if len(path) == 0 {
		visit(n)
		return
	}
	for child := range n.Children() {
		if child.Kind == layout.Key && child.Key == path[0] || child.Kind == layout.Item && path[0] == "[]" {
			r.descend(child, path[1:], open, visit)
		} else if hidesEntries(child) {
			*open = r.conds.Or(*open, child.When)
		}
	}
}

// hidesEntries reports whether a node may stand for keys or items that the layout does not show.
func hidesEntries(n *layout.Node) bool {
	switch n.Kind {
	case layout.Key:
		return n.Text != nil || n.Key == "<<"
	case layout.Scalar:
		return n.Style != layout.EmptyMap && n.Style != layout.EmptyList
	}
	return n.Kind != layout.Item
}

func (r *Reader) read(names *Names, n *layout.Node) {
	var forms []layout.Form
	if n.Kind == layout.Scalar && n.Style != layout.Block {
		forms = n.Text.Forms(r.conds, n.When)
	}
	if forms == nil {
		names.Open = r.conds.Or(names.Open, n.When)
	}
	for _, form := range forms {
		names.List = append(names.List, Name{r.spell(form.Parts), form.When, n})
	}
}

// namesOf returns the alternatives of a value in a spliced map.
func (r *Reader) namesOf(v *sym.Value) []Name {
	names, ok := r.cases[v]
	if !ok {
		for _, c := range r.flow.Cases(v) {
			names = append(names, Name{Spelling: r.spell(partsOf(nil, c.Value)), When: c.When})
		}
		r.cases[v] = names
	}
	return names
}

func partsOf(parts []layout.Part, v *sym.Value) []layout.Part {
	switch text, isText := v.Str(); {
	case isText:
		return append(parts, layout.Part{Text: text})
	case v.Form == sym.Print || v.Form == sym.Seq || v.Form == sym.Tpl || v.Form == sym.Trim:
		for _, arg := range v.Args {
			parts = partsOf(parts, arg)
		}
		return parts
	}
	return append(parts, layout.Part{Value: v})
}

func (r *Reader) spell(parts []layout.Part) *Spelling {
	var buffer [96]byte
	key := buffer[:0]
	for _, part := range parts {
		if key = append(key, part.Text...); part.Value != nil {
			key = append(strconv.AppendUint(append(key, 0), part.Value.Hash(), 36), 0)
		}
	}
	id := strings.TrimSpace(string(key))
	if s := r.spellings[id]; s != nil {
		return s
	}
	s := &Spelling{Known: true}
	for _, part := range parts {
		if s.Text += part.Text; part.Value != nil {
			r.addHole(s, part.Value)
		}
	}
	s.Text = strings.TrimSpace(s.Text)
	if sole, ok := (layout.Form{Parts: parts}).Sole(); ok && sole.Value.Form == sym.Ref && !s.Varies && !values.Truth(sole.Value.Node.Default) {
		s.override = sole.Value
	}
	r.spellings[id] = s
	return s
}

func (r *Reader) addHole(s *Spelling, v *sym.Value) {
	s.holes = append(s.holes, v)
	s.Varies = s.Varies || v.Has(sym.PerItem|sym.Random)
	value, known := r.flow.Default(v)
	text := fmt.Sprint(value)
	s.Text += text
	s.Known = s.Known && known && !s.Varies && value != nil && values.KindOf(value).May(values.Scalar) && !strings.Contains(text, "{{")
	v.Search(sym.Variable, func(part *sym.Value) bool {
		isOverride := part.Form == sym.Ref && naming.Says(part.Node.Key, naming.ReleaseOverride)
		s.User = s.User || part.Form == sym.Ref && !isOverride
		s.OfRelease = s.OfRelease || isOverride || part.Form == sym.Builtin && part.Name == sym.ReleaseName
		return true
	})
}

// Usual is the condition that the values in a spelling have their defaults.
func (r *Reader) Usual(s *Spelling) cond.Cond {
	usual, ok := r.usual[s]
	if !ok {
		usual = cond.True
		for _, hole := range s.holes {
			usual = r.conds.And(usual, r.flow.Unchanged(hole))
		}
		r.usual[s] = usual
	}
	return usual
}

// Same is the condition that two spellings surely print one text.
func (r *Reader) Same(a, b *Spelling) cond.Cond {
	switch {
	case a == b:
		return cond.Of(!a.Varies)
	case a.Known && b.Known && a.Text == b.Text:
		return r.conds.And(r.Usual(a), r.Usual(b))
	}
	return cond.False
}

// differ is the condition that two spellings surely print different texts.
func (r *Reader) differ(a, b *Spelling) cond.Cond {
	if a.holes == nil {
		a, b = b, a
	}
	switch {
	case a.override != nil && b.holes == nil:
		// Nobody sets an override to the name that is there without it.
		return r.flow.Holds(a.override.Node, b.Text).Not()
	case a.Known && b.Known && a.Text != b.Text:
		return r.conds.And(r.Usual(a), r.Usual(b))
	}
	return cond.False
}

// Has is the condition that a spelling is surely among the names.
func (r *Reader) Has(names Names, s *Spelling) cond.Cond {
	has := cond.False
	for _, name := range names.List {
		has = r.conds.Or(has, r.conds.And(name.When, r.Same(name.Spelling, s)))
	}
	return has
}

// Lacks narrows a condition to where a spelling is surely not among the names.
func (r *Reader) Lacks(names Names, s *Spelling, when cond.Cond) cond.Cond {
	// Nearly always the very same spelling is there, and nothing else needs a look.
	for _, name := range names.List {
		if name.Spelling == s {
			when = r.conds.And(when, name.When.Not())
		}
	}
	when = r.conds.And(when, names.Open.Not())
	for _, name := range names.List {
		if when != cond.False && name.Spelling != s {
			when = r.conds.And(when, r.conds.Or(name.When.Not(), r.differ(name.Spelling, s)))
		}
	}
	return when
}
