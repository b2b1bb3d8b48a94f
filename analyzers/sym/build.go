package sym

import (
	"hash/maphash"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// Domain builds abstract values and answers questions about them.
type Domain struct {
	Conds *cond.Table
	// Kube holds the versions of Kubernetes that conditions range over.
	Kube Versions
	// Includes, unless nil, gives the condition that a dependency is on, as far as the place of the walk leaves that open.
	Includes func(...*chart.Chart) cond.Cond
	atoms
	minors Ladder

	seed  maphash.Seed
	slab  []Value
	links []*Value

	refs     []*Value
	defaults map[*Value]outcome
	members  map[*Value][]Member
	goTypes  map[*Value]GoType

	fresh uint64
	// Covered holds the values that a merge has covered with others, which a user may take away.
	Covered []*Value

	// Null is nil, and Empty the empty string.
	Null, Empty *Value
	yes, no     *Value
}

// maxSize is the ceiling of Value.size.
const maxSize = 1 << 28

// NewDomain returns a domain that holds only the constants.
func NewDomain(kube Versions) *Domain {
	d := &Domain{
		Kube:     kube,
		Conds:    cond.NewTable(),
		seed:     maphash.MakeSeed(),
		defaults: map[*Value]outcome{},
		members:  map[*Value][]Member{},
		goTypes:  map[*Value]GoType{},
	}
	d.atoms = newAtoms(d.Conds)
	d.Null, d.Empty, d.yes, d.no = d.Constant(nil), d.Constant(""), d.Constant(true), d.Constant(false)
	return d
}

func combine(a, b uint64) uint64 {
	a = (a ^ b) * 0x9e3779b97f4a7c15
	return a ^ a>>29 + b<<7
}

func (d *Domain) hashOf(s string) uint64 { return maphash.String(d.seed, s) }

// node returns a new value over args, with their traits, size and hash.
func (d *Domain) node(form Form, kinds values.Kind, args ...*Value) *Value {
	if len(d.slab) == 0 {
		d.slab = make([]Value, 128)
	}
	v := &d.slab[0]
	d.slab = d.slab[1:]
	v.Form, v.Kinds, v.size, v.hash = form, kinds, 1, uint64(form)+1
	if len(args) > 0 {
		v.Args = d.Reserve(len(args))
		copy(v.Args, args)
		for _, arg := range args {
			v.absorb(arg)
		}
	}
	return v
}

func (v *Value) absorb(part *Value) {
	v.Traits |= part.Traits
	v.size = min(v.size+part.size, maxSize)
	v.hash = combine(v.hash, part.hash)
}

// Reserve returns room for n values, cut from a larger block.
func (d *Domain) Reserve(n int) []*Value {
	if len(d.links) < n {
		d.links = make([]*Value, max(n, 512))
	}
	args := d.links[:n:n]
	d.links = d.links[n:]
	return args
}

// Constant returns the value for a scalar.
func (d *Domain) Constant(c any) *Value {
	v := d.node(Const, values.KindOf(c))
	v.Const = c
	switch c := c.(type) {
	case string:
		v.hash, v.Traits = d.hashOf(c), textTraits(c)
	case bool:
		v.hash = combine(2, uint64(cond.Of(c)))
	case int:
		v.hash = combine(3, uint64(c))
	case int64:
		v.hash = combine(3, uint64(c))
	case float64:
		v.hash = combine(4, math.Float64bits(c))
	}
	return v
}

// Lift returns the value for anything that YAML can hold.
func (d *Domain) Lift(c any) *Value {
	var entries []Entry
	switch c := c.(type) {
	case []any:
		for _, item := range c {
			entries = append(entries, Entry{Value: d.Lift(item), When: cond.True})
		}
		return d.Collect(List, entries)
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(c)) {
			entries = append(entries, Entry{Key: key, Value: d.Lift(c[key]), When: cond.True})
		}
		return d.Collect(Dict, entries)
	}
	return d.Constant(c)
}

