// Package flow is an abstract interpreter for templates. It follows every
// branch with no values given, and knows the dot, the variables, what each
// expression may be, under which condition it runs, and what may be printed.
//
// A helper is walked once for each abstract argument. What happens in it is
// recorded relative to that Frame, and Route adds the conditions of the callers.
package flow

import (
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// Options describe the cluster.
type Options struct {
	// KubeVersion is the target cluster's version. When empty it is any that the chart allows.
	KubeVersion string
	APIVersions []string
	// NewestMinor is the latest Kubernetes 1.x that there is to allow.
	NewestMinor int
}

// Facts is what happens in the templates of a release.
type Facts struct {
	*sym.Domain
	// Roots has a frame for each template that Helm renders, in Helm's order.
	// For a library chart it has one for each define, with an unknown argument.
	Roots []*Frame
	// Calls holds each call that can run, by function. The template and range actions count as functions.
	Calls map[string][]*Call
	// Reads holds the field reads that may find nothing.
	Reads []*Read
	// Branches holds the if and with actions that test a path.
	Branches []Branch
	// Tests holds the uses of a string as a condition.
	Tests []Use
	// FileRequests holds what .Files is asked for.
	FileRequests []FileRequest
	// ClusterReads holds the field chains that ask .Capabilities about the cluster.
	ClusterReads []Place
	// Braced holds the string literals that have "{{" in them, each at its first use.
	Braced []Use
	// Unparsed holds the files that are given to tpl and do not parse.
	Unparsed []Unparsed
	// Unbound holds the variables that are read or assigned where none of their name is declared.
	Unbound []Place
	// Loops has the map or list that each Repeat ranges over. It also has each unknown map that stands for a set
	// of a computed key, whose Args are the key and the value, with what the loop around it ranges over, or nil.
	Loops map[*sym.Value]*sym.Value
	// Notices says where a budget ran out.
	Notices []string

	// Values is the tree of paths that the templates read from, and Tally what they read of it.
	Values *values.Tree
	Tally  *tally.Tally
	// Refusals holds the conditions under which a fail or a required stops the render.
	Refusals []cond.Cond
	helpers  map[*sym.Value]string
}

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

// Call is one use of a function. Its Node is the command, or the action for template and range.
type Call struct {
	Place
	Func string
	// Args ends with the piped value, if there is one.
	Args   []*sym.Value
	Result *sym.Value
	// Pipe is the pipeline that the call is a command of. It is nil for a bare
	// function name that stands as an argument.
	Pipe *parse.PipeNode
	// Callee is the frame that include, template or tpl enters.
	Callee *Frame
	// Undefined is the name that include or template asks for in vain.
	Undefined string
	// Unloaded is the define of that name, where the cause is that its chart is switched off.
	Unloaded *chart.Define
	// Unresolved is the name that they ask for where something that could not be read may define it.
	Unresolved string
	// Refused is the known text that tpl is given, if it does not parse.
	Refused *syntax.Tree
	// Endless is set when the callee is already running, and nothing can stop it from being called again.
	Endless bool
}

// ArgNode returns the node that gives argument i. For a piped value that is the command before.
func (c *Call) ArgNode(i int) parse.Node {
	command, ok := c.Node.(*parse.CommandNode)
	switch {
	case !ok && c.Pipe != nil:
		return c.Pipe
	case !ok:
		return c.Node
	case i+1 < len(command.Args):
		return command.Args[i+1]
	}
	for at, each := range c.Pipe.Cmds {
		if each == command && at > 0 {
			return c.Pipe.Cmds[at-1]
		}
	}
	return command
}

// Context returns the argument that include, template or tpl hands on.
func (c *Call) Context() *sym.Value { return c.Args[len(c.Args)-1] }

// Piped reports whether the last argument came through a pipe.
func (c *Call) Piped() bool {
	command, ok := c.Node.(*parse.CommandNode)
	return ok && len(c.Args) == len(command.Args)
}

// ArgSpan returns the text that gives argument i. For a piped value that is all before the pipe.
func (c *Call) ArgSpan(i int) source.Span {
	span := c.Frame.SpanOf(c.ArgNode(i))
	if span.File != nil && i == len(c.Args)-1 && c.Piped() {
		span.Start = c.Frame.SpanOf(c.Pipe.Cmds[0]).Start
	}
	return span
}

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

// HelperOf returns the name of the define whose output an action prints, or "".
func (f *Facts) HelperOf(action *sym.Value) string {
	if f.helpers == nil {
		f.helpers = map[*sym.Value]string{}
		for _, call := range slices.Concat(f.Calls["include"], f.Calls["template"]) {
			if call.Callee != nil && call.Result.Has(sym.Literal|sym.Newline) {
				f.helpers[call.Result] = call.Callee.Define.Name
			}
		}
	}
	v := action.Args[0]
	for f.helpers[v] == "" && (v.Form == sym.Indent || v.Form == sym.Trim || v.Form == sym.Tpl) {
		v = v.Args[0]
	}
	return f.helpers[v]
}

// SpanOf returns the place of a node of the frame.
func (f *Frame) SpanOf(n parse.Node) source.Span {
	return chart.Site{Template: f.Template, Node: n}.Span()
}
