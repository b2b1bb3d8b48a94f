package kube

import (
	"github.com/chartlint/chartlint/analyzers/specimen"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "empty-selector",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "A workload whose selector is empty",
	Doc: `A Deployment, StatefulSet, DaemonSet or ReplicaSet must say which pods are its own. The API server refuses a selector
that is null or selects by nothing, such as ` + "`{}`, and `helm lint`" + ` fails it.

A selector that is not there at all is left to ` + "`unknown-field`.",
	Wrong: `-- templates/web.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector: {}
`,
	Right: `-- templates/web.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
`,
	Validates: true,
	Check:     checkEmptySelector,
})

func checkEmptySelector(p *lint.Pass) {
	for i := range p.Refusals {
		if r := &p.Refusals[i]; r.Subject == specimen.EmptySelector {
			f := p.InRefusal(r)
			f.Message, f.Help = "the selector of "+r.Resource.Describe()+" is empty, which the API server refuses", "give it matchLabels with labels of the pod"
			p.ReportFault(f)
		}
	}
}
