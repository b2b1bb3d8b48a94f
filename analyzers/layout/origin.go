package layout

import (
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// Trail is an action that is printing, with the actions whose output it is part of.
type Trail struct {
	// Action is of the form flow.Print.
	Action *sym.Value
	Outer  *Trail
	// Base is the indentation that the actions around this one add to its lines.
	Base  int
	depth int
}

func (t *Trail) level() int {
	if t == nil {
		return 0
	}
	return t.depth
}

// Enter returns the trail of an action within this one.
func (t *Trail) Enter(action *sym.Value) *Trail {
	return &Trail{Action: action, Outer: t, depth: t.level() + 1}
}

// Span returns the action, or the nearest one around it that stands in a file.
func (t *Trail) Span() source.Span {
	for ; t != nil; t = t.Outer {
		if span := t.Action.Site.Span(); span.File != nil {
			return span
		}
	}
	return source.Span{}
}

// Indent returns the indent or nindent that the action applies last, or nil.
func (t *Trail) Indent() *sym.Value {
	for v := t.Action.Args[0]; ; v = v.Args[0] {
		if v.Form == sym.Indent {
			return v
		} else if v.Form != sym.Trim && v.Form != sym.Tpl {
			return nil
		}
	}
}

// PrintsLines reports whether the action may print more than one line.
func (t *Trail) PrintsLines() bool { return t.Action.Has(sym.Newline) }

// Beyond returns the outermost action of t that other is not part of, or nil.
func (t *Trail) Beyond(other *Trail) *Trail {
	var beyond *Trail
	for t != other {
		if t.level() >= other.level() {
			beyond, t = t, t.Outer
		} else {
			other = other.Outer
		}
	}
	return beyond
}

// Within reports whether t is the action outer, or one that outer runs.
func (t *Trail) Within(outer *Trail) bool { return outer != nil && outer.Beyond(t) == nil }

// Origin is where a piece of output comes from: literal text, or else the innermost action of Trail.
type Origin struct {
	Trail *Trail
	// Literal is of the form flow.Text. Offset and Length are within it.
	Literal        *sym.Value
	Offset, Length int32
}

// Span returns the place of the literal text or of the action.
func (o Origin) Span() source.Span {
	if o.Literal == nil || o.Literal.Site.Template.File == nil {
		return o.Trail.Span()
	}
	start := int(o.Literal.Site.Node.Position()) + int(o.Offset)
	return o.Literal.Site.Template.File.Span(start, start+int(o.Length))
}

func (o Origin) slice(from, to int) Origin {
	o.Offset, o.Length = o.Offset+int32(from), int32(to-from)
	return o
}

// Trimmed returns the origin of literal text without the white space at its ends.
func (o Origin) Trimmed() Origin {
	if o.Literal == nil {
		return o
	}
	text := o.Literal.Name[o.Offset : o.Offset+o.Length]
	start := len(text) - len(strings.TrimLeft(text, " \n"))
	return o.slice(start, start+len(strings.TrimSpace(text)))
}

func (o Origin) restOfLine() string {
	if o.Literal == nil {
		return ""
	}
	line, _, _ := strings.Cut(o.Literal.Name[o.Offset:], "\n")
	return line
}

// LostIndentation returns the trim marker that makes a literal line start in a column left of where it is written, or nil.
func (o Origin) LostIndentation(column int) *Cut {
	if o.Literal == nil || o.Offset != 0 || o.Literal.Site.Template.File == nil {
		return nil
	}
	for t := o.Trail; t != nil; t = t.Outer {
		if indent := t.Indent(); indent != nil {
			column -= int(indent.Width)
		}
	}
	if column >= o.Span().From().Column-1 {
		return nil
	}
	return cutBefore(o, o.Trail)
}

// Cut is a line break of a template that trim markers remove.
type Cut struct {
	// Markers are the dashes that remove it, the nearest to the text first.
	Markers []source.Span
	// Action is set when the text that is pulled up is printed by an action.
	Action *Trail
	// Always is set when nothing can rely on the markers: the text is not at the start of a helper.
	Always bool
}

// cutBefore returns the trimmed line break between a piece of output and the one printed before it, if there is one.
func cutBefore(o Origin, previous *Trail) *Cut {
	if action := o.Trail.Beyond(previous); action != nil {
		site := action.Action.Site
		if markers := markersBefore(site, site.Span().Start); markers != nil {
			return &Cut{markers, action, action.Outer == nil}
		}
	} else if o.Literal != nil && o.Offset == 0 {
		if markers := markersBefore(o.Literal.Site, int(o.Literal.Site.Node.Position())); markers != nil {
			return &Cut{Markers: markers, Always: o.Trail == nil}
		}
	}
	return nil
}

// markersBefore looks back from an offset, past actions that print nothing, for the start of its line.
func markersBefore(site chart.Site, offset int) []source.Span {
	t := site.Template
	for skipped := 0; t.File != nil && skipped < maxEntries; skipped++ {
		end := len(strings.TrimRight(t.Tree().Text[:offset], " \t\n"))
		before, afterAction := t.Tree().ActionAt(end - 1)
		if !strings.Contains(t.Tree().Text[end:offset], "\n") {
			if !afterAction || prints(t.Tree(), before) {
				break
			}
			offset = before.Start
			continue
		}
		var markers []source.Span
		if here, ok := t.Tree().ActionAt(offset); ok && here.TrimLeft {
			markers = append(markers, t.File.Span(here.Start+2, here.Start+3))
		}
		if afterAction && before.TrimRight {
			markers = append(markers, t.File.Span(before.End-3, before.End-2))
		}
		return markers
	}
	return nil
}

func prints(tree *syntax.Tree, action syntax.Action) bool {
	code := tree.Text[action.Inner.Start:action.Inner.End]
	word, rest, _ := strings.Cut(code, " ")
	switch word {
	case "if", "else", "end", "with", "range":
		return false
	}
	return !strings.HasPrefix(code, "/*") && !strings.HasPrefix(rest, ":=") && !strings.HasPrefix(rest, "= ")
}

// sourceColumn returns the indentation of the line on which a span starts.
func sourceColumn(span source.Span) int {
	line := span.File.Line(span.From().Line).Text()
	return len(line) - len(strings.TrimLeft(line, " -"))
}

// IsIndentedPast reports whether an action is written further right than a line of the same file.
func (t *Trail) IsIndentedPast(line Origin) bool {
	span, other := t.Span(), line.Span()
	return span.File != nil && span.File == other.File && sourceColumn(span) > sourceColumn(other)
}

// Pipeline returns the code of an action that prints a pipeline. A template action has none to add to.
func (t *Trail) Pipeline() (source.Span, bool) {
	site := t.Action.Site
	node, ok := site.Node.(*parse.ActionNode)
	if !ok {
		return source.Span{}, false
	}
	span := chart.Site{Template: site.Template, Node: node.Pipe}.Span()
	return span, span.File != nil
}

// Guard returns the test of the innermost if around the action. It is zero if there is none.
func (t *Trail) Guard() source.Span {
	for _, n := range t.Action.Site.Ancestors() {
		if block, ok := n.(*parse.IfNode); ok {
			return chart.Site{Template: t.Action.Site.Template, Node: block.Pipe}.Span()
		}
	}
	return source.Span{}
}

// LeadsHelper reports whether the piece starts a line and is the first text of its define or branch, in a helper that an
// action prints in the middle of a line. The line break before it is then left over from the layout of the helper.
func (o Origin) LeadsHelper(action *Trail) bool {
	span, call := o.Span(), action.Span()
	if span.File == nil || call.File == nil || span == call || !o.Trail.Within(action) || action.Indent() != nil ||
		strings.TrimSpace(call.File.Text[call.File.Line(call.From().Line).Start:call.Start]) == "" {
		return false
	}
	site := o.Trail.Action.Site
	if o.Literal != nil {
		site = o.Literal.Site
	}
	tree := site.Template.Tree()
	end := len(strings.TrimRight(tree.Text[:min(span.Start, len(tree.Text))], " \t\n"))
	before, ok := tree.ActionAt(end - 1)
	return ok && !before.TrimRight && (!prints(tree, before) || strings.HasPrefix(tree.Text[before.Inner.Start:], "define "))
}

// IsApartFrom reports whether a key that opens a block is written between an earlier piece of the same file and this one.
// This one is then written for that key, and follows the earlier piece only on the paths that leave the key out.
func (o Origin) IsApartFrom(earlier Origin) bool {
	span, other := o.Span(), earlier.Span()
	if span.File == nil || span.File != other.File {
		return false
	}
	for number := other.From().Line + 1; number < span.From().Line; number++ {
		if line := strings.TrimSpace(span.File.Line(number).Text()); strings.HasSuffix(line, ":") && !strings.HasPrefix(line, "#") {
			return true
		}
	}
	return false
}
