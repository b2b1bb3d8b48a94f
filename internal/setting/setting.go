// Package setting holds the values that a user gives a release, as one tree in which
// every key knows the place that set it, and finds the keys on which an outcome rests.
package setting

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
)

// Node is a key or a list item of the user's values, or their root. It does not change once Merge has returned.
type Node struct {
	// Known has no places for what the command line sets.
	values.Known
	Parent *Node
	// Name is the key, or the index of an item in digits.
	Name  string
	Parts []*Node
	// Layer is the one that set the node last.
	Layer *Layer
	// Anchored is set within a value that a YAML alias refers to.
	Anchored bool
}

// Kind returns the type of the node's value.
func (n *Node) Kind() values.Kind { return values.KindOf(n.Value) }

// IsItem reports whether the node is an item of a list.
func (n *Node) IsItem() bool { return n.Parent != nil && n.Parent.Kind() == values.List }

// Part returns the key or item of a name, or nil.
func (n *Node) Part(name string) *Node {
	if i := slices.IndexFunc(n.Parts, func(part *Node) bool { return part.Name == name }); i >= 0 {
		return n.Parts[i]
	}
	return nil
}

// Nearest follows a path as far as the tree has it, and returns the steps that are left.
func (n *Node) Nearest(path []string) (nearest *Node, rest []string) {
	for i, step := range path {
		next := n.Part(step)
		if next == nil {
			return n, path[i:]
		}
		n = next
	}
	return n, nil
}

// Path returns the names that lead from the root to the node.
func (n *Node) Path() []string {
	if n.Parent == nil {
		return nil
	}
	return append(n.Parent.Path(), n.Name)
}

// Holds reports whether another node is n, or lies below it.
func (n *Node) Holds(other *Node) bool {
	for other != nil && other != n {
		other = other.Parent
	}
	return other != nil
}

// All visits every node below n, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.each(yield) }
}

func (n *Node) each(yield func(*Node) bool) bool {
	return !slices.ContainsFunc(n.Parts, func(part *Node) bool { return !yield(part) || !part.each(yield) })
}

// String returns the path for a message: ingress.hosts[0].name. A key that would read as several is quoted.
func (n *Node) String() string {
	switch {
	case n.Parent == nil:
		return ""
	case n.IsItem():
		return n.Parent.String() + "[" + n.Name + "]"
	}
	return n.Parent.Join(n.Name)
}

// Join returns, as String does, the path of keys that the node need not have.
func (n *Node) Join(keys ...string) string {
	path := n.String()
	for _, key := range keys {
		if key == "" || strings.ContainsAny(key, ".[ \n") {
			key = strconv.Quote(key)
		}
		path += "." + key
	}
	return strings.TrimPrefix(path, ".")
}
