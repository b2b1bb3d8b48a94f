package sym

import (
	"maps"
	"math"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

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

// Result returns the unknown result of a function.
func (d *Domain) Result(name string, kinds values.Kind, args ...*Value) *Value {
	v := d.node(Unknown, kinds, args...)
	v.Name, v.hash, v.Traits = name, combine(v.hash, d.hashOf(name)), v.Traits&lineage|Variable
	return v
}

// Outcome is Result for a call whose arguments may be large. It prints as one piece, and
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
