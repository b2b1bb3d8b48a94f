package chart

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "define-prefix",
	Group:    lint.Charts,
	Severity: lint.Info,
	Summary:  "A define whose name has no chart prefix",
	Doc: `Template names are shared by a chart and everything that it is installed with, so a name such as
` + "`labels`" + ` collides as soon as the chart becomes a dependency of another that uses it too.

A name is fine when it has a dot or starts with the chart's name. A chart gets one finding, with its
other bare names as related places.`,
	Wrong: `-- templates/_helpers.tpl --
{{- define "fullname" }}{{ .Release.Name }}-demo{{ end }}
`,
	Right: `-- templates/_helpers.tpl --
{{- define "demo.fullname" }}{{ .Release.Name }}-demo{{ end }}
`,
	Check: checkDefinePrefix,
})

func checkDefinePrefix(p *lint.Pass) {
	for _, c := range p.Chart.Linted() {
		var f lint.Finding
		for _, t := range c.Templates {
			for _, d := range t.Tree().Defines {
				switch {
				case strings.Contains(d.Name, ".") || strings.HasPrefix(d.Name, c.Meta.Name):
				case f.Message == "":
					f.Span = t.Span(d.Header)
					f.Message = fmt.Sprintf("the name %q has no chart prefix, so a define of another chart can replace it", d.Name)
					f.Help = fmt.Sprintf("name it %q", c.Meta.Name+"."+d.Name)
				default:
					f.Related = append(f.Related, lint.Relate(t.Span(d.Header), fmt.Sprintf("%q has none either", d.Name)))
				}
			}
		}
		if f.Message != "" {
			p.Report(f)
		}
	}
}
