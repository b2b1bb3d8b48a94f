package values

import "github.com/chartlint/chartlint/rules/lint"

const nestedSwitches = `-- values.yaml --
metrics:
  enabled: false
  serviceMonitor:
    enabled: false
-- templates/NOTES.txt --
{{ if and .Values.metrics.enabled .Values.metrics.serviceMonitor.enabled }}Prometheus will find it.{{ end }}
-- flags --
values -f prod.yaml
`

var _ = register(&lint.Rule{
	Name:     "inert-value",
	Group:    lint.Types,
	Severity: lint.Warning,
	Command:  "values",
	Summary:  "A switch that is turned on below another that is off",
	Doc: "Only `chartlint values` has this rule. It reports a key that you set to `true` in a section whose `enabled` or `create`" + ` is
false, or in a dependency that is switched off, once a render with the key set to ` + "`false`" + ` has come out the same.

It is an info where the same file turns the section off. The rule is quiet where another of your files does, and on a key that is true by default.`,
	Wrong: nestedSwitches + `-- prod.yaml --
metrics:
  serviceMonitor:
    enabled: true
`,
	Right: nestedSwitches + `-- prod.yaml --
metrics:
  enabled: true
  serviceMonitor:
    enabled: true
`,
})
