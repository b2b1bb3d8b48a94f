package kube

import (
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "ignored-annotation",
	Group:    lint.Kubernetes,
	Severity: lint.Warning,
	Summary:  "A resource policy on an item of a List, where Helm does not look",
	Doc: "On uninstall Helm reads `helm.sh/resource-policy` from the top of each document. An item of a `List` is deleted\n" +
		"whatever its own annotation says, and `helm lint` fails the chart.",
	Wrong: `-- templates/data.yaml --
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: data
      annotations:
        helm.sh/resource-policy: keep
`,
	Right: `-- templates/data.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: data
  annotations:
    helm.sh/resource-policy: keep
`,
	Check: checkIgnoredAnnotation,
})

func checkIgnoredAnnotation(p *lint.Pass) {
	for _, r := range p.Kube.Resources {
		if r.Node.Kind != layout.Item {
			continue
		}
		for _, key := range r.Node.Find("metadata", "annotations", refs.ResourcePolicyAnnotation) {
			f := p.InOutput(r.Manifest, p.Kube.When(kube.Placement{Resource: r, Node: key}))
			p.PlaceOwn(&f, key.At)
			f.Message = "Helm ignores helm.sh/resource-policy on an item of a List, so an uninstall deletes it"
			f.Help = "print the object as a document of its own, after ---"
			p.ReportFault(f)
		}
	}
}
