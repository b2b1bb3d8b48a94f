package yaml

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// indentFix returns the fix and the help for an action whose lines land in the wrong column.
func indentFix(shape *layout.Fault, action *layout.Trail) (*lint.Fix, string) {
	width, safe := widthFor(shape, action)
	if width < 0 {
		return nil, ""
	}
	help := fmt.Sprintf("start the action with {{- and end it with | nindent %d", width)
	edits := nindentEdits(action, width)
	if edits == nil {
		if _, isPipeline := action.Pipeline(); !isPipeline {
			help = "call it with include, " + help
		}
		return nil, help
	}
	safe = safe && !shape.InComment && !shape.TakesEmpty && followsItsKey(shape.Key, action) && !movesSoundText(shape, action)
	return &lint.Fix{Description: fmt.Sprintf("use nindent %d", width), Safe: safe, Edits: edits}, help
}

// followsItsKey reports whether an action runs only after a key. On another branch, or for
// another caller of a helper, it may follow another key, and its width may be right for that one.
func followsItsKey(key *layout.Node, action *layout.Trail) bool {
	if key == nil || key.Kind == layout.Document {
		return action.Outer == nil
	}
	written := key.At.Literal
	if written == nil && key.At.Trail != nil {
		written = key.At.Trail.Action
	}
	if written == nil || written.Site.Template == nil {
		return false
	}
	for _, branch := range written.Site.Ancestors() {
		if branch.Type() == parse.NodeList {
			return slices.Contains(action.Action.Site.Ancestors(), branch)
		}
	}
	return false
}

// movesSoundText reports whether nindent would change a text that is right for some values: one line in the
// middle of a line of a block scalar, or a string whose later lines the user has indented to suit the action.
func movesSoundText(shape *layout.Fault, action *layout.Trail) bool {
	if span := action.Span(); shape.InBlock && strings.TrimSpace(span.File.Text[span.File.Line(span.From().Line).Start:span.Start]) != "" {
		return true
	}
	movesAlike := shape.Cause == layout.Outside && !shape.InBlock && action.Indent() != nil && action.Indent().Name == "nindent"
	return !movesAlike && action.Action.MayBeUsersText()
}

// adviseOnString takes back the advice of a width for a block in a field of text: no width makes a string of a map or a list.
func adviseOnString(f *lint.Fault, shape *layout.Fault) {
	switch key := shape.Key; {
	case shape.Cause == layout.Outside && key.Kind == layout.Key && key.Key == key.Parent.Key:
		f.Message = fmt.Sprintf("%s is written twice, one inside the other, and this block lands beside the inner one", key.Key)
		f.Help, f.Fix = "remove the inner "+key.Key+":", nil
	case shape.Cause == layout.Folded || shape.Cause == layout.UnderScalar && key.Kind == layout.Item:
		// The item has its string, and the block goes on with the list.
	case key.Kind == layout.Item && shape.Value != nil && shape.Value.Kinds.Is(values.Collection):
		f.Message = fmt.Sprintf("this prints all of %s as one item, which must be a string", shape.Value)
		f.Help, f.Fix = "print an item for each of its entries", nil
	case f.Fix != nil && (key.Kind == layout.Item || shape.Cause == layout.Outside):
		f.Fix.Safe = false
	}
}

// widthFor returns the width that puts a block in its place, or -1, and whether it is more than a guess.
func widthFor(shape *layout.Fault, action *layout.Trail) (width int, safe bool) {
	written := 0
	if indent := action.Indent(); indent != nil {
		written = int(indent.Width)
	}
	key := shape.Key
	switch shape.Cause {
	case layout.Ragged:
		if shape.Opens && action.Indent() != nil && key != nil && action.Base+written > key.Column {
			// The written width is the one that was meant, unless other lines follow the first one's.
			return written, !key.HasColumn(shape.Want, action)
		}
		return shape.Want - action.Base, shape.Column == action.Base+written
	case layout.Glued, layout.OnMarker, layout.SameLine:
		if action.Indent() != nil && action.Base+written >= shape.Want-1 {
			return written, true
		}
		// A marker of another action joins the lines only on some paths, and on the rest the width may be right.
		ownMarker := shape.Cut == nil || action.Span().Contains(shape.Cut.Markers[0])
		return shape.Want - action.Base, ownMarker && (key == nil || !key.HasColumn(-1, action))
	case layout.Outside, layout.EmptyLevel:
		return written + shape.Want - shape.Column, key != nil && !key.HasColumn(-1, action)
	case layout.ItemInMapping:
		if key != nil && key.Parent != nil && shape.Value != nil && action.Indent() != nil && isFellow(key.Parent, shape.Value) {
			return key.Parent.Column - action.Base, false
		}
	case layout.Misaligned, layout.UnderScalar, layout.Folded:
		if action.Indent() != nil && action.Indent().Operand().IsYAML() && shape.At.Trail == action {
			return shape.Want - action.Base, false // the fix also trims the spaces before the action
		} else if action.Indent() != nil && shape.At.Trail.Within(action) {
			return written + shape.Want - shape.Column, false
		}
	}
	return -1, false
}

// nindentEdits makes an action end in nindent with a width, and trim the white space before it.
func nindentEdits(action *layout.Trail, width int) []lint.Edit {
	pipeline, ok := action.Pipeline()
	if !ok {
		return nil
	}
	indent := action.Indent()
	if indent == nil {
		return append(trimBefore(action), lint.Replace(pipeline.After(), " | nindent "+strconv.Itoa(width)))
	}
	command, ok := indent.Site.Node.(*parse.CommandNode)
	if !ok || len(command.Args) < 2 || command.Args[1].Type() != parse.NodeNumber || !pipeline.Contains(indent.Site.Span()) || action.Action.Operand() != indent {
		return nil
	}
	spanOf := func(n parse.Node) source.Span { return chart.Site{Template: indent.Site.Template, Node: n}.Span() }
	edit := lint.Replace(pipeline.File.Span(spanOf(command.Args[0]).Start, spanOf(command.Args[1]).End), "nindent "+strconv.Itoa(width))
	if indent.Name == "nindent" {
		return []lint.Edit{edit}
	}
	return append(trimBefore(action), edit)
}

// trimBefore returns the edit that turns an action's {{ into {{-, if it is not that yet.
func trimBefore(action *layout.Trail) []lint.Edit {
	span := action.Span()
	switch rest := span.Text()[len("{{"):]; {
	case strings.HasPrefix(rest, "- "), strings.HasSuffix(strings.TrimRight(span.File.Text[:span.Start], " "), "-"):
		return nil
	case strings.HasPrefix(rest, " "):
		return []lint.Edit{lint.Replace(span.File.Span(span.Start, span.Start+2), "{{-")}
	}
	return []lint.Edit{lint.Replace(span.File.Span(span.Start, span.Start+2), "{{- ")}
}
