package upgrade

import "github.com/chartlint/chartlint/rules/lint"

// NewRequirement is the rule for values that only the new version refuses.
var NewRequirement = register(&lint.Rule{
	Name:     "new-requirement",
	Severity: lint.Warning,
	Summary:  "Values that installed before and are now refused",
	Doc: `The upgrade stops until the user changes their values. The cause is a new ` + "`required`" + ` or ` + "`fail`" + `, a stricter
` + "`values.schema.json`" + `, a key that has another form, such as a list for a map, or a ` + "`kubeVersion`" + ` that leaves out
the cluster of ` + "`--kube-version`" + `. With ` + "`-f`" + ` or ` + "`--set`" + ` it is anything that fails only the new version:
a template, the schema or the API server's validation.

The rule stays quiet on a requirement behind a switch that the old version did not have, on one that only odd values
meet, such as a mode that no template names, and on one that rests on ` + "`lookup`" + `.`,
	Wrong: `-- old/values.yaml --
host: ""
-- old/templates/NOTES.txt --
Open {{ .Values.host | default "localhost" }}.
-- values.yaml --
host: ""
-- templates/NOTES.txt --
Open {{ required "set host" .Values.host }}.
`,
	Right: `-- old/values.yaml --
host: ""
-- old/templates/NOTES.txt --
Open {{ .Values.host | default "localhost" }}.
-- values.yaml --
host: ""
public: false
-- templates/NOTES.txt --
Open {{ if .Values.public }}{{ required "set host" .Values.host }}{{ else }}localhost{{ end }}.
`,
})
