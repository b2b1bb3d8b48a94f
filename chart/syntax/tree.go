// Package syntax parses templates and knows the exact place of everything in them.
package syntax

import "text/template/parse"

// Range is a range of bytes in the parsed text. End is exclusive.
type Range struct{ Start, End int }

// Tree is one parsed text. It depends on the text alone and never changes, so
// charts that hold the same file share it.
type Tree struct {
	Text string
	// Root is what the text prints. It is nil when the text does not parse.
	Root *parse.ListNode
	// Defines lists the define and block actions in source order.
	Defines []Define
	// Actions lists every {{ }}, comments too, in source order, up to the first that is never closed.
	Actions []Action
	// Problems lists what Helm's parser would refuse, apart from unknown functions.
	Problems []Problem
}

// Define is a named template.
type Define struct {
	Name string
	// Header is the action that opens it.
	Header Range
	Body   *parse.ListNode
}

// Action is one {{ }}, delimiters included.
type Action struct {
	Range
	// Inner is the code, without delimiters, trim markers and outer spaces.
	Inner               Range
	TrimLeft, TrimRight bool
}

// Problem is a reason why a text does not parse.
type Problem struct {
	Range
	Message, Help string
	// DashedKey is set for a field with a dash in it. The tree is then still
	// whole, and the field's Ident holds the key with its dash.
	DashedKey bool
	// Refused is set when the text is binary or past a limit, and was never given to the parser.
	Refused bool
	// Meant is the action that text was meant to be, if that is the problem.
	Meant string
}
