package rules

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&Rule{
	Name:     "tpl-values",
	Group:    Core,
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

func checkTplValues(p *Pass) {
	type group struct {
		calls []*flow.Call
		paths []*values.Node
	}
	var order []*group
	groups := map[spot]*group{}
	for _, call := range p.Flow.Calls["tpl"] {
		if len(call.Args) != 2 {
			continue
		}
		g := groups[spotOf(call.Place)]
		if g == nil {
			g = &group{}
			groups[spotOf(call.Place)], order = g, append(order, g)
		}
		if len(g.paths) > maxNamedValues {
			continue
		}
		if paths := appendCodeSources(g.paths, call.Args[0]); len(paths) > len(g.paths) {
			g.calls, g.paths = append(g.calls, call), paths
		}
	}
	for _, g := range order {
		f := lint.Finding{Message: "tpl runs " + namePaths(g.paths) + " as template code, so whoever sets the values can run any"}
		for _, call := range g.calls {
			if p.remark(call.Place, f) {
				break
			}
		}
	}
}

// appendCodeSources adds the paths whose text is part of a string.
func appendCodeSources(paths []*values.Node, text *flow.Value) []*values.Node {
	text.Search(flow.Variable, func(part *flow.Value) bool {
		if !part.Kinds.May(values.String | values.Collection) {
			return false
		}
		if part.Form == flow.Ref && !slices.Contains(paths, part.Node) {
			paths = append(paths, part.Node)
		}
		// A value that only picks a file, or that is hashed or encoded, brings no code.
		return part.Form != flow.Unknown || !strings.HasPrefix(part.Name, ".Files") && !strings.HasSuffix(part.Name, "sum") && part.Name != "b64enc"
	})
	return paths
}

func namePaths(paths []*values.Node) string {
	var names []string
	for _, n := range paths[:min(len(paths), maxNamedValues)] {
		names = append(names, flow.PathName(n))
	}
	if len(paths) > maxNamedValues {
		return strings.Join(names, ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
