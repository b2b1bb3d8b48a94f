package kube

import (
	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/specimen"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "object-name",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "An object with no name, or with one that its kind cannot have",
	Doc: `Most objects need a DNS subdomain as their name: lower-case letters, digits, dashes and dots, with a letter or a digit
at each end. A Service, a Namespace or a StatefulSet cannot have a dot, and before Kubernetes 1.36 a Service must start with a
letter. The RBAC kinds and a PodDisruptionBudget take anything but ` + "`/` and `%`" + `. Helm looks objects up by name, so
` + "`generateName`" + ` will do only for a hook. ` + "`helm lint`" + ` only warns of a wrong name, and the install then fails.

The rule judges the text that the templates spell out and the defaults in it, as ` + "`invalid-field`" + ` does. A name that is too
long only with the release's name in it is left to ` + "`name-length`.",
	Wrong: `-- templates/config.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-extraConfig
`,
	Right: `-- templates/config.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-extra-config
`,
	Validates: true,
	Check:     checkObjectName,
})

func checkObjectName(p *lint.Pass) {
	for i := range p.Refusals {
		if r := &p.Refusals[i]; r.Subject == specimen.Name {
			f := p.InRefusal(r)
			if f.Message = r.Of("the name of " + r.Resource.Describe()); r.Cause == apiserver.Missing {
				f.Message = r.Resource.Describe() + " has no metadata.name"
			}
			p.ReportFault(f)
		}
	}
}
