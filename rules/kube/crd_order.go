package kube

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "crd-order",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "A custom resource that is rendered beside its own definition",
	Doc: "Helm looks up the kind of every object before it creates any, and before it runs a hook. If the definition is in `templates/`,\n" +
		"of the chart or of a dependency, a first install fails with \"no matches for kind\". Only `crds/` is installed before that.\n\n" +
		"The rule is quiet on a resource that is a later hook, on one for upgrades only, and on one under a test of\n" +
		"`.Capabilities.APIVersions` or of `lookup`.",
	Wrong: "-- templates/definition.yaml --\n" + topicWithDefinition,
	Right: "-- crds/definition.yaml --\n" + topicWithDefinition,
	Check: checkCRDOrder,
})

const topicWithDefinition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: topics.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Topic, plural: topics}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object}
-- templates/topic.yaml --
apiVersion: example.com/v1
kind: Topic
metadata:
  name: audit
`

func checkCRDOrder(p *lint.Pass) {
	for _, early := range p.Kube.Graph().EarlyResources() {
		f := p.InOutput(early.From.Manifest, early.When)
		p.PlaceOwn(&f, early.At.At)
		f.Message = fmt.Sprintf("the definition of %s is rendered in the same release, and Helm looks the kind up before it creates that, so a first install fails", early.From.Kind)
		f.Help = "move the definition to crds/, or make this object a post-install and post-upgrade hook"
		if early.Needed.Chart().Vendored {
			f.Help = "install the dependency's definitions first, or make this object a post-install and post-upgrade hook"
		}
		f.Repeats = lint.Repeat{Of: early.Needed.Name.At.Parent.At.Span(), Name: early.From.Kind}
		f.Relate(f.Repeats.Of, "the definition is here")
		f.Predicts = lint.Claim{Stage: lint.StageOutput, Unmet: refs.NotDefined, Path: early.At.Path()}
		p.ReportFault(f)
	}
}
