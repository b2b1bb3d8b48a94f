package chart

import (
	"fmt"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "dependency-condition",
	Group:    lint.Charts,
	Severity: lint.Warning,
	Summary:  "A dependency's condition that misses its switch",
	Doc: "Helm passes over a `condition` that names no value, and installs the dependency whatever the switch says.\n" +
		"The rule reports one when a boolean with nearly that path exists, or one in the dependency's own section. The usual causes are a slip,\n" +
		"an alias that the condition does not use, and a space after a comma, which Helm takes as part of the path.\n\n" +
		"It is quiet when any path of the condition is declared or documented, by the chart or by the dependency.",
	Wrong: memoDependency + "memo.enable\n" + memoValues,
	Right: memoDependency + "memo.enabled\n" + memoValues,
	Check: checkDependencyCondition,
})

const (
	memoDependency = `-- Chart.yaml --
apiVersion: v2
name: demo
version: 0.1.0
dependencies:
  - name: memo
    version: 1.0.0
    condition: `
	memoValues = `-- values.yaml --
memo:
  enabled: false
`
)

func checkDependencyCondition(p *lint.Pass) {
	for _, c := range p.Chart.Linted() {
		var taken []string
		for _, dep := range c.Meta.Dependencies {
			taken = append(taken, conditionPaths(dep)...)
		}
		own := p.Values.Of(c)
		for i, dep := range c.Meta.Dependencies {
			paths := conditionPaths(dep)
			if slices.ContainsFunc(paths, own.Names) {
				continue
			}
			for _, path := range paths {
				// The switch of another dependency is no near miss, however alike their names are.
				near := slices.DeleteFunc(own.SwitchesNear(path, chart.NameOf(dep)), func(near string) bool { return slices.Contains(taken, near) })
				if len(near) > 0 {
					reportCondition(p, c, i, path, near[0])
					break
				}
			}
		}
	}
}

// conditionPaths splits a condition as Helm does.
func conditionPaths(dep *helmchart.Dependency) []string {
	if dep == nil {
		return nil
	}
	return strings.FieldsFunc(strings.TrimSpace(dep.Condition), func(r rune) bool { return r == ',' })
}

func reportCondition(p *lint.Pass, c *chart.Chart, i int, path, meant string) {
	f := lint.Finding{
		Span:    c.DependencyField(i, "condition"),
		Message: fmt.Sprintf("%q names no value, so Helm installs %s whatever %s says", path, chart.NameOf(c.Meta.Dependencies[i]), meant),
		Help:    "did you mean " + meant + "?",
	}
	if strings.TrimSpace(path) == meant {
		f.Help = "remove the space beside the comma"
	}
	f.Fix = lint.Respell(f.Span, path, meant)
	p.Report(f)
}
