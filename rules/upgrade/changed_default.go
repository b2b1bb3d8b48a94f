package upgrade

import "github.com/chartlint/chartlint/rules/lint"

// ChangedDefault is the rule for a default that differs.
var ChangedDefault = register(&lint.Rule{
	Name:     "changed-default",
	Severity: lint.Info,
	Summary:  "A default that differs from the old version's",
	Doc: `Whoever did not set the key gets the new value with the upgrade. That is often the point, as with an image's tag:
these findings are a list for the release notes. With ` + "`-f`" + ` or ` + "`--set`" + ` they are the defaults that this release relies on.

The rule stays quiet on a key that either version does not read, and on a change between null, ` + "`false`" + ` and an empty value.`,
	Wrong: `-- old/values.yaml --
replicas: 1
-- old/templates/NOTES.txt --
{{ .Values.replicas }} pods
-- values.yaml --
replicas: 3
-- templates/NOTES.txt --
{{ .Values.replicas }} pods
`,
	Right: `-- old/values.yaml --
replicas: 1
-- old/templates/NOTES.txt --
{{ .Values.replicas }} pods
-- values.yaml --
replicas: 1
zone: a
-- templates/NOTES.txt --
{{ .Values.replicas }} pods in zone {{ .Values.zone }}
`,
})
