package values

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "untemplated-value",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "A value that holds Helm template code is printed without `tpl`",
	Doc: "Helm does not render values. Unless a template passes `{{ .Release.Name }}` in a value to `tpl`, the braces\n" +
		`reach the cluster as they are. The rule looks at the defaults, at given values and at ` + "`ci/`" + ` values.

It stays quiet on placeholders for another engine, such as Prometheus or Alertmanager: the code must name
a built-in object of Helm, a value of this chart or one of its defines.

The unsafe fix adds ` + "`tpl`" + `.`,
	Wrong: `-- values.yaml --
url: "http://{{ .Release.Name }}-web"
-- templates/NOTES.txt --
Visit {{ .Values.url }}
`,
	Right: `-- values.yaml --
url: "http://{{ .Release.Name }}-web"
-- templates/NOTES.txt --
Visit {{ tpl .Values.url . }}
`,
	Check: checkUntemplatedValue,
})

// helmCode is an action for Helm in a known value.
type helmCode struct {
	action string
	known  values.Known
}

func checkUntemplatedValue(p *lint.Pass) {
	if findHelmCode(p, p.Values.Root) == nil {
		return
	}
	codes := map[*values.Node]*helmCode{}
	search := p.Flow.SearchPrints(func(n *values.Node) bool {
		if !p.Flow.Ref(n).Has(sym.Braces) && !slices.ContainsFunc(n.Known, values.Known.IsOverride) {
			return false
		}
		if _, ok := codes[n]; !ok {
			codes[n] = findHelmCode(p, n)
		}
		return codes[n] != nil
	})
	for _, root := range p.Flow.Roots {
		for _, printing := range search.In(root.Output) {
			reportUntemplated(p, root, printing, codes[printing.Node])
		}
	}
}

func findHelmCode(p *lint.Pass, n *values.Node) *helmCode {
	for _, known := range n.Known {
		if known.Origin == values.FromExample {
			continue
		}
		for _, text := range sym.Templated(known.Value) {
			for _, after := range strings.Split(text, "{{")[1:] {
				if code, _, closed := strings.Cut(after, "}}"); closed && isHelmCode(p, code) {
					return &helmCode{"{{" + code + "}}", known}
				}
			}
		}
	}
	return nil
}

func isHelmCode(p *lint.Pass, code string) bool {
	words := strings.FieldsFunc(code, func(r rune) bool { return strings.ContainsRune(" \t\n()|", r) })
	for i, word := range words {
		keys := strings.Split(strings.TrimPrefix(word, "$"), ".")
		switch {
		case i > 0 && (words[i-1] == "include" || words[i-1] == "template"):
			if p.Chart.Namespace().Lookup(strings.Trim(word, `"`)) != nil {
				return true
			}
		case len(keys) < 3 || keys[0] != "" || !sym.IsRootKey(keys[1]):
		case keys[1] != "Values":
			return true
		default:
			// Grafana's alerts have a .Values too.
			if slices.ContainsFunc(p.Chart.All(), func(c *chart.Chart) bool { n := p.Values.Of(c).Find(keys[2]); return n != nil && len(n.Known) > 0 }) {
				return true
			}
		}
	}
	return false
}

func reportUntemplated(p *lint.Pass, root *flow.Frame, printing sym.Printing, code *helmCode) {
	var site chart.Site
	for _, action := range printing.Actions {
		if p.Chart.Owns(action.Span()) {
			site = action
		}
	}
	n := printing.Node
	if site.Node == nil || code.known.IsOverride() && isGivenToTpl(p, n) {
		return
	}
	f := lint.Fault{At: flow.Place{Frame: root, When: printing.When}}
	f.Span = site.Span()
	f.Message = fmt.Sprintf("%s holds %s, which is printed as it is because nothing passes it to tpl", sym.PathName(n), code.action)
	f.Help = "pass the text to tpl, with the root as its context"
	if code.known.Key != (source.Span{}) {
		f.Related = []lint.Related{lint.Relate(code.known.Key, "the value is set here")}
	}
	f.At = p.Under(f.At, p.Flow.IsKind(p.Flow.Ref(n), values.KindOf(code.known.Value)))
	if !code.known.IsOverride() {
		f.At = p.Under(f.At, p.Flow.Holds(n, n.Default))
		if !printing.Encoded && !strings.ContainsAny(code.action, "\"'\n") && slices.ContainsFunc(sym.Templated(n.Default), func(s string) bool { return strings.Contains(s, code.action) }) {
			f.Predicts = lint.Claim{Stage: lint.StageOutput, Expect: code.action}
		}
	}
	// In a helper, $ may be anything.
	if action, ok := site.Node.(*parse.ActionNode); ok && len(printing.Actions) == 1 && site.Template == root.Template {
		addTpl(&f, site, action.Pipe.Cmds, code.known.Value)
	}
	p.ReportFault(f)
}

// isGivenToTpl covers the helper that runs tpl only when it sees braces, which the defaults lack.
func isGivenToTpl(p *lint.Pass, n *values.Node) bool {
	return slices.ContainsFunc(p.Flow.Calls["tpl"], func(call *flow.Call) bool {
		return len(call.Args) > 0 && call.Args[0].Contains(sym.Variable, func(v *sym.Value) bool { return v.Node == n })
	})
}

// addTpl offers a fix where the action starts with the string itself, or with toYaml of the value.
func addTpl(f *lint.Fault, site chart.Site, commands []*parse.CommandNode, value any) {
	first := chart.Site{Template: site.Template, Node: commands[0]}.Span()
	var mended string
	switch args := commands[0].Args; {
	case len(args) == 1 && values.KindOf(value) == values.String:
		mended = "tpl " + first.Text() + " $"
	case len(args) == 2 && args[0].String() == "toYaml":
		mended = "tpl (" + first.Text() + ") $"
	default:
		return
	}
	f.Help = "write " + mended
	f.Fix = &lint.Fix{Description: "pass the value to tpl", Edits: []lint.Edit{lint.Replace(first, mended)}}
}
