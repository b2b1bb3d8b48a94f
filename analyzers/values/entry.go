package values

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
)

// entry is a value as one source writes it, with the places of all its parts.
// Aliases and merges share entries, so none changes once its file has been read.
type entry struct {
	Known
	// name is the key under which the parent holds the entry. It is empty in a list.
	name string
	// parts are the keys of a map in file order, or the items of a list.
	parts []*entry
	// commented are the keys of this map that only comments name.
	commented []*entry
	// overridden are the defaults that this one replaces.
	overridden []*entry

	// anchored is set within a value that an alias refers to.
	anchored bool
	// documented is set when a comment names the key.
	documented bool
	// mention marks a key that a comment names without giving a value to trust.
	mention bool
	// dropped marks a null default that Helm 4 takes out of its map.
	dropped bool
}

func (e *entry) isMap() bool { return e != nil && KindOf(e.Value) == Map }

// part returns the entry under a key, or nil. The receiver may be nil.
func (e *entry) part(name string) *entry {
	if !e.isMap() {
		return nil
	}
	for _, part := range e.parts {
		if part.name == name {
			return part
		}
	}
	return nil
}

// at follows a path of keys, and returns nil where it ends early.
func (e *entry) at(path []string) *entry {
	for _, name := range path {
		e = e.part(name)
	}
	return e
}

// named returns a copy of the entry under another key.
func (e *entry) named(name string) *entry {
	renamed := *e
	renamed.name = name
	return &renamed
}

// withParts returns a copy of the entry that is the map of the given keys.
func (e *entry) withParts(parts []*entry) *entry {
	changed := *e
	changed.setParts(parts)
	return &changed
}

func (e *entry) setParts(parts []*entry) {
	value := make(map[string]any, len(parts))
	for _, part := range parts {
		// A null that overrides a default removes the key.
		if !part.mention && !part.dropped && (part.Value != nil || part.overridden == nil) {
			value[part.name] = part.Value
		}
	}
	e.Value, e.parts = value, parts
}

// with returns a copy of the map in which part replaces the key of its name.
func (e *entry) with(part *entry) *entry {
	parts := slices.Clone(e.parts)
	if i := slices.IndexFunc(parts, func(p *entry) bool { return p.name == part.name }); i >= 0 {
		parts[i] = part
	} else {
		parts = append(parts, part)
	}
	return e.withParts(parts)
}

// members returns what a range visits, in its order.
func (e *entry) members() []*entry {
	if !e.isMap() {
		return e.parts
	}
	return slices.SortedFunc(slices.Values(e.parts), func(a, b *entry) int { return strings.Compare(a.name, b.name) })
}

func emptyMap(name string) *entry { return (&entry{name: name}).withParts(nil) }

// overlay lays one value over another as Helm does: maps merge, and anything
// else replaces what is under it. Either may be nil.
func overlay(over, under *entry) *entry {
	switch {
	case over == nil, over.dropped && under != nil:
		return under
	case under == nil || over == under:
		return over
	case !over.isMap() || !under.isMap():
		return over.replacing(under)
	}
	parts := slices.Clone(over.parts)
	index := make(map[string]int, len(parts))
	for i, part := range parts {
		index[part.name] = i
	}
	for _, part := range under.parts {
		if i, ok := index[part.name]; ok {
			parts[i] = overlay(parts[i], part)
		} else {
			parts = append(parts, part)
		}
	}
	merged := over.withParts(parts)
	merged.documented = over.documented || under.documented
	merged.commented = slices.Clone(over.commented)
	for _, example := range under.commented {
		if !slices.Contains(over.commented, example) {
			merged.commented = append(merged.commented, example)
		}
	}
	if merged.Key == (source.Span{}) {
		merged.Key, merged.Span = under.Key, under.Span
	}
	return merged
}

// replacing returns a copy of the entry that remembers what it overrides, once for each place.
func (e *entry) replacing(under *entry) *entry {
	replaced := *e
	replaced.overridden = slices.Clip(e.overridden)
	for _, old := range append([]*entry{under}, under.overridden...) {
		same := func(other *entry) bool { return other.Key == old.Key && other.Origin == old.Origin }
		if !same(e) && !slices.ContainsFunc(replaced.overridden, same) {
			replaced.overridden = append(replaced.overridden, old)
		}
	}
	return &replaced
}

// entryOf describes a decoded value. Its parts take their places from written,
// which may be nil, as far as that holds the same values.
func entryOf(name string, value any, origin Origin, written *entry) *entry {
	e := &entry{name: name, Known: Known{Value: value, Origin: origin}}
	same := written != nil && KindOf(written.Value) == KindOf(value)
	switch value := value.(type) {
	case map[string]any:
		places := map[string]*entry{}
		if same {
			for _, part := range written.parts {
				places[part.name] = part
			}
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			e.parts = append(e.parts, entryOf(key, value[key], origin, places[key]))
		}
	case []any:
		for i, item := range value {
			var place *entry
			if same && i < len(written.parts) {
				place = written.parts[i]
			}
			e.parts = append(e.parts, entryOf("", item, origin, place))
		}
	default:
		same = same && written.Value == value
	}
	if same {
		e.Key, e.Span, e.anchored = written.Key, written.Span, written.anchored
	}
	return e
}
