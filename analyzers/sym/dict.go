package sym

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// MergeMode says how an entry of a Dict stands to the later ones with the same key.
type MergeMode uint8

// The modes.
const (
	// Replaces hides whatever is beneath.
	Replaces MergeMode = iota
	// Overlays merges a map with the map beneath it, as mergeOverwrite does.
	Overlays
	// Yields also gives way when it is empty, as the first argument of merge does.
	Yields
)

// FieldOf returns the unknown value and the key that this value is a field of, if it is one.
func (v *Value) FieldOf() (base *Value, key string, ok bool) {
	if v.Form != Unknown || v.Name != fieldName {
		return nil, "", false
	}
	key, _ = v.Args[1].Str()
	return v.Args[0], key, true
}

// Member is a key of a map, or an item of a list, that the analysis knows of.
type Member struct {
	Key   string
	When  cond.Cond
	Value *Value
}

// Key returns the value under a key of a map, which is nil where the map lacks it.
func (d *Domain) Key(v *Value, key string) *Value {
	value, has := d.Find(v, key)
	switch {
	case value.Form == Ref && v.Current().Form == Ref && (value.Node.Supplier != nil || value.Node.Dormant != nil):
		return d.Found(value.Node)
	case has == cond.False && d.GoTypeOf(v) == StringMap:
		return d.Empty
	case has == cond.False:
		return d.Absence(v, key)
	case value.Form == Unknown, value.Form == Ref && has == d.PathPresent(value.Node):
		return value
	}
	return d.OrAbsent(v, has, value, d.Absence(v, key))
}

// OrAbsent returns value where a map has the key, and absent elsewhere. Nothing shows that a map
// of unknown keys ever lacks one, so what it gives then is an empty value of no known kind.
func (d *Domain) OrAbsent(v *Value, has cond.Cond, value, absent *Value) *Value {
	if has == cond.True || has == cond.False {
		return d.Choose(has, value, absent)
	}
	open := cond.False
	for _, part := range d.Spreads(v.Current()) {
		if part.Value.Form == Unknown && !part.Value.FromLookup() {
			open = d.Conds.Or(open, part.When)
		}
	}
	if open != cond.False {
		empty := d.Result("", values.Any, absent)
		empty.Assume(false)
		absent = d.Choose(open, empty, absent)
	}
	return d.Choose(has, value, absent)
}

// Absence returns the nil that reading an absent key gives. It remembers the map and the key.
func (d *Domain) Absence(v *Value, key string) *Value {
	null := d.Constant(nil)
	null.Name, null.Args = key, d.Reserve(1)
	null.Args[0] = v
	null.hash = combine(v.hash, d.hashOf(key))
	return null
}

// NothingGot returns the empty string that the call of get at a site gives for an absent key.
func (d *Domain) NothingGot(site chart.Site, key string) *Value {
	empty := d.Constant("")
	empty.Site, empty.Name = site, gotPrefix+key
	return empty
}

const gotPrefix = "get "

// KeyNotGot returns the key for which the call of get at the value's Site gave this empty string.
func (v *Value) KeyNotGot() (key string, ok bool) {
	key, ok = strings.CutPrefix(v.Name, gotPrefix)
	return key, ok && v.Form == Const && v.Const == "" && v.Site.Node != nil
}

// Missing returns the map and the key whose absence made this nil.
func (v *Value) Missing() (from *Value, key string, ok bool) {
	if v.Form == Const && v.Const == nil && len(v.Args) == 1 {
		return v.Args[0], v.Name, true
	}
	return nil, "", false
}

// Find returns the condition that a map has a key, and the value there when it does.
func (d *Domain) Find(v *Value, key string) (*Value, cond.Cond) {
	switch v = v.Current(); {
	case !v.Kinds.May(values.Map | values.Object):
		return d.Null, cond.False
	case v.Form == Ref:
		child := v.Node.Child(key)
		return d.Ref(child), d.Conds.And(d.supplied(child), d.PathPresent(child))
	case v.size > MaxWalk:
	case v.Form == Dict:
		return d.lookupEntries(v, key)
	case v.Form == Choice:
		a, aHas := d.Find(v.Args[0], key)
		b, bHas := d.Find(v.Args[1], key)
		has := d.either(v.Cond, aHas, bHas)
		if aHas == cond.False {
			return b, has
		} else if bHas == cond.False {
			return a, has
		}
		return d.Choose(v.Cond, a, b), has
	}
	name := d.Constant(key)
	field := d.Result(fieldName, values.Any, v, name)
	has := d.Conds.And(d.Truth(v), d.Guess(d.Result("hasKey", values.Bool, v, name)))
	return field, d.Conds.Or(has, d.Truth(field))
}

