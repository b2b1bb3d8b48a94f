package specimen

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// firstGrounds returns the grounds that take no other specimen to see, and that no needless change in the setting adds to.
func (f *finding) firstGrounds(present cond.Cond) reach.Grounds {
	site, conds := f.site(), f.in.Conds
	g := reach.Grounds{When: present}
	if f.ServerSide && f.Value == nil {
		if f.shape() == kubetypes.List && len(conds.Changed(f.in.setting)) > 0 {
			g.Supplied = f.supplied()
		}
		return g
	}
	if site.leaf != nil && !site.sampled && isBlank(f.Value) && !f.OfKey {
		g.IsBlank = slices.ContainsFunc(f.in.sources(site.leaf), func(n *values.Node) bool { return isBlank(n.Default) })
	}
	if g.IsBlank || f.subject() != Field {
		return g
	}
	if g.Supplied, g.Fields = f.supplied(), f.fields(); len(g.Fields) == 1 {
		g.Fields = nil
	}
	if g.Supplied != cond.False || g.Fields != nil {
		g.When = conds.And(present, conds.Changes(f.in.setting))
	}
	return g
}

// grounds returns what the judge needs to tell whose fault a refusal is, once its setting is the least.
func (f *finding) grounds(present cond.Cond) reach.Grounds {
	site, conds, shape := f.site(), f.in.Conds, f.shape()
	g := reach.Grounds{When: conds.And(present, conds.Changes(f.in.setting)), IsLeast: true, Fields: f.fields(), IsBlank: f.isBlank()}
	// No values make sense without a name or a selector.
	if f.subject() == Field || site.leaf != nil {
		g.Supplied = f.supplied()
	}
	if shape == kubetypes.List && !values.Truth(f.Value) && conds.Possible(conds.And(present, g.Supplied)) {
		g.Supplied = cond.True // who switches off every item of a list can switch one on again
	}
	var sources []*values.Node
	if site.leaf != nil {
		sources = f.in.sources(site.leaf)
	}
	// A value that is not declared has no default that is meant to work.
	g.IsNull = f.ServerSide && f.Value == nil && !slices.ContainsFunc(sources, func(n *values.Node) bool { return !n.Declared })
	g.IsWanted = shape == kubetypes.List || shape == kubetypes.Map || g.IsBlank && naming.Says(site.key, naming.Name, naming.Locator)
	g.IsJoined = len(sources) > 1 && site.leaf.Kind == layout.Scalar && conds.Cost(g.When) > conds.Cost(present)
	if text := site.leaf; f.Cause == apiserver.TooLong {
		if f.OfKey {
			text = site.node
		}
		g.IsNamedByRelease = text != nil && printsReleaseName(text)
	}
	return g
}

// fields returns the refused field and its rivals. A mapping that is refused for what it holds is not one of them.
func (f *finding) fields() []reach.Field {
	var fields []reach.Field
	site, rivals := f.site(), f.rivals()
	if rivals == nil && f.Cause == apiserver.Forbidden && slices.Contains(f.words(), "type") {
		fields = append(fields, reach.Field{When: cond.True}) // the type that the server gives by default
	}
	if !slices.ContainsFunc(rivals, func(e *entry) bool { return slices.Contains(site.parts, e) }) {
		rivals = append(rivals, site)
	}
	for _, e := range rivals {
		fields = append(fields, f.in.fieldOf(e))
	}
	return fields
}

// isBlank reports whether the refusal goes once the user has filled the defaults that are left for that.
func (f *finding) isBlank() bool {
	if site := f.site(); site.leaf != nil && site.leaf.Kind == layout.Splice && isBlank(f.Value) {
		return true
	}
	filled := f.again(f.in.setting, variation{filled: true})
	return filled == nil || filled.restsOnSample(variation{filled: true})
}

// supplied returns the condition that the templates print what the refusal finds missing or empty, or a field that it names.
func (f *finding) supplied() cond.Cond {
	conds, supplied, words := f.in.Conds, cond.False, f.words()
	for _, owner := range f.chain {
		for n := range owner.node.Children() {
			if n.Kind == layout.Key && slices.Contains(words, n.Key) && !conds.Holds(n.When, f.in.setting) {
				supplied = conds.Or(supplied, n.When)
			}
		}
	}
	if f.OfKey || f.Cause != apiserver.Missing && values.Truth(f.Value) {
		return supplied
	}
	for _, rival := range f.rivals() {
		if !values.Truth(rival.value) {
			supplied = conds.Or(supplied, f.in.filling(rival, nil))
		}
	}
	return conds.Or(supplied, f.in.filling(f.site(), f.rest))
}

// filling returns the condition that an entry has more than the specimen gives it, at a path if there is one.
func (sp *specimen) filling(e *entry, lacking apiserver.Path) cond.Cond {
	if e.node.Kind == layout.Splice {
		return e.node.When
	}
	more := cond.False
	for n := range e.node.Children() {
		isOther := n.Kind == layout.Key && n.Text == nil && len(lacking) > 0 && n.Key != lacking[0].Key
		switch {
		case isOther || n.Again:
		case n.Kind == layout.Splice, !sp.Conds.Holds(n.When, sp.setting):
			more = sp.Conds.Or(more, n.When)
		case n.Kind == layout.Scalar && (e.value == nil || e.value == ""):
			n.Text.Holes(sp.Conds, sym.Branching, n.When, func(hole *sym.Value, _ *layout.Trail, when cond.Cond) {
				more = sp.Conds.Or(more, sp.Conds.And(when, sp.Shows(hole)))
			})
		}
	}
	return more
}

func (sp *specimen) fieldOf(e *entry) reach.Field {
	field := reach.Field{When: e.node.When}
	if n := e.leaf; n != nil {
		field.IsValue = n.Kind == layout.Splice || n.When != e.node.When || n.Text != nil && n.Text.Traits&(sym.Variable|sym.Branching) != 0
	}
	e.has(func(part *entry) bool {
		// Where a sample stands beside known text, it is that text which is refused.
		if part.leaf != nil && (part != e || !e.partly) {
			field.Prints = append(field.Prints, sp.sources(part.leaf)...)
		}
		if part.open {
			for n := range part.node.Children() {
				if n.Kind == layout.Splice && sp.Conds.Holds(n.When, sp.setting) {
					field.Prints = append(field.Prints, sp.sources(n)...)
				}
			}
		}
		return false
	})
	return field
}

func printsReleaseName(n *layout.Node) (prints bool) {
	isName := func(v *sym.Value) bool { return v.Form == sym.Builtin && v.Name == sym.ReleaseName }
	n.Text.Pieces(func(cond.Cond) (bool, bool) { return true, true }, func(_ string, hole *sym.Value, _ layout.Origin) {
		prints = prints || hole != nil && hole.Contains(0, isName)
	})
	return prints || n.Value != nil && n.Value.Contains(0, isName)
}
