package rules

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

// misfitFault starts the fault for a misfit, at the action that prints it or else at its literal text.
func (p *Pass) misfitFault(m *kube.Misfit) fault {
	f := p.inResource(m.Placement, m.When)
	f.claim.Path = m.Path()
	at := m.Node.At
	if m.Node.Kind != layout.Key && m.Node.Kind != layout.Item {
		if m.Part.At.Trail != nil {
			at = m.Part.At
		}
		if action := valueAction(m.Node, at); action != nil {
			at = layout.Origin{Trail: action}
		}
	}
	p.place(&f, at)
	f.useKnown(m.Source, m.Known)
	return f
}

// textRuleFor returns the rule that speaks for a scalar which is read as something other than the string that its place needs.
func textRuleFor(m *kube.Misfit) string {
	n := m.Node
	if n.Kind != layout.Scalar || n.Style != layout.Plain && n.Style != layout.Encoded || len(m.Inside) > 0 || n.Parent.Kind == layout.Document {
		return ""
	}
	if m.Got != 0 && m.Type.Shape != kubetypes.String {
		return ""
	}
	switch {
	case isEnvVar(m.Resource.TypeAt(n.Parent.Parent)) && n.Parent.Key == "value":
		return "env-quote"
	case m.Got == 0 || m.Got.May(values.Collection) && m.Part.Value != nil:
		return "unquoted-string"
	}
	switch n.Parent.Parent.Key {
	case "labels", "matchLabels", "selector", "nodeSelector", "annotations", "args", "command", "data", "stringData":
		return "unquoted-string"
	}
	return ""
}

// reportMisreads reports the scalars of the running rule that a known text makes something other than a string.
func (p *Pass) reportMisreads() {
	for i := range p.Kube.Misfits {
		if m := &p.Kube.Misfits[i]; textRuleFor(m) == p.rule.Name {
			f := p.quotingFault(m)
			if f.Message = fmt.Sprintf("%s is read as %s, and %s must be a string", subjectOf(m), m.Got, fieldName(m)); m.Got == 0 {
				f.Message, f.claim.Stage = subjectOf(m)+" is not YAML without quotes", lint.StageYAML
			}
			p.reportFault(f)
		}
	}
}

// freeStrings returns the running rule's unquoted scalars that the user may set to any text.
func (p *Pass) freeStrings() []*kube.Misfit {
	var frees []*kube.Misfit
	for i := range p.Kube.Frees {
		if m := &p.Kube.Frees[i]; textRuleFor(m) == p.rule.Name {
			frees = append(frees, m)
		}
	}
	return frees
}

// reportFree reports a string of the user's that would break its field if it looked like a number.
func reportFree(p *Pass, m *kube.Misfit) {
	const sample = kube.FreeSample
	f := p.quotingFault(m)
	f.at.When = p.Flow.Conds.And(f.at.When, p.Flow.MayHold(m.Source, sample))
	f.given = []flow.Assignment{{Node: m.Source, Value: sample}}
	f.Severity = lint.Warning
	f.Message = fmt.Sprintf("%s is not quoted, so text such as %s or true would not be the string that %s must be", flow.PathName(m.Source), sample, fieldName(m))
	p.reportFault(f)
}

func subjectOf(m *kube.Misfit) string {
	text := m.Text
	if short := []rune(text); len(short) > 40 {
		text = string(short[:40]) + "…"
	}
	switch {
	case m.Source != nil && text != "":
		return fmt.Sprintf("%s (%s)", flow.PathName(m.Source), text)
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
	return pathName(path[from:])
}

func (p *Pass) quotingFault(m *kube.Misfit) fault {
	f := p.misfitFault(m)
	f.Help = "put it in quotes"
	n := m.Node
	if literal, ok := n.Text.Literal(); ok && n.At.Literal != nil && n.At.Trail == n.Parent.At.Trail && f.Span.File != nil {
		if text := strings.TrimSpace(literal); f.Span.Text() == text {
			f.Fix = &lint.Fix{Description: "quote it", Safe: true, Edits: []lint.Edit{lint.Replace(f.Span, `"`+text+`"`)}}
		}
		return f
	}
	action := valueAction(n, m.Part.At)
	if action == nil || n.Text.Hole() == nil || n.Style != layout.Plain {
		return f
	}
	pipeline, ok := pipelineOf(action)
	if !ok {
		f.Help = "call it with include, and add | quote"
		return f
	}
	f.Help = "add | quote"
	f.Fix = &lint.Fix{Description: "add | quote", Safe: p.quotesCleanly(action.Action) && !p.printsNullByDefault(m), Edits: []lint.Edit{lint.Replace(pipeline.After(), " | quote")}}
	return f
}

// printsNullByDefault reports whether an empty default is printed, which is null as it stands and "" in quotes.
func (p *Pass) printsNullByDefault(m *kube.Misfit) bool {
	return m.Source != nil && m.Source.Default == "" && !p.Flow.Conds.Implies(m.Node.When, p.Flow.Truth(p.Flow.Ref(m.Source))) &&
		p.Flow.Conds.Cost(m.Node.When) == cond.Free
}

// quotesCleanly reports whether quote keeps the meaning of every known text of a value: one that
// brings quotes or a comment of its own, or that a helper may print as nil, reads differently in quotes.
func (p *Pass) quotesCleanly(printed *flow.Value) bool {
	clean := true
	isPlain := func(text string) bool {
		return text == strings.TrimSpace(text) && !strings.Contains(text, " #") && !strings.Contains(text, "\n") &&
			!strings.HasPrefix(text, `"`) && !strings.HasPrefix(text, "'") && text != "null" && text != "~"
	}
	printed.Search(0, func(v *flow.Value) bool {
		if text, ok := v.Str(); ok {
			clean = clean && isPlain(text)
		}
		if v.Form == flow.Ref {
			for _, known := range v.Node.Known {
				text, _ := known.Value.(string)
				clean = clean && isPlain(text)
			}
		}
		nilInside := v.Form == flow.Print && v != printed && v.Args[0].Kinds.May(values.Nil)
		clean = clean && v.Form != flow.Quote && v.Form != flow.YAML && !nilInside
		return clean
	})
	return clean
}
