package summary

import (
	"fmt"
	"math/bits"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// digest stands for some behaviour of a chart. It names paths with their defaults, and no file or helper, so
// behaviour with one digest is the same in two versions under any values. The same behaviour may have several.
type digest uint64

func (d digest) and(other digest) digest {
	d = (d ^ other) * 0x9e3779b97f4a7c15
	return d ^ d>>29 + other<<7
}

func digestOf(text string) digest {
	d := digest(0xcbf29ce484222325)
	for i := range len(text) {
		d = (d ^ digest(text[i])) * 0x100000001b3
	}
	return d
}

func digestOfData(value any) digest {
	var d digest
	switch value := value.(type) {
	case string:
		return digestOf(value)
	case []any:
		for _, item := range value {
			d = d.and(digestOfData(item))
		}
	case map[string]any:
		for key, item := range value {
			d += digestOf(key).and(digestOfData(item))
		}
	default:
		d = digestOf(fmt.Sprint(value))
	}
	return d.and(digest(values.KindOf(value)))
}

// digester works out the digests of one analysis.
type digester struct {
	flow   *flow.Facts
	values map[*sym.Value]digest
	conds  map[cond.Cond]digest
	atoms  map[cond.Atom]digest
}

func newDigester(f *flow.Facts) *digester {
	return &digester{f, map[*sym.Value]digest{}, map[cond.Cond]digest{}, map[cond.Atom]digest{}}
}

func (g *digester) root(root *flow.Frame) digest {
	return g.cond(root.Enabled).and(g.value(root.Output))
}

func (g *digester) value(v *sym.Value) digest {
	switch {
	case v.Form == sym.Text:
		return digestOf(v.Name)
	case v.Form == sym.Const:
		return digestOfData(v.Const)
	case v.Form == sym.Print:
		return g.value(v.Args[0])
	case v.Form == sym.Builtin, v.Form == sym.Dict && v.Name != "":
		return digestOf(v.Name) + 1
	}
	d, done := g.values[v]
	if !done {
		g.values[v] = 0 // for a map that holds itself
		d = g.compound(v)
		g.values[v] = d
	}
	return d
}

func (g *digester) compound(v *sym.Value) digest {
	if v.Form == sym.Ref {
		return pathDigest(v.Node).and(digestOfData(v.Node.Default))
	}
	d := digestOf(v.Name).and(digest(v.Form)<<32 | digest(v.Width)).and(g.cond(v.Cond))
	for _, arg := range v.Args {
		d = d.and(g.value(arg))
	}
	for _, e := range v.Entries {
		d = d.and(digestOf(e.Key)).and(g.cond(e.When)).and(g.value(e.Value)).and(digest(e.Merge)<<1 | digest(cond.Of(e.Spread)))
		for _, key := range e.Except {
			d = d.and(digestOf(key))
		}
	}
	return d
}

// pathDigest covers, for a path in an item, the defaults of all the items.
func pathDigest(n *values.Node) digest {
	switch {
	case n.Parent == nil:
		return 0
	case n.IsItem:
		return pathDigest(n.Parent).and(digestOfData(n.Parent.Default))
	}
	return pathDigest(n.Parent).and(digestOf(n.Key))
}

// prime is the modulus of the digests of conditions.
const prime = 1<<61 - 1

// cond takes a condition as a polynomial, with a number for each atom. That does not depend
// on the order of the atoms in the diagram, which follows the order of the templates.
func (g *digester) cond(c cond.Cond) digest {
	switch {
	case c <= cond.True:
		return digest(c)
	case c&1 == 1:
		return (prime + 1 - g.cond(c.Not())) % prime
	}
	d, done := g.conds[c]
	if !done {
		atom, ifFalse, ifTrue := g.flow.Conds.Top(c)
		low, high := g.cond(ifFalse), g.cond(ifTrue)
		over, under := bits.Mul64(uint64(g.atom(atom)%prime), uint64(prime+high-low))
		d = (low + digest(bits.Rem64(over, under, prime))) % prime
		g.conds[c] = d
	}
	return d
}

func (g *digester) atom(atom cond.Atom) digest {
	d, done := g.atoms[atom]
	if done {
		return d
	}
	g.atoms[atom] = 0 // for a test that rests on itself
	about := g.flow.TopicOf(atom)
	d = digestOf(about.API).and(digest(about.Question.Kind)).and(digestOfData(about.Question.Operand))
	switch {
	case about.Node != nil:
		d = d.and(pathDigest(about.Node)).and(digest(cond.Of(about.Question.Answer(about.Node.Default))))
	case about.Widened:
		d = g.cond(about.Whole)
	case about.Value != nil:
		d = d.and(g.value(about.Value))
	}
	g.atoms[atom] = d
	return d
}