func textTraits(s string) Traits {
	switch {
	case strings.IndexByte(s, '\n') >= 0:
		return Newline | Markup
	case strings.ContainsAny(s, " \t#\"'[]{},|>&*!%@`"):
		return Markup
	}
	return 0
}

// Literal returns the text that a template spells out at a site.
func (d *Domain) Literal(site chart.Site, text string) *Value {
	v := d.node(Text, values.String)
	v.Site, v.Name, v.hash, v.Traits = site, text, d.hashOf(text), textTraits(text)|Literal
	if strings.HasSuffix(text, ":") {
		v.Traits |= Markup
	}
	return v
}

// Ref returns the value at a path.
func (d *Domain) Ref(n *values.Node) *Value {
	if n.ID >= len(d.refs) {
		d.refs = append(d.refs, make([]*Value, n.ID+64-len(d.refs))...)
	}
	if d.refs[n.ID] == nil {
		d.refs[n.ID] = d.newRef(n)
	}
	return d.refs[n.ID]
}

// Found returns what a template finds at a path: the value there, or nil while the dependency that supplies it is off.
func (d *Domain) Found(n *values.Node) *Value {
	if on := d.supplied(n); on != cond.True {
		return d.Choose(on, d.Ref(n), d.Ref(n.WithoutSupplier()))
	}
	return d.Ref(n)
}

// supplied is the condition that the dependency which alone declares a path, if there is one, is on.
func (d *Domain) supplied(n *values.Node) cond.Cond {
	if n.Supplier == nil || d.Includes == nil {
		return cond.True
	}
	return d.Includes(n.Supplier)
}

func (d *Domain) newRef(n *values.Node) *Value {
	v := d.node(Ref, n.Kinds)
	v.Node, v.hash, v.Traits = n, combine(5, uint64(n.ID)), Variable
	if n.Default == nil && !n.IsItem || n.Partial {
		v.Kinds |= values.Nil
	}
	if n.InItem {
		v.Traits |= PerItem
	}
	if n.Kinds.Is(values.Collection) {
		v.Traits |= Collection
	}
	for _, known := range n.Known {
		switch value := known.Value.(type) {
		case float64:
			if math.Abs(value) >= 1e6 {
				v.Traits |= Large
			}
		case string:
			if known.Origin != values.FromExample && HasLines(value) {
				v.Traits |= Newline
			}
		}
		if known.Origin == values.FromDefaults && holdsBraces(known.Value) {
			v.Traits |= Braces
		}
	}
	return v
}

func holdsBraces(value any) bool {
	found := false
	eachString(value, func(s string) { found = found || strings.Contains(s, "{{") })
	return found
}

// eachString visits the strings of a YAML value, keys too, in no fixed order.
func eachString(value any, visit func(string)) {
	switch value := value.(type) {
	case string:
		visit(value)
	case []any:
		for _, item := range value {
			eachString(item, visit)
		}
	case map[string]any:
		for key, item := range value {
			visit(key)
			eachString(item, visit)
		}
	}
}

// Result returns the unknown result of a function.
func (d *Domain) Result(name string, kinds values.Kind, args ...*Value) *Value {
	v := d.node(Unknown, kinds, args...)
	v.Name, v.hash, v.Traits = name, combine(v.hash, d.hashOf(name)), v.Traits&lineage|Variable
	return v
}

// Outcome is result for a call whose arguments may be large. It prints as one piece, and
// whatever looks at its arguments remembers where it has been, so it counts as small.
func (d *Domain) Outcome(name string, kinds values.Kind, args ...*Value) *Value {
	const maxResultSize = 64
	v := d.Result(name, kinds, args...)
	v.size = min(v.size, maxResultSize)
	if name == "" {
		d.Distinguish(v)
	}
	return v
}

// Opaque returns a value that is like no other, built in some way from args.
func (d *Domain) Opaque(kinds values.Kind, args ...*Value) *Value {
	v := d.Result("", kinds, args...)
	d.Distinguish(v)
	return v
}

