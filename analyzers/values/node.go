// Package values knows what each value of a chart may be, and where it is declared.
package values

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Origin says where a known value comes from.
type Origin uint8

// The origins.
const (
	FromDefaults Origin = iota // values.yaml, of the chart or of a parent
	FromUser                   // -f or --set
	FromCI                     // ci/*-values.yaml
	FromExample                // commented out in values.yaml
)

// Known is one value that a path is known to take.
type Known struct {
	// Value is as Helm decodes it.
	Value  any
	Origin Origin
	// Key and Span are the places of the key and of its value. Both are zero for --set.
	// The Key of a list item is its first line. The Span of an alias is its anchor's value.
	Key, Span source.Span
}

// Place returns the key with its value, if that is a scalar on the same line, and else the key alone.
func (k Known) Place() source.Span {
	if file := k.Key.File; file != nil && !KindOf(k.Value).May(Collection) && k.Span.File == file && k.Span.End > k.Key.End {
		if whole := file.Span(k.Key.Start, k.Span.End); !strings.Contains(whole.Text(), "\n") {
			return whole
		}
	}
	return k.Key
}

// Node is one path into the values of a release. The tree holds every path
// that some evidence names, and grows as templates ask for others.
type Node struct {
	// ID numbers the nodes of a tree from 0.
	ID     int
	Parent *Node
	// Key is empty for the root and for an item.
	Key string
	// IsItem marks the node that stands for every entry of its parent at once.
	IsItem bool
	// InItem is set for an item and for everything below it.
	InItem bool

	// Declared reports whether the defaults have the key, even as null.
	// Below an item it speaks of the first default entry, as Default does.
	Declared bool
	Default  any
	// Documented reports whether the schema or a commented example names the key.
	Documented bool
	// Foreign is set where an absent dependency or a values file that does not
	// parse may declare anything.
	Foreign bool
	// Kinds is what all the evidence allows when the value is not nil. It is
	// Any without Nil where there is no evidence.
	Kinds Kind
	// Known lists the values that the path takes, the default first. Below an
	// item it has those of every known entry.
	Known []Known
	// Enum is the schema's list of allowed values, if it has one.
	Enum []any
	// Pattern is the schema's regular expression for a string, if it has one.
	Pattern string
	// NonNegative is set where the schema refuses a number below zero.
	NonNegative bool

	// Partial is set in an item where some default entry lacks the value or has it empty.
	Partial bool
	// Anchored is set within a value that a YAML alias refers to.
	Anchored bool
	// Required reports whether the schema demands the key wherever its parent is present.
	Required bool

	// Supplier is set at the outermost paths that only a dependency declares which may be switched off.
	Supplier *chart.Chart
	// Dormant is the Supplier that is off, in a node that stands for such a path or one below it meanwhile.
	// The node is always nil, and is no child of its Parent.
	Dormant *chart.Chart

	tree     *Tree
	chart    *chart.Chart
	evidence evidence
	children []*Node
	byKey    map[string]*Node
	item     *Node
	// standsIn is set where the node has a Source. sharesRest marks a map whose other keys are those of its Source.
	standsIn, sharesRest bool
	source, dormant      *Node
}

// Child returns the node under a key, and makes an undeclared one if no evidence names it.
func (n *Node) Child(key string) *Node {
	if child := n.byKey[key]; child != nil {
		return child
	}
	if n.sharesRest {
		return n.source.Child(key)
	}
	child := n.addChild(key, n.evidence.child(key))
	child.grow()
	return child
}

// Find returns the node under a key, or nil if there is none so far.
func (n *Node) Find(key string) *Node {
	child := n.byKey[key]
	if child == nil && n.sharesRest {
		return n.source.Find(key)
	}
	return child
}

// Children returns the named children so far: those of the files in their
// order, then the others as they were made. A global that charts share is listed
// under the topmost alone, so a walk meets each node once. The caller must not change the slice.
func (n *Node) Children() []*Node { return n.children }

// Item returns the node that stands for every entry of a list or a map.
func (n *Node) Item() *Node {
	if n.item == nil {
		n.item = n.tree.newNode(Node{Parent: n, IsItem: true, InItem: true, Foreign: n.Foreign, Dormant: n.Dormant, standsIn: n.standsIn}, n.evidence.item())
		n.item.grow()
	}
	return n.item
}

// FindItem returns the item, or nil if nothing has asked for it.
func (n *Node) FindItem() *Node { return n.item }

// Path returns the keys that lead from the root to the node, with "[]" for an item.
func (n *Node) Path() []string {
	var path []string
	for ; n.Parent != nil; n = n.Parent {
		if n.IsItem {
			path = append(path, "[]")
		} else {
			path = append(path, n.Key)
		}
	}
	slices.Reverse(path)
	return path
}

// At returns the node that a Path leads to from this one, and makes those that it lacks.
func (n *Node) At(path []string) *Node {
	for _, key := range path {
		if key == "[]" {
			n = n.Item()
		} else {
			n = n.Child(key)
		}
	}
	return n
}

// String returns the path for a message: ingress.hosts[].name. A key that
// would read as several is quoted. The root is the empty string.
func (n *Node) String() string {
	if n.Parent == nil {
		return ""
	}
	parent := n.Parent.String()
	if n.IsItem {
		return parent + "[]"
	}
	if parent != "" {
		parent += "."
	}
	if n.Key == "" || strings.ContainsAny(n.Key, ".[ \n") {
		return parent + strconv.Quote(n.Key)
	}
	return parent + n.Key
}

// Place returns the key in the defaults, or else the first place that gives
// the path a value. It is zero if there is none.
func (n *Node) Place() source.Span {
	for _, known := range n.Known {
		if known.Key.File != nil {
			return known.Key
		}
	}
	return source.Span{}
}

// PlaceOf returns the key that gives the path a value of some kinds. It is zero if no file does.
func (n *Node) PlaceOf(kinds Kind) source.Span {
	for _, known := range n.Known {
		if known.Key.File != nil && KindOf(known.Value).May(kinds) {
			return known.Key
		}
	}
	return source.Span{}
}

func (n *Node) addChild(key string, ev evidence) *Node {
	child := n.tree.newNode(Node{Parent: n, Key: key, InItem: n.InItem, Foreign: n.Foreign, Dormant: n.Dormant, standsIn: n.standsIn}, ev)
	child.Required = n.evidence.schemas.require(key)
	child.Documented = child.Documented || n.Dormant != nil || n.evidence.schemas.name(key)
	n.children = append(n.children, child)
	n.link(key, child)
	return child
}

func (n *Node) link(key string, child *Node) {
	if n.byKey == nil {
		n.byKey = map[string]*Node{}
	}
	n.byKey[key] = child
}

// grow makes every node below n that the evidence names.
func (n *Node) grow() {
	for _, key := range n.evidence.keys() {
		n.addChild(key.name, key.evidence).grow()
	}
}

// disown marks the node and all below it as Foreign.
func (n *Node) disown() {
	n.Foreign = true
	for _, child := range n.children {
		child.disown()
	}
}

// IsWithin reports whether the node is the ancestor or lies below it.
func (n *Node) IsWithin(ancestor *Node) bool {
	for ; n != nil; n = n.Parent {
		if n == ancestor {
			return true
		}
	}
	return false
}
