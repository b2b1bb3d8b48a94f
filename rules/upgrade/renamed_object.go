package upgrade

import "github.com/chartlint/chartlint/rules/lint"

// RenamedObject is the rule for an object with data that an upgrade replaces.
var RenamedObject = register(&lint.Rule{
	Name:     "renamed-object",
	Severity: lint.Warning,
	Summary:  "A claim or a StatefulSet that is renamed or no longer rendered",
	Doc: `The upgrade succeeds, and the application starts empty. Helm deletes a claim that the new version lacks, unless
its resource policy is ` + "`keep`" + `. A StatefulSet under a new name makes new claims and leaves the old ones behind.
A move to another namespace counts too.

Objects are matched by kind, namespace and name, so a template may move. The rule stays quiet where the new version
prints an object whose name cannot be worked out, and on the objects of a dependency that is not in ` + "`charts/`" + `.`,
	Wrong: `-- old/templates/claim.yaml --
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}
-- templates/claim.yaml --
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}-data
`,
	Right: `-- old/templates/claim.yaml --
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}
-- templates/data.yaml --
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Values.claimName | default .Release.Name }}
`,
})
