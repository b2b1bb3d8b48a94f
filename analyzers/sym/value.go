// Package sym knows abstract values: what an expression may be on every branch at once, and what a template
// may print. It builds them, compares them, and turns questions about them into conditions.
package sym

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// Form says how a Value is made, and so which of its fields count.
type Form uint8

// The forms. From Text on they are strings, and make up the tree of what a template prints.
const (
	// Unknown is the result of the function Name on Args, or a value that nothing is known of.
	Unknown Form = iota
	// Const is the scalar Const. Name tells where it is from, if not from a literal.
	Const
	// Ref is the value at the path Node.
	Ref
	// Builtin is the part of a built-in object called Name, such as Release.Name.
	Builtin
	// Test is a boolean that is true under Cond.
	Test
	// Dict is a map of Entries, of which earlier ones win. A built-in object has a Name.
	Dict
	// List is a list of Entries.
	List
	// Choice is Args[0] under Cond and Args[1] otherwise.
	Choice

	// Text is the literal text of a template, at Site.
	Text
	// Print is Args[0] as the action at Site prints it.
	Print
	// Seq is its Args, printed one after the other.
	Seq
	// Repeat is the loop at Site: Args[0] and then, under Cond, Args[1] any number of times.
	Repeat
	// Indent is Args[0] with Width spaces before each line. Name is indent or nindent, called at Site.
	Indent
	// Quote is Args[0] between quotes. Name is the quote character.
	Quote
	// YAML is toYaml of Args[0].
	YAML
	// Trim is Args[0] without white space at its ends.
	Trim
	// Tpl is Args[0] after a tpl call that leaves its shape as it is.
	Tpl
)

// Traits tell at a glance what a value is built from, so that a search can skip most of them.
type Traits uint16

// The traits.
const (
	// Variable marks a value that depends on more than the branch taken.
	Variable Traits = 1 << iota
	// Random marks the use of a function whose result differs on each render.
	Random
	// Lookup marks the use of lookup.
	Lookup
	// PerItem marks a value that may differ between the iterations of a loop.
	PerItem
	// KubeVersion marks the use of the cluster's version.
	KubeVersion
	// Large marks the use of a value known to be a float that prints with an exponent.
	Large
	// Braces marks the use of a value whose default holds "{{".
	Braces
	// Collection marks the use of a map or a list.
	Collection
	// FileText marks the use of .Files.
	FileText
	// Branching marks a value that depends on the branch taken.
	Branching
	// Failed marks the use of a read that stops the render, after which the walk goes on.
	Failed
	// Versioned marks the use of the chart's version or appVersion, or of the revision. Constants made from those have it too.
	Versioned

	// Newline marks text that may hold a line break.
	Newline
	// Markup marks text that may mean more to YAML than a piece of a plain scalar.
	Markup
	// Literal marks text that holds Text.
	Literal

	// lineage are the traits that pass through every function.
	lineage = Newline - 1
)

// Value is what the analysis knows of a value or of a piece of output.
type Value struct {
	Form   Form
	Kinds  values.Kind
	Traits Traits
	Cond   cond.Cond
	Width  int32
	// size counts the values that a walk of this one meets, up to a ceiling.
	size int32

	Name    string
	Const   any
	Node    *values.Node
	Args    []*Value
	Site    chart.Site
	Entries []Entry

	// hash is equal for values that are equal on every path, wherever they were written.
	hash uint64
	// truth is one more than the condition that the value is true, or 0 until that is asked for.
	truth cond.Cond
	// Counted is set once all that the value is made from has been counted as read.
	Counted bool
	// Cell is set for the maps that set and merge can change.
	Cell *Cell
}

// Entry is a member of a Dict or a List.
type Entry struct {
	Key   string
	Value *Value
	When  cond.Cond
	// Spread means that Value is itself a map or list, whose members all count.
	Spread bool
	// Repeated marks an item that a loop appended any number of times.
	Repeated bool
	Merge    MergeMode
	Except   []string
}

// Has reports whether the value has any of the traits.
func (v *Value) Has(traits Traits) bool { return v.Traits&traits != 0 }

// Same reports whether the two values are built alike, and so are equal wherever both are met.
func (v *Value) Same(other *Value) bool { return v.hash == other.hash }

// Size counts the values that a walk of this one meets, up to a ceiling.
func (v *Value) Size() int32 { return v.size }

// Hash is equal for values that are the Same.
func (v *Value) Hash() uint64 { return v.hash }

// Str returns the text of a constant string or of literal text.
func (v *Value) Str() (string, bool) {
	if v.Form == Text {
		return v.Name, true
	}
	s, ok := v.Const.(string)
	return s, ok && v.Form == Const
}
