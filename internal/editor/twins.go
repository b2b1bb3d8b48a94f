package editor

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// isTable reports whether the templates read all the entries of a map alike, as a range does.
func (s *Snapshot) isTable(n *values.Node) bool {
	return n.FindItem() != nil && s.isRead(n.FindItem())
}

// entriesLike returns a value and then, if it is within an entry of a table, the same value of every entry at once.
func (s *Snapshot) entriesLike(n *values.Node) []*values.Node {
	if n.Parent == nil {
		return []*values.Node{n}
	}
	var all []*values.Node
	for _, parent := range s.entriesLike(n.Parent) {
		if !n.IsItem {
			all = append(all, parent.Child(n.Key))
		}
		if n.IsItem || s.isTable(parent) {
			all = append(all, parent.Item())
		}
	}
	return all
}

// original returns the value that a node stands in for, or else the node.
func original(n *values.Node) *values.Node {
	for n.Source() != nil {
		n = n.Source()
	}
	return n
}

// ownerOf returns the innermost chart whose .Values holds a value, and the path from there. A global is the root's.
func (s *Snapshot) ownerOf(n *values.Node) (*chart.Chart, []string) {
	charts := s.root.All()
	for top := n.Parent; ; top = top.Parent {
		if i := slices.IndexFunc(charts, func(c *chart.Chart) bool { return s.values.Of(c) == top }); i >= 0 {
			return charts[i], n.Path()[len(top.Path()):]
		}
	}
}

// twinsOf returns the values that are one key to a chart's author: in each
// alias of the chart, in each entry of a table, and for a global in every chart.
func (s *Snapshot) twinsOf(n *values.Node) []*values.Node {
	owner, path := s.ownerOf(original(n))
	var level []*values.Node
	for _, c := range s.root.All() {
		if c.Path == owner.Path || path[0] == "global" {
			level = append(level, s.values.Of(c))
		}
	}
	for i, key := range path {
		var next []*values.Node
		for _, parent := range level {
			if next = append(next, parent.At([]string{key})); i < len(path)-1 && s.isTable(parent) {
				next = append(append(next, parent.Item()), parent.Children()...)
			}
		}
		level = nil
		for _, each := range next {
			level = appendNew(level, each)
		}
	}
	return level
}

// isTwin returns the test for the twins of some values. It also knows an entry of a table that only a user's file has.
func (s *Snapshot) isTwin(twins []*values.Node) func(*values.Node) bool {
	return func(n *values.Node) bool {
		return n.Key == twins[0].Key && slices.ContainsFunc(s.entriesLike(original(n)), func(like *values.Node) bool { return slices.Contains(twins, like) })
	}
}
