package rules

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/rules/lint"
)

// ownAction returns the innermost action of a trail that stands in a file being linted, or nil.
func (p *Pass) ownAction(trail *layout.Trail) *layout.Trail {
	for trail != nil && !p.owns(trail.Action.Site.Span()) {
		trail = trail.Outer
	}
	return trail
}

// placeOwn is place, but for a piece of a vendored chart it takes the action of this chart that prints it.
func (p *Pass) placeOwn(f *fault, at layout.Origin) {
	if !p.owns(at.Span()) {
		at = layout.Origin{Trail: p.ownAction(at.Trail)}
	}
	p.place(f, at)
}

// placeAtEntry puts a fault on the line of a scalar's key: at the action that prints a part, or at the part itself.
func (p *Pass) placeAtEntry(f *fault, n *layout.Node, part layout.Origin) {
	if action := valueAction(n, part); action != nil {
		part = layout.Origin{Trail: action}
	}
	p.placeOwn(f, part)
}

// pipeThrough returns the fix that passes what an action prints through a function, before it is made text or quoted.
// It also returns the commands that then come before the function.
func pipeThrough(action *layout.Trail, function string, after ...string) (*lint.Fix, []*parse.CommandNode) {
	site := action.Action.Site
	node, ok := site.Node.(*parse.ActionNode)
	if !ok || site.Template.File == nil {
		return nil, nil
	}
	commands := node.Pipe.Cmds
	for len(commands) > 1 && slices.Contains(after, commands[len(commands)-1].String()) {
		commands = commands[:len(commands)-1]
	}
	last := commands[len(commands)-1]
	at, text := flow.Site{Template: site.Template, Node: last}.Span().After(), " | "+function
	if slices.Contains(after, flow.FuncOf(last)) {
		if len(commands) > 1 || len(last.Args) != 2 {
			return nil, nil
		}
		at = flow.Site{Template: site.Template, Node: last}.Span()
		text = strings.TrimSpace(strings.TrimPrefix(at.Text(), flow.FuncOf(last))) + text + " | " + flow.FuncOf(last)
	}
	return &lint.Fix{Description: "add | " + function, Edits: []lint.Edit{lint.Replace(at, text)}}, commands
}

// unquoted returns the value under quote and the wrappers that only make it text.
func unquoted(v *flow.Value) *flow.Value {
	for v = v.Bare(); v.Form == flow.Quote || v.Form == flow.Trim || v.Form == flow.Indent; {
		v = v.Args[0].Bare()
	}
	return v
}

// isEncoded reports whether a value is the result of b64enc.
func isEncoded(v *flow.Value) bool {
	return v.Form == flow.Unknown && v.Name == "b64enc" && len(v.Args) == 1
}
