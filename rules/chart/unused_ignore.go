package chart

import "github.com/chartlint/chartlint/rules/lint"

// UnusedIgnore judges suppression comments. It has no Check: its findings come
// from package suppress, once those of every other rule are known.
var UnusedIgnore = register(&lint.Rule{
	Name:     "unused-ignore",
	Group:    lint.Charts,
	Severity: lint.Warning,
	Summary:  "A `chartlint:ignore` comment that hides nothing",
	Doc: `A suppression comment that names no rule, or a rule that does not exist, does not do what
its author expects. One that has outlived its finding will hide the next real fault on that line.

The rule stays quiet about a rule that did not run, and about the comments of a file that does not parse.`,
	Wrong: `-- templates/configmap.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  {{- /* chartlint:ignore no-such-rule kept for old releases */}}
  name: {{ .Release.Name }}
`,
	Right: `-- templates/configmap.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
`,
})