// Distinguish makes a value unlike any other, even one that is built alike.
func (d *Domain) Distinguish(v *Value) {
	d.fresh++
	v.hash = combine(v.hash, d.fresh)
}

// Boolean returns the value that is true under a condition and false elsewhere.
func (d *Domain) Boolean(c cond.Cond) *Value {
	switch c {
	case cond.True:
		return d.yes
	case cond.False:
		return d.no
	}
	v := d.node(Test, values.Bool)
	c = d.Simple(c)
	v.Cond, v.hash, v.Traits = c, combine(6, uint64(c)), Branching
	return v
}

// Collect returns a Dict or a List of the entries.
func (d *Domain) Collect(form Form, entries []Entry) *Value {
	kind := values.Map
	if form == List {
		kind = values.List
	}
	v := d.node(form, kind)
	v.Entries = entries
	for _, entry := range entries {
		v.absorb(entry.Value)
		v.hash = combine(v.hash, d.hashOf(entry.Key)+uint64(entry.When)<<8+uint64(entry.Merge)<<2+
			uint64(cond.Of(entry.Spread))<<1+uint64(cond.Of(entry.Repeated)))
		for _, key := range entry.Except {
			v.hash = combine(v.hash, d.hashOf(key))
		}
	}
	v.Traits = v.Traits&lineage | Collection
	return v
}

// Choose returns the value that is a under c and b otherwise.
func (d *Domain) Choose(c cond.Cond, a, b *Value) *Value {
	switch {
	case c == cond.True || a == b:
		return a
	case c == cond.False:
		return b
	case a.hash == b.hash && a.Cell == b.Cell && (!a.Has(Literal) || a.Bare() == b.Bare()):
		// A helper that runs tpl only on text with braces gives one text on both arms.
		if b.templated() {
			return b
		}
		return a
	case a.Form == List && b.Form == List:
		return d.chooseItems(c, a, b)
	}
	v := d.node(Choice, a.Kinds|b.Kinds, a, b)
	c = d.Simple(c)
	v.Cond, v.hash, v.Traits = c, combine(v.hash, uint64(c)), v.Traits|Branching
	return v
}

func (v *Value) templated() bool {
	for v.Form == Print {
		v = v.Args[0]
	}
	return v.Form == Tpl
}

// chooseItems joins two lists into one whose items have conditions, so that n
// appends under n tests make n items and not 2^n lists.
func (d *Domain) chooseItems(c cond.Cond, a, b *Value) *Value {
	shared := 0
	for shared < min(len(a.Entries), len(b.Entries)) &&
		a.Entries[shared].Value == b.Entries[shared].Value && a.Entries[shared].When == b.Entries[shared].When {
		shared++
	}
	entries := slices.Concat(a.Entries, b.Entries[shared:])
	for i := shared; i < len(entries); i++ {
		side := c
		if i >= len(a.Entries) {
			side = c.Not()
		}
		entries[i].When = d.Conds.And(entries[i].When, side)
	}
	return d.Collect(List, entries)
}

// Wrap returns a string made of one value. It hashes as that value where it changes nothing.
func (d *Domain) Wrap(form Form, inner *Value) *Value {
	v := d.node(form, values.String, inner)
	switch {
	case form != Print && form != Seq && form != Tpl:
	case inner.Kinds == values.String:
		v.hash = inner.hash
	default:
		v.hash = combine(uint64(Seq), inner.hash)
	}
	return v
}

// Concat returns the parts as one string.
func (d *Domain) Concat(parts []*Value) *Value {
	switch {
	case len(parts) == 0:
		return d.Empty
	case len(parts) > 1:
		return d.node(Seq, values.String, parts...)
	case parts[0].Kinds == values.String:
		return parts[0]
	}
	return d.Wrap(Seq, parts[0])
}

// Templated returns the strings in a YAML value that hold template code, sorted.
func Templated(value any) []string {
	var codes []string
	eachString(value, func(s string) {
		if strings.Contains(s, "{{") {
			codes = append(codes, s)
		}
	})
	slices.Sort(codes)
	return codes
}
