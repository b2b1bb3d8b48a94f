package sym

import "github.com/chartlint/chartlint/analyzers/cond"

// Cell gives a map an identity. The Value that holds it keeps the map's first
// content; set, unset and merge put each later content in Now.
type Cell struct {
	Now *Value
	// Guard is the guard under which the map was made, and Depth the depth of calls then.
	Guard *cond.Guard
	Depth int
}

// Current returns the content that a map has at this point of the walk.
func (v *Value) Current() *Value {
	if v.Cell != nil && v.Cell.Now != nil {
		return v.Cell.Now
	}
	return v
}

// Content returns what a map holds now, as a value with no identity. Only such
// a value is spread into a Dict: otherwise a later merge could make a map spread itself.
func (d *Domain) Content(v *Value) *Value {
	if v.Form == Choice && v.Size() <= MaxWalk {
		return d.Choose(v.Cond, d.Content(v.Args[0]), d.Content(v.Args[1]))
	}
	if now := v.Current(); now != v || v.Form != Dict && v.Form != Ref {
		return now
	}
	bare := d.node(v.Form, v.Kinds)
	*bare = *v
	bare.Cell = nil
	return bare
}

// SpreadOf returns the entry that stands for all the entries of a map or list.
func SpreadOf(v *Value, when cond.Cond, mode MergeMode) Entry {
	return Entry{Value: v, When: when, Spread: true, Merge: mode}
}

// EntriesOf returns entries that stand for all of a map.
func EntriesOf(v *Value) []Entry {
	if v.Form == Dict {
		return v.Entries
	}
	return []Entry{SpreadOf(v, cond.True, Replaces)}
}
