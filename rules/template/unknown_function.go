package template

import (
	"fmt"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "unknown-function",
	Group:    lint.Core,
	Severity: lint.Error,
	Summary:  "A function that Helm does not have",
	Doc: `Helm resolves function names while it parses, so an unknown one fails the chart even in a branch
that never runs. A word with no dot, dollar or quotes is read as a function: ` + "`Values.x`" + ` is one.

Sprig's ` + "`env` and `expandenv`" + ` are removed from Helm. A function that only one major version of
Helm has is reported unless ` + "`--helm`" + ` names that version. The unsafe fix writes a near miss.`,
	Wrong: `-- templates/NOTES.txt --
{{ toYAML .Values }}
`,
	Right: `-- templates/NOTES.txt --
{{ toYaml .Values }}
`,
	FilesOnly: true,
	Check:     checkUnknownFunction,
})

func checkUnknownFunction(p *lint.Pass) {
	for _, t := range p.Chart.LintedTemplates() {
		t.Tree().Walk(func(n parse.Node) bool {
			name, ok := n.(*parse.IdentifierNode)
			if !ok {
				return true
			}
			known := funcs.Lookup(name.Ident)
			if known != nil && (known.Helm == 0 || known.Helm == p.Helm) {
				return true
			}
			f := lint.Finding{Span: t.Span(t.Tree().RangeOf(n))}
			if known == nil {
				explainUnknownFunction(&f, name.Ident)
			} else {
				f.Message = fmt.Sprintf("only Helm %d has the function %s", known.Helm, name.Ident)
				f.Help = fmt.Sprintf("use another function, or pass --helm %d if the chart is for that version alone", known.Helm)
			}
			if known == nil || known.Helm == 4 { // proofs run on Helm 3
				f.Claim = parseClaim(p, t, f.Span, fmt.Sprintf("function %q not defined", name.Ident))
			}
			p.Report(f)
			return true
		})
	}
}

func explainUnknownFunction(f *lint.Finding, name string) {
	f.Message, f.Help = "Helm has no function "+name, "a value starts with a dot, a variable with $, and a string has double quotes"
	switch name {
	case "Values", "Release", "Chart", "Capabilities", "Files", "Template", "Subcharts":
		f.Message = name + " has no dot before it, so Helm takes it for a function and fails"
		f.Help, f.Fix = "write ."+name, lint.Respell(f.Span, name, "."+name)
	case "env", "expandenv":
		f.Message, f.Help = "Helm removes "+name+", so that a chart cannot read its user's environment", "take the text from a value"
	case "elif", "elsif", "elseif":
		f.Help, f.Fix = "write else if", lint.Respell(f.Span, name, "else if")
	default:
		if nearest, ok := spell.Nearest(name, funcs.Names()); ok {
			f.Help, f.Fix = "did you mean "+nearest+"?", lint.Respell(f.Span, name, nearest)
		}
	}
}
