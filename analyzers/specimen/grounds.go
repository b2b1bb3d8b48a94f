package specimen

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// describe ties a refusal to the templates.
func (f *finding) describe() Refusal {
	site := f.site()
	r := Refusal{Refusal: f.Refusal, Subject: f.subject(), Resource: f.in.resource, Key: site.node, Node: site.node}
	if text, _ := f.Value.(string); site.partly {
		r.Reason, r.Value = strings.Replace(r.Reason, strconv.Quote(text), "it", 1), nil
	}
	if site.leaf != nil && (!f.OfKey || len(f.rest) > 0) {
		r.Node, r.Part, r.Sources = site.leaf, f.in.partOf(site.leaf), f.in.sources(site.leaf)
	}
	if site.sampled && f.shape() == kubetypes.Integer && len(r.Sources) == 1 && f.in.values.Sets(r.Sources[0]) {
		r.Given = []sym.Assignment{{Node: r.Sources[0], Value: largeNumber}}
	}
	if len(site.parts) > 0 {
		r.Printer = site.parts[0].node.At.Trail.Beyond(site.node.At.Trail)
	}
	for _, rival := range f.rivals() {
		r.Rivals = append(r.Rivals, rival.node)
	}
	return r
}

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

func (f *finding) subject() Subject {
	switch path := f.Path.String(); {
	case path == "metadata.name":
		return Name
	case path == "spec.selector" && f.in.resource.APIVersion == "apps/v1":
		return EmptySelector
	}
	return Field
}

// rivals returns the entries that a refusal weighs its field against.
func (f *finding) rivals() []*entry {
	if f.Cause == apiserver.Repeated {
		return f.twins()
	}
	var rivals []*entry
	if f.isOneTooMany() {
		for _, e := range f.chain[len(f.chain)-2].parts {
			if _, isMapping := e.value.(map[string]any); isMapping && e != f.site() {
				rivals = append(rivals, e)
			}
		}
		return rivals
	}
	words := f.words()
	for depth, owner := range slices.Backward(f.chain) {
		for _, part := range owner.parts {
			text, _ := part.value.(string)
			isNamed := slices.Contains(words, part.key) || part.key == "limits" && slices.Contains(words, "limit") ||
				f.Cause != apiserver.Unsupported && part.key != "" && depth > 0 && slices.Contains(words, text)
			// What rules a field out may lie one level down, as for "only to privileged containers", or in the spec for an annotation.
			if t := apiserver.TypeAt(f.in.resource.Type, f.Path[:depth].Key(part.key)); f.Cause == apiserver.Forbidden && depth == len(f.chain)-2 ||
				depth == 0 && len(f.Path) > 1 && f.Path[1].Key == "annotations" {
				isNamed = isNamed || t.Shape == kubetypes.Object && slices.ContainsFunc(words, func(word string) bool { return t.Field(word) != nil })
			}
			if isNamed && !slices.Contains(f.chain, part) && !slices.ContainsFunc(rivals, func(e *entry) bool { return e.key == part.key }) {
				rivals = append(rivals, part)
			}
		}
	}
	slices.SortFunc(rivals, func(a, b *entry) int { return strings.Compare(a.key, b.key) })
	return rivals
}

// words returns those of the reason that follow the value. They name other fields: "may not be used when type is 'ClusterIP'".
func (f *finding) words() []string {
	words := strings.FieldsFunc(f.Reason[strings.LastIndexByte(f.Reason, '"')+1:], func(r rune) bool { return !unicode.IsLetter(r) })
	if strings.Contains(f.Reason, "may only be set for") {
		words = append(words, "type") // "for externally-accessible services"
	}
	return words
}

// isOneTooMany reports whether the refusal is of a second source of a volume, or handler of a probe, where the server names no other.
func (f *finding) isOneTooMany() bool {
	return f.Cause == apiserver.Forbidden && len(f.chain) > 1 && len(f.rest) == 0 && strings.Contains(f.Message, "more than 1")
}

// twins returns the entry that a repeated one repeats: the same field of an earlier item.
func (f *finding) twins() []*entry {
	for depth := len(f.chain) - 1; depth > 0; depth-- {
		index := f.Path[depth-1].Index
		for _, item := range f.chain[depth-1].parts[:max(index, 0)] {
			way := f.Path[depth:]
			if len(way) == 0 {
				way = way.Key("port") // a Service's ports are refused whole
			}
			value, _ := apiserver.At(item.value, way)
			if own, _ := apiserver.At(f.chain[depth].value, way); reflect.DeepEqual(value, own) {
				for _, step := range f.Path[depth:] {
					if part := item.part(step); part != nil {
						item = part
					}
				}
				return []*entry{item}
			}
		}
		if index >= 0 {
			break
		}
	}
	return nil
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

// sources returns the values that a scalar or a splice prints under the setting.
func (sp *specimen) sources(n *layout.Node) []*values.Node {
	if n.Kind == layout.Splice {
		return sp.values.Paths(n.Value)
	}
	var paths []*values.Node
	n.Text.Pieces(sp.values.Decide, func(_ string, hole *sym.Value, _ layout.Origin) {
		if hole != nil && hole.Size() <= maxPrinted {
			paths = append(paths, sp.values.Paths(hole)...)
		}
	})
	return paths
}

// partOf returns where the last piece of a scalar comes from, if that is all of it, and otherwise where it starts.
func (sp *specimen) partOf(n *layout.Node) layout.Origin {
	var parts []layout.Origin
	n.Text.Pieces(sp.values.Decide, func(literal string, hole *sym.Value, at layout.Origin) {
		if hole != nil || strings.TrimSpace(literal) != "" {
			parts = append(parts, at)
		}
	})
	if len(parts) == 1 && (n.Style == layout.Plain || parts[0].Literal == nil) {
		return parts[0].Trimmed()
	}
	return n.At
}

func printsReleaseName(n *layout.Node) (prints bool) {
	isName := func(v *sym.Value) bool { return v.Form == sym.Builtin && v.Name == sym.ReleaseName }
	n.Text.Pieces(func(cond.Cond) (bool, bool) { return true, true }, func(_ string, hole *sym.Value, _ layout.Origin) {
		prints = prints || hole != nil && hole.Contains(0, isName)
	})
	return prints || n.Value != nil && n.Value.Contains(0, isName)
}