func (d *Domain) lookupEntries(v *Value, key string) (*Value, cond.Cond) {
	found, has := d.Null, cond.False
	for i := len(v.Entries) - 1; i >= 0; i-- {
		entry := &v.Entries[i]
		value, here := entry.Value, entry.When
		if entry.Spread && !slices.Contains(entry.Except, key) {
			value, here = d.Find(value, key)
			here = d.Conds.And(here, entry.When)
		} else if entry.Spread || entry.Key != key {
			continue
		}
		if here == cond.False {
			continue
		}
		if has != cond.False {
			value = d.layer(entry.Merge, here, value, has, found)
		}
		found, has = value, d.Simple(d.Conds.Or(has, here))
	}
	return found, has
}

// layer returns the value of a key that two entries may both hold.
func (d *Domain) layer(mode MergeMode, hasUpper cond.Cond, upper *Value, hasLower cond.Cond, lower *Value) *Value {
	if mode != Replaces && upper.Kinds.May(values.Map) && lower.Kinds.May(values.Map) &&
		(upper.Kinds.Is(values.Map) || lower.Kinds.Is(values.Map)) {
		return d.Collect(Dict, []Entry{
			{Value: d.Content(upper), When: hasUpper, Spread: true, Merge: mode},
			{Value: d.Content(lower), When: hasLower, Spread: true},
		})
	}
	if mode == Yields {
		hasUpper = d.Conds.And(hasUpper, d.Conds.Or(d.Truth(upper), hasLower.Not()))
	}
	if mode != Replaces && hasUpper == cond.True && upper.Has(Variable) {
		d.Covered = append(d.Covered, lower)
	}
	return d.Choose(hasUpper, upper, lower)
}

// Members returns the keys that the templates or the defaults give a map, sorted, or the known items of a list.
func (d *Domain) Members(v *Value) []Member {
	members, ok := d.members[v]
	if ok || v.size > MaxWalk {
		return members
	}
	if v.Form == List {
		for _, entry := range v.Entries {
			if !entry.Spread {
				members = append(members, Member{When: entry.When, Value: entry.Value})
			}
		}
		return members
	}
	keys := KnownKeys(v)
	for _, key := range keys {
		if value, has := d.Find(v, key); has != cond.False {
			members = append(members, Member{key, has, value})
		}
	}
	d.members[v] = members
	return members
}

// KnownKeys returns the keys that the templates or the defaults give a map on any path, sorted.
func KnownKeys(v *Value) []string {
	var keys []string
	var collect func(*Value)
	collect = func(v *Value) {
		switch v.Form {
		case Ref:
			table, _ := v.Node.Default.(map[string]any)
			for key := range table {
				keys = append(keys, key)
			}
		case Choice:
			collect(v.Args[0])
			collect(v.Args[1])
		case Dict:
			for _, entry := range v.Entries {
				if entry.Spread {
					collect(entry.Value)
				} else {
					keys = append(keys, entry.Key)
				}
			}
		}
	}
	collect(v)
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Spreads returns the paths and unknown values whose entries, whatever they are, are all in a map or list.
func (d *Domain) Spreads(v *Value) []Case {
	var spreads []Case
	var collect func(*Value, cond.Cond)
	collect = func(v *Value, when cond.Cond) {
		switch {
		case when == cond.False || v.Form == Const:
		case v.size <= MaxWalk && v.Form == Choice:
			collect(v.Args[0], d.Both(when, v.Cond))
			collect(v.Args[1], d.Both(when, v.Cond.Not()))
		case v.size <= MaxWalk && (v.Form == Dict || v.Form == List):
			for _, entry := range v.Entries {
				if entry.Spread {
					collect(entry.Value, d.Both(when, entry.When))
				}
			}
		default:
			if i := slices.IndexFunc(spreads, func(c Case) bool { return c.Value.Same(v) }); i >= 0 {
				spreads[i].When = d.Conds.Or(spreads[i].When, when)
			} else {
				spreads = append(spreads, Case{when, v})
			}
		}
	}
	collect(v, cond.True)
	return spreads
}
