package values

import "github.com/chartlint/chartlint/rules/lint"

const requiresHost = `-- values.yaml --
ingress:
  enabled: false
  host: ""
-- templates/NOTES.txt --
{{ if .Values.ingress.enabled }}https://{{ required "an ingress needs a host" .Values.ingress.host }}{{ end }}
-- flags --
values -f prod.yaml
`

var _ = register(&lint.Rule{
	Name:     "refused-values",
	Group:    lint.Types,
	Severity: lint.Error,
	Command:  "values",
	Summary:  "Values that the chart refuses with `required` or `fail`",
	Doc: "Only `chartlint values` has this rule. A chart stops its own render with `required` or `fail`" + ` when a value is missing or
two values disagree. Helm shows the first such message, and ` + "`helm lint`" + ` passes it. The rule reports them all, in the chart's words.

A missing value stands at the nearest key around it in your file, and any other at the key that brings the refusal about.
The rule also reports what Helm itself refuses before it renders: a cluster outside the chart's ` + "`kubeVersion`" + `, and a
dependency's section that is not a map. What ` + "`values.schema.json` refuses is for `values-schema`." + `

Nothing is reported as missing from a release that takes values from a ConfigMap or a Secret which is not in the repository.`,
	Wrong: requiresHost + `-- prod.yaml --
ingress:
  enabled: true
`,
	Right: requiresHost + `-- prod.yaml --
ingress:
  enabled: true
  host: shop.example.com
`,
})
