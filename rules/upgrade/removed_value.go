package upgrade

import "github.com/chartlint/chartlint/rules/lint"

// RemovedValue is the rule for a key that stops having an effect.
var RemovedValue = register(&lint.Rule{
	Name:     "removed-value",
	Severity: lint.Warning,
	Summary:  "A key that the old version read and the new one ignores",
	Doc: `Helm takes any key without a word, so whoever set this one silently gets the default after the upgrade. The finding
names the outermost such key, and the new key that seems to take its place. A warning in the notes does not count as reading it.

It is an info if the new version refuses the key with ` + "`fail`" + `, since its users then find out, and if the old version only
misspelt another key. The rule stays quiet on a key that never had a say in a manifest.`,
	Wrong: `-- old/values.yaml --
logLevel: info
-- old/templates/config.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: app}
data:
  level: {{ .Values.logLevel }}
-- values.yaml --
log: {level: info}
-- templates/config.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: app}
data:
  level: {{ .Values.log.level }}
`,
	Right: `-- old/values.yaml --
logLevel: info
-- old/templates/config.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: app}
data:
  level: {{ .Values.logLevel }}
-- values.yaml --
log: {level: info}
-- templates/config.yaml --
apiVersion: v1
kind: ConfigMap
metadata: {name: app}
data:
  level: {{ .Values.logLevel | default .Values.log.level }}
`,
})
