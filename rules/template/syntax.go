package template

import (
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "syntax",
	Group:    lint.Core,
	Severity: lint.Error,
	Cause:    lint.Unparsable,
	Summary:  "A template that does not parse",
	Doc: `Helm parses every template before it renders any, so one slip fails the whole chart under any
values. The finding is at the code to edit: for a missing ` + "`end`" + `, that is the block which the
indentation shows to be open, where Helm names the end of the file.

It also reports ` + "`{ { .Values.x } }`" + `, which a YAML formatter leaves behind and Helm prints as it
stands. Comments and braces inside strings are left alone. A file of the chart that is given to
` + "`tpl`" + ` is a template too, and fails when that call runs. So does a variable that parses and is not declared:
one that ` + "`=`" + ` assigns to, or one from another arm of the same ` + "`if`" + `.

Two things in the text outside the actions are reported as well: in a manifest, a control character or a byte
that is not UTF-8, which YAML refuses; and ` + "`.Release.Time`" + `, which Helm 3's lint fails even in a comment.`,
	Wrong: `-- templates/NOTES.txt --
{{ if .Release.Namespace == "default" }}
Consider a namespace of its own.
{{ end }}
`,
	Right: `-- templates/NOTES.txt --
{{ if eq .Release.Namespace "default" }}
Consider a namespace of its own.
{{ end }}
`,
	Check: checkSyntax,
})

func checkSyntax(p *lint.Pass) {
	for _, t := range p.Chart.LintedTemplates() {
		for _, problem := range t.Tree().Problems {
			if problem.DashedKey {
				continue
			}
			f := lint.Finding{Span: t.Span(problem.Range), Message: problem.Message, Help: problem.Help}
			if problem.Refused {
				// A stray folder may hold hundreds of binary files.
				p.ReportRepeat(f, lint.Repeat{Name: problem.Message})
				continue
			}
			if t.Tree().Root == nil {
				// Helm names the line at which it gives up, which may be the file's last.
				f.Claim = parseClaim(p, t, t.File.Span(problem.Start, len(t.File.Text)), "")
			}
			p.Report(f)
		}
		checkCharacters(p, t)
		checkReleaseTime(p, t)
	}
	for _, use := range p.Flow.Unbound {
		name := use.Node.(*parse.VariableNode).Ident[0]
		p.ReportFault(lint.Fault{At: use, Predicts: lint.RenderFails("undefined variable"), Finding: lint.Finding{
			Message: name + " is not declared here, so the render fails",
			Help:    "declare it first with " + name + " := …, in this block or one around it",
		}})
	}
	for _, file := range p.Flow.Unparsed {
		for _, problem := range file.Text.Tree().Problems {
			f := lint.Finding{Span: file.Text.Span(problem.Range), Message: problem.Message, Help: problem.Help}
			if call := file.Span(); call.File != nil {
				f.Related = []lint.Related{lint.Relate(call, "tpl parses the file here")}
			}
			p.ReportFault(lint.Fault{Finding: f, At: file.Place, Predicts: lint.RenderFails("error calling tpl")})
		}
	}
}

// parseClaim predicts that Helm fails to parse a template, once its chart is switched on.
func parseClaim(p *lint.Pass, t *chart.Template, place source.Span, expect string) *lint.Claim {
	if !p.Claims {
		return nil
	}
	values := map[string]any{}
	for c := t.Chart; c.Parent != nil; c = c.Parent {
		if len(values) > 0 {
			values = map[string]any{c.Name: values}
		}
		if c.Dependency != nil && c.Dependency.Condition != "" {
			condition, _, _ := strings.Cut(strings.TrimSpace(c.Dependency.Condition), ",")
			switchOn(values, strings.Split(condition, "."))
		}
	}
	return &lint.Claim{Stage: lint.StageRender, Witnesses: []reach.Witness{{Values: values}}, Template: t.Name, Place: place, Expect: expect}
}

func switchOn(values map[string]any, path []string) {
	if len(path) == 1 {
		values[path[0]] = true
		return
	}
	section, ok := values[path[0]].(map[string]any)
	if !ok {
		section = map[string]any{}
		values[path[0]] = section
	}
	switchOn(section, path[1:])
}
