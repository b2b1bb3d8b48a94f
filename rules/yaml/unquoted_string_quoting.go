package yaml

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// reportMisreads reports the scalars that a known text makes something other than a string.
func reportMisreads(p *lint.Pass, cause kube.Cause) {
	for m := range kube.Having(p.Kube.Misfits, cause) {
		f := quotingFault(p, m)
		if f.Message = fmt.Sprintf("%s is read as %s, and %s must be a string", subjectOf(m), m.Got, fieldName(m)); m.Got == 0 {
			f.Message, f.Predicts = subjectOf(m)+" is not YAML without quotes", lint.Claim{Stage: lint.StageYAML}
			if _, isLiteral := m.Node.Text.Literal(); strings.HasSuffix(m.Text, ":") && !isLiteral {
				f.Help = "it ends in a colon because a value is empty: give that a default or pass it through required, and put the text in quotes"
			}
		}
		if m.Part.Value != nil {
			if n := m.Part.Value.PrintedRaw(m.Text); n != nil {
				f.Help, f.Fix = helpForRaw(p, n), nil
			}
		}
		p.ReportFault(f)
	}
}

// helpForRaw advises on a map or list that is printed in Go's own syntax, which quotes would only turn into a wrong string.
func helpForRaw(p *lint.Pass, n *values.Node) string {
	name := sym.PathName(n)
	switch {
	case values.Truth(n.Default):
		return fmt.Sprintf("this is %s as Go prints it: pipe it through join or toJson, and then quote", name)
	case slices.ContainsFunc(p.Flow.Calls["required"], func(call *flow.Call) bool { return call.Args[len(call.Args)-1].OnlyPath() == n }):
		return fmt.Sprintf("required lets an empty %s through: test it with if, and call fail", name)
	}
	return fmt.Sprintf("this is the empty %s as Go prints it: print it only under if", name)
}

// reportUserString reports a string of the user's that would break its field if it looked like a number.
func reportUserString(p *lint.Pass, m *kube.Misfit) {
	const sample = kube.FreeSample
	f := quotingFault(p, m)
	f.At.When = p.Flow.Conds.And(f.At.When, p.Flow.MayHold(m.Source, sample))
	f.Given = []sym.Assignment{{Node: m.Source, Value: sample}}
	if f.Severity = lint.Info; m.Source.InvitesDigits() {
		f.Severity = lint.Warning
	}
	f.Message = fmt.Sprintf("%s is not quoted, so text such as %s or true would not be the string that %s must be", sym.PathName(m.Source), sample, fieldName(m))
	p.ReportFault(f)
}

func subjectOf(m *kube.Misfit) string {
	const maxShown = 40
	text := phrase.Shorten(m.Text, maxShown)
	switch {
	case m.Source != nil && text != "":
		return fmt.Sprintf("%s (%s)", sym.PathName(m.Source), text)
	case text != "":
		return text
	case m.Part.Value != nil:
		return m.Part.Value.String()
	case m.Node.Printed() != nil:
		return m.Node.Printed().String()
	}
	return "this"
}

// fieldName returns the end of a misfit's path, which is enough to know the field by.
func fieldName(m *kube.Misfit) string {
	path := m.Path()
	from := max(len(path)-2, 0)
	for from > 0 && path[from] == "[]" {
		from--
	}
	return layout.PathName(path[from:])
}

// quotingFault starts the fault of a scalar that needs quotes. In a helper its fix is unsafe: another caller may need the number.
func quotingFault(p *lint.Pass, m *kube.Misfit) lint.Fault {
	f := p.InMisfit(m)
	f.Help = "put it in quotes"
	n := m.Node
	if literal, ok := n.Text.Literal(); ok && n.At.Literal != nil && n.At.Trail == n.Parent.At.Trail && f.Span.File != nil {
		if text := strings.TrimSpace(literal); f.Span.Text() == text {
			f.Fix = &lint.Fix{Description: "quote it", Safe: n.At.Trail == nil && isWholeValue(n, f.Span), Edits: []lint.Edit{lint.Replace(f.Span, strconv.Quote(text))}}
		}
		return f
	}
	action := n.ValueAction(m.Part.At)
	if action == nil || n.Text.Hole() == nil || n.Style != layout.Plain {
		return f
	}
	pipeline, ok := action.Pipeline()
	if !ok {
		f.Help = "call it with include, and add | quote"
		return f
	}
	f.Help = "add | quote"
	f.Fix = &lint.Fix{Description: "add | quote", Safe: action.Outer == nil && isWholeValue(n, action.Span()) && action.Action.QuotesCleanly(), Edits: []lint.Edit{lint.Replace(pipeline.After(), " | quote")}}
	return f
}

// isWholeValue reports whether the text at a span is all of its key's value on every branch, so that no quote lands inside a scalar.
func isWholeValue(n *layout.Node, span source.Span) bool {
	before := span.File.Text[span.File.Line(span.From().Line).Start:span.Start]
	if strings.TrimSpace(before) == "" || strings.Contains(before, "}}") {
		return false
	}
	for other := range n.Parent.Children() {
		if other != n {
			return false
		}
	}
	return true
}
