package template

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "tpl-values",
	Group:    lint.Core,
	Severity: lint.Info,
	Summary:  "A value that is run as a template",
	Doc: "Whoever can set a value that reaches `tpl` can run template code, `lookup`" + ` included, with the rights
of whoever runs Helm. That matters when values come from people who are trusted less than the chart.

Each call is reported once, with the values that reach it, and all the calls of a packaged library once
together. ` + "`tpl`" + ` on the chart's own files is left alone.`,
	Wrong: `-- values.yaml --
greeting: Hello
-- templates/NOTES.txt --
{{ tpl .Values.greeting . }}
`,
	Right: `-- values.yaml --
greeting: Hello
-- templates/NOTES.txt --
{{ .Values.greeting }}
`,
	Check: checkTplValues,
})

// maxNamedValues is the most values that one finding names.
const maxNamedValues = 3

func checkTplValues(p *lint.Pass) {
	type group struct {
		calls []*flow.Call
		paths []*values.Node
	}
	var order []*group
	groups := map[lint.Spot]*group{}
	for _, call := range p.Flow.Calls["tpl"] {
		if len(call.Args) != 2 {
			continue
		}
		g := groups[lint.SpotOf(call.Place)]
		if g == nil {
			g = &group{}
			groups[lint.SpotOf(call.Place)], order = g, append(order, g)
		}
		if len(g.paths) > maxNamedValues {
			continue
		}
		if paths := sym.AppendTextSources(g.paths, call.Args[0]); len(paths) > len(g.paths) {
			g.calls, g.paths = append(g.calls, call), paths
		}
	}
	for _, g := range order {
		f := lint.Finding{Message: "tpl runs " + namePaths(g.paths) + " as template code, so whoever sets the values can run any"}
		for _, call := range g.calls {
			if p.Remark(call.Place, f) {
				break
			}
		}
	}
}

func namePaths(paths []*values.Node) string {
	var names []string
	for _, n := range paths[:min(len(paths), maxNamedValues)] {
		names = append(names, sym.PathName(n))
	}
	if len(paths) > maxNamedValues {
		return strings.Join(names, ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
