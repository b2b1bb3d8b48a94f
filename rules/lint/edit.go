package lint

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// Fix is a set of edits that mends a finding.
type Fix struct {
	Description string
	// Safe means that the render stays the same wherever it was right before.
	Safe  bool
	Edits []Edit
}

// with returns a fix that also makes the edits of another which does the same elsewhere. Either may be nil.
func (f *Fix) with(other *Fix) *Fix {
	if f == nil || other == nil || f.Description != other.Description {
		return f
	}
	return &Fix{f.Description, f.Safe && other.Safe, slices.Concat(f.Edits, other.Edits)}
}

// Edit puts Text in the place of Span.
type Edit struct {
	Span source.Span
	Text string
}

// Replace returns the edit that puts text in the place of span.
func Replace(span source.Span, text string) Edit { return Edit{span, text} }

// Related is another place that explains a finding.
type Related struct {
	Span    source.Span
	Message string
}

// Relate returns a related place.
func Relate(span source.Span, message string) Related { return Related{span, message} }

// Rewrite returns a fix of one edit, or nil for text that stands in no file.
func Rewrite(span source.Span, text string, safe bool) *Fix {
	if span.File == nil {
		return nil
	}
	return &Fix{Description: "write " + text, Safe: safe, Edits: []Edit{Replace(span, text)}}
}

// PipeThrough returns the fix that passes what an action prints through a function, before it is made text or quoted.
// It also returns the commands that then come before the function.
func PipeThrough(action *layout.Trail, function string, after ...string) (*Fix, []*parse.CommandNode) {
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
	at, text := chart.Site{Template: site.Template, Node: last}.Span().After(), " | "+function
	if slices.Contains(after, syntax.FuncOf(last)) {
		if len(commands) > 1 || len(last.Args) != 2 {
			return nil, nil
		}
		at = chart.Site{Template: site.Template, Node: last}.Span()
		text = strings.TrimSpace(strings.TrimPrefix(at.Text(), syntax.FuncOf(last))) + text + " | " + syntax.FuncOf(last)
	}
	return &Fix{Description: "add | " + function, Edits: []Edit{Replace(at, text)}}, commands
}
