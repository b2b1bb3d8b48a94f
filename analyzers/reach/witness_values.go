package reach

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
)

// maxEntries is the most entries that a witness gives a map or a list.
const maxEntries = 64

// build returns the value to give a path. base is what it starts from: inside a
// list, which Helm replaces whole, that is the default entry.
func (s *solution) build(n *values.Node, base any) any {
	if value, exact := s.scalar(n); exact && n.Parent != nil {
		return value
	}
	item := n.FindItem()
	switch kind := s.kind(n); {
	case n.Parent != nil && !kind.May(values.Collection):
		return s.text(n)
	case item != nil && s.Tally.Extent(item) != tally.Unread && (s.changesAt(item) || !values.Truth(n.Default) || s.size(n) > sym.Measure(n.Default)):
		return s.entries(n, kind, s.entry(item))
	case kind == values.Map && (n.Parent == nil || s.changesBelow(n)):
		return s.table(n, base)
	}
	return s.filling(n)
}

func (s *solution) changesAt(n *values.Node) bool {
	return slices.Contains(s.paths, n) || s.changesBelow(n)
}

func (s *solution) table(n *values.Node, base any) map[string]any {
	table := map[string]any{}
	if start, ok := base.(map[string]any); ok {
		maps.Copy(table, start)
	}
	supplied := n.Parent != nil && !values.Truth(n.Default)
	for _, child := range n.Children() {
		switch {
		case child.Parent != n:
			// A subchart's globals are set at the root.
		case s.changesAt(child):
			table[child.Key] = s.build(child, table[child.Key])
		case s.Tally.Extent(child) == tally.Unread:
		case supplied && s.mayFill(child):
			// Whoever supplies a section supplies the keys that are read from it with no test.
			table[child.Key] = s.filling(child)
		case s.generous && child.Foreign:
			if section := s.skeleton(child); len(section) > 0 || !child.Declared && section != nil {
				table[child.Key] = section
			}
		}
	}
	return table
}

// mayFill reports whether a path can be given a value without turning a test that matters.
func (s *solution) mayFill(n *values.Node) bool {
	if !s.generous {
		return !s.IsTested(n)
	}
	for atom := range s.setting {
		if about := s.TopicOf(atom).Node; about != nil && about.IsWithin(n) {
			return false
		}
	}
	return s.kind(n) != values.Bool
}

// skeleton returns the empty maps that let the templates read below a path of an absent dependency.
func (s *solution) skeleton(n *values.Node) map[string]any {
	var section map[string]any
	for _, child := range n.Children() {
		if s.Tally.Extent(child) == tally.Unread || child.Parent != n {
			continue
		}
		if section == nil {
			section = map[string]any{}
		}
		if below := s.skeleton(child); len(below) > 0 || !child.Declared && below != nil {
			section[child.Key] = below
		}
	}
	return section
}

// entry returns one entry for a map or list that a template ranges over.
func (s *solution) entry(item *values.Node) any {
	if s.changesAt(item) {
		return s.build(item, item.Default)
	}
	if item.Default != nil {
		return item.Default
	}
	return s.filling(item)
}

// filling returns a value for a path that must only be set.
func (s *solution) filling(n *values.Node) any {
	kind := s.kind(n)
	if kind == values.Map && (s.Tally.Extent(n) != tally.Whole || s.generous) {
		if table := s.table(n, nil); len(table) > 0 {
			return table
		}
	}
	if item := n.FindItem(); item != nil && s.Tally.Extent(item) != tally.Unread && kind.May(values.Collection) {
		return s.entries(n, kind, s.entry(item))
	}
	if s.sample != nil {
		if value, ok := s.sample(n); ok {
			return value
		}
	}
	for _, known := range n.Known {
		if values.KindOf(known.Value) == kind && values.Truth(known.Value) && (!s.generous || known.Origin != values.FromExample) && (!kind.May(values.Collection) || sym.Measure(known.Value) >= s.size(n)) {
			return known.Value
		}
	}
	switch kind {
	case values.Map, values.List:
		return s.entries(n, kind, values.Filler)
	case values.Bool:
		return true
	case values.Int, values.Float:
		return 1
	}
	return s.text(n)
}

func (s *solution) entries(n *values.Node, kind values.Kind, entry any) any {
	count := min(s.size(n), maxEntries)
	if kind == values.List {
		return slices.Repeat([]any{entry}, count)
	}
	table := map[string]any{}
	defaults, _ := n.Default.(map[string]any)
	if keys := slices.Sorted(maps.Keys(defaults)); len(keys) > 0 {
		table[keys[0]] = entry
	}
	for i := len(defaults); i < count; i++ {
		table["key"+strconv.Itoa(i+1)] = entry
	}
	return table
}

// text returns a string that is not empty and that equals nothing the path is compared with.
func (s *solution) text(n *values.Node) any {
	candidates := slices.Clone(n.Enum)
	for _, known := range n.Known {
		candidates = append(candidates, known.Value)
	}
	for _, candidate := range candidates {
		text, _ := candidate.(string)
		if text != "" && !strings.Contains(text, "{{") && !slices.ContainsFunc(s.Asked(n).Equals, func(o sym.Option[any]) bool { return o.Answer == text }) {
			return text
		}
	}
	return values.Filler
}
