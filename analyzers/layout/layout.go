// Package layout knows the YAML that the templates will form, without rendering them.
//
// It walks the tree of what a template may print with a YAML context: the open
// mappings and sequences, the column and the style of the scalar being read.
// Each branch forks the contexts, and those of the same shape join again, so the
// cost follows the size of the template and not the number of paths through it.
// The result is one tree for each document, whose nodes carry conditions.
package layout

import (
	"iter"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// Facts is the layout of every manifest of a release.
type Facts struct {
	Manifests []*Manifest
	// Notices says where a budget ran out.
	Notices []string
}

// Manifest is the possible output of one template.
type Manifest struct {
	Frame     *flow.Frame
	Documents []*Node
	// Faults are the places where the output stops being YAML, or being the YAML that was meant.
	Faults []Fault
	// InFiles are the faults inside the YAML and JSON files that it holds, which do no harm to the manifest itself.
	InFiles []Fault
	// Unknown is the condition that some of the output could not be followed.
	Unknown cond.Cond
}

// Kind says what a Node is.
type Kind uint8

// The kinds. The children of a Document, a Key or an Item are its value: keys
// make it a mapping, and items a sequence.
const (
	Document Kind = iota
	Key
	Item
	Scalar
	// Splice is the entries of a map or list that toYaml prints.
	Splice
	// Opaque is text of unknown form.
	Opaque
)

// Style says how a Scalar is written.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Quoted
	// Block is a block scalar. It has one node with no Text, and one for each hole with a lineage worth a look.
	Block
	// Encoded is a scalar that toYaml prints, which keeps its type.
	Encoded
	// EmptyMap and EmptyList are {} and [].
	EmptyMap
	EmptyList
)

// Node is a part of a document, on the paths where When holds.
type Node struct {
	Kind  Kind
	Style Style
	// Again marks a node of a loop's second iteration.
	Again bool
	// Level marks a Splice of unknown shape in the column of its key, which suits only a list.
	Level bool
	// InMapping marks a Splice whose entries are surely keys.
	InMapping bool
	// InFlow marks a node between brackets or braces.
	InFlow bool
	When   cond.Cond
	Column int
	At     Origin
	// Key is the text of a constant key.
	Key string
	// Text is a Scalar's, or that of a Key that is not constant.
	Text *Text
	// Value is what a Splice prints.
	Value *sym.Value

	Parent            *Node
	first, last, next *Node
	step              int
}

// Children yields the nodes below n in the order of the output.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for child := n.first; child != nil && yield(child); {
			child = child.next
		}
	}
}

// Named yields the children with a constant key. There is one for each place that prints it.
func (n *Node) Named(key string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for child := n.first; child != nil; child = child.next {
			if child.Key == key && child.Kind == Key && !yield(child) {
				return
			}
		}
	}
}

// Find returns the nodes at a path below n. "[]" stands for any item.
func (n *Node) Find(path ...string) []*Node {
	if len(path) == 0 {
		return []*Node{n}
	}
	var found []*Node
	for child := n.first; child != nil; child = child.next {
		if child.Kind == Key && child.Key == path[0] || child.Kind == Item && path[0] == "[]" {
			found = append(found, child.Find(path[1:]...)...)
		}
	}
	return found
}

// Path returns the keys down to n, with "[]" for an item and "*" for a key that is not constant.
func (n *Node) Path() []string {
	if n == nil {
		return nil
	}
	path := n.Parent.Path()
	switch {
	case n.Kind == Item:
		return append(path, "[]")
	case n.Kind == Key && n.Text != nil:
		return append(path, "*")
	case n.Kind == Key:
		return append(path, n.Key)
	}
	return path
}

// maxSiblings bounds the entries before a node that OpenBefore looks through.
const maxSiblings = 1000

// OpenBefore returns the entries beside and below n that were open when an action began, outermost first.
func (n *Node) OpenBefore(action *Trail) []*Node {
	var last *Node
	left := maxSiblings
	for sibling := n.Parent.first; sibling != n && !sibling.At.Trail.Within(action); sibling = sibling.next {
		if last, left = sibling, left-1; left < 0 {
			return nil
		}
	}
	var open []*Node
	for ; last != nil && (last.Kind == Key || last.Kind == Item); last = last.last {
		open = append(open, last)
	}
	return open
}

// BareKeysBefore returns the keys with no value that the entries before n end in.
func (n *Node) BareKeysBefore() []*Node {
	var keys []*Node
	for sibling, left := n.Parent.first, maxSiblings; sibling != n && left > 0; sibling, left = sibling.next, left-1 {
		end := sibling
		for end.last != nil {
			end = end.last
		}
		if end.Kind == Key {
			keys = append(keys, end)
		}
	}
	return keys
}

// Precedes reports whether n is printed before another key or item of its manifest.
func (n *Node) Precedes(other *Node) bool { return n.step < other.step }

// Printed returns the value that is all of a Splice or a Scalar, or nil.
func (n *Node) Printed() *sym.Value {
	if hole := n.Text.Hole(); hole != nil {
		return hole.Unwrapped()
	}
	return n.Value
}

// Lacks returns the condition that n is a mapping which surely does not have a key.
func (n *Node) Lacks(conds *cond.Table, key string) cond.Cond {
	isMapping, mayHave := cond.False, cond.False
	for child := range n.Children() {
		if child.Kind != Key || child.Key == key || child.Text != nil || child.Key == "<<" {
			if mayHave = conds.Or(mayHave, child.When); mayHave == n.When {
				return cond.False
			}
		} else if isMapping != n.When {
			isMapping = conds.Or(isMapping, child.When)
		}
	}
	return conds.And(isMapping, mayHave.Not())
}

// HasColumn reports whether something other than an action starts a line of n's value in a column, or in any for -1.
func (n *Node) HasColumn(column int, except *Trail) bool {
	for child := range n.Children() {
		if child.Kind != Scalar && (column < 0 || child.Column == column) && !child.At.Trail.Within(except) {
			return true
		}
	}
	return false
}

// Root returns the top of the node's tree. That is no Document where its place could not be followed.
func (n *Node) Root() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

// Analyze lays out the manifests of every chart that is not vendored.
func Analyze(f *flow.Facts) *Facts {
	return AnalyzeRoots(f, slices.DeleteFunc(slices.Clone(f.Roots), func(root *flow.Frame) bool {
		return root.Define != nil || root.Template.IsNotes() || root.Template.Chart.Vendored
	}))
}

// AnalyzeRoots lays out the output of some roots.
func AnalyzeRoots(f *flow.Facts, roots []*flow.Frame) *Facts {
	facts, w := &Facts{}, &walker{flow: f, conds: f.Conds}
	for _, frame := range roots {
		facts.Manifests = append(facts.Manifests, w.manifestOf(frame))
		if w.spent {
			facts.Notices = append(facts.Notices, frame.Template.Name+" has too many ways through it to lay out: part of its output was not checked")
		}
	}
	return facts
}

// ValueAction returns the action that prints a part of the value of a key or an item: the one
// on the entry's own line, not one in a helper that it calls. It is nil for literal text.
func (n *Node) ValueAction(part Origin) *Trail {
	entry := n.Parent.At
	if entry.Literal == nil && entry.Trail != nil && entry.Trail.Beyond(part.Trail) != nil {
		entry.Trail = entry.Trail.Outer // the key is itself printed
	}
	return part.Trail.Beyond(entry.Trail)
}

// PathName returns a YAML path as a message writes it.
func PathName(path []string) string {
	if len(path) == 0 {
		return "the document"
	}
	return strings.ReplaceAll(strings.Join(path, "."), ".[]", "[]")
}
