package upgrade

import "github.com/chartlint/chartlint/rules/lint"

// ImmutableChange is the rule for an update that the API server refuses.
var ImmutableChange = register(&lint.Rule{
	Name:     "immutable-change",
	Severity: lint.Error,
	Summary:  "A change that the API server refuses to make to an installed object",
	Doc: `A fresh install works, and ` + "`helm upgrade`" + ` fails halfway for everyone whose values reach the change. The usual
fields are a workload's selector, a StatefulSet's claim templates, ` + "`serviceName`" + ` and ` + "`podManagementPolicy`" + `, a Service's
` + "`clusterIP`" + `, a Secret's ` + "`type`" + `, a binding's ` + "`roleRef`" + `, a claim's spec and a Job's pod.

Kubernetes' own update validation decides, after its defaults and Helm's merge: a claim may grow but not shrink, and
writing out a default is no change. The finding is at the line that made the change, which may be a default or a helper's.

The rule stays quiet on hooks, which Helm creates anew, on a Job with ` + "`ttlSecondsAfterFinished`" + `, and where the change needs
a key that the old version did not have.`,
	Wrong: `-- old/templates/service.yaml --
apiVersion: v1
kind: Service
metadata: {name: db}
spec:
  ports: [{port: 5432}]
-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata: {name: db}
spec:
  clusterIP: None
  ports: [{port: 5432}]
`,
	Right: `-- old/templates/service.yaml --
apiVersion: v1
kind: Service
metadata: {name: db}
spec:
  ports: [{port: 5432}]
-- values.yaml --
headless: false
-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata: {name: db}
spec:
  {{- if .Values.headless }}
  clusterIP: None
  {{- end }}
  ports: [{port: 5432}]
`,
})
