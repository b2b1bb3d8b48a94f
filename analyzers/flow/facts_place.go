package flow

import (
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Frame is one walk of a template or a define.
type Frame struct {
	Template *chart.Template
	// Define is nil for a root file and for the text of a tpl call.
	Define *chart.Define
	// Arg is the dot at the start.
	Arg    *sym.Value
	Output *sym.Value
	// Enabled is the condition that a root's chart is part of the release.
	Enabled cond.Cond
	// Dollars are the declarations and assignments that give $ another value than Arg, in order.
	Dollars []Use
	// Callers is empty for a root.
	Callers []*Call

	// entry is the call for which the frame was walked.
	entry           *Call
	refusals        []cond.Cond
	impure, walking bool
}

// Body returns the code that the frame runs.
func (f *Frame) Body() *parse.ListNode {
	if f.Define != nil {
		return f.Define.Body
	}
	return f.Template.Tree().Root
}

// SpanOf returns the place of a node of the frame.
func (f *Frame) SpanOf(n parse.Node) source.Span {
	return chart.Site{Template: f.Template, Node: n}.Span()
}

// Place is a node of a frame, with the condition that it runs when the frame does.
type Place struct {
	Frame *Frame
	Node  parse.Node
	When  cond.Cond
}

// Site returns the place without its frame.
func (p Place) Site() chart.Site { return chart.Site{Template: p.Frame.Template, Node: p.Node} }

// Span returns the place in its file. It is zero in text that has no file.
func (p Place) Span() source.Span { return p.Site().Span() }

// Read is one step of a field chain, or of index, that may not find its key. Its Node is the whole chain.
type Read struct {
	Place
	// Base is what the key is read from. It is never a Choice.
	Base *sym.Value
	Key  string
	// Result is what the read gives.
	Result *sym.Value
	// Rest is the keys that the same chain reads next. When there are any, a nil result fails.
	Rest []string
	// Step counts the keys before this one in the chain.
	Step int
}

// KeySpan returns the place of ".key" in its chain, or the whole node for index.
func (r *Read) KeySpan() source.Span {
	span := r.Span()
	if _, isIndex := r.Node.(*parse.CommandNode); isIndex || span.File == nil {
		return span
	}
	for _, key := range r.Rest {
		span.End -= len(key) + 1
	}
	return span.File.Span(span.End-len(r.Key)-1, span.End)
}

// Branch is an if or with action, what it tests and what its first arm prints.
type Branch struct {
	Place
	Tested, Body *sym.Value
}

// Use is a value at a place.
type Use struct {
	Place
	Value *sym.Value
}

// Unparsed is a file of the chart that the tpl call at Place cannot parse.
type Unparsed struct {
	Place
	Text *chart.Template
}
