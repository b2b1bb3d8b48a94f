package kube

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "empty-selector",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "A workload whose selector is empty",
	Doc: `A Deployment, StatefulSet, DaemonSet or ReplicaSet must say which pods are its own. The API server refuses a selector
that is null or ` + "`{}`, and `helm lint`" + ` fails it.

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
	Check: checkEmptySelector,
})

func checkEmptySelector(p *lint.Pass) {
	conds := p.Flow.Conds
	for _, r := range p.Kube.Resources {
		// Where the layout is at fault, the selector's lines may have landed elsewhere.
		if r.APIVersion != "apps/v1" || !slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"}, r.Kind) ||
			len(r.Manifest.Faults) > 0 {
			continue
		}
		for _, selector := range r.Node.Find("spec", "selector") {
			filled := cond.False
			for n := range selector.Children() {
				if n.Style != layout.EmptyMap {
					filled = conds.Or(filled, n.When)
				}
			}
			empty := conds.And(conds.And(selector.When, filled.Not()), conds.And(r.When, r.Manifest.Unknown.Not()))
			f := p.InOutput(r.Manifest, empty)
			p.Place(&f, selector.At)
			f.Message, f.Help = "the selector of "+r.Describe()+" is empty, which the API server refuses", "give it matchLabels with labels of the pod"
			p.Lacking(&f, r, "matchLabels", "matchExpressions")
			p.ReportFault(f)
		}
	}
}
