package kube

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "name-length",
	Group:    lint.Kubernetes,
	Severity: lint.Warning,
	Summary:  "A name or label that a release name of 20 characters makes too long",
	Doc: `A label's value, and the name of a Service, a Job, a container or a volume, may have 63 characters. That of a CronJob or a
StatefulSet may have 52, since their controllers add to it. A suffix after ` + "`trunc 63`" + ` is the usual way past the limit.

The rule takes the other values as their defaults have them. It reports once for a chart, at the name that leaves the release the least room.`,
	Wrong: `-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name | trunc 63 }}-telemetry-collector-member-discovery-headless
spec:
  clusterIP: None
`,
	Right: `-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: {{ printf "%s-telemetry-collector" .Release.Name | trunc 37 | trimSuffix "-" }}-member-discovery-headless
spec:
  clusterIP: None
`,
	Check: checkNameLength,
})

func checkNameLength(p *lint.Pass) {
	reported := map[string]bool{}
	for _, o := range p.Kube.Graph().Overlong() {
		chart := o.Resource.Chart().Path
		if reported[chart] {
			continue
		}
		f := p.InOutput(o.Resource.Manifest, o.When)
		at := o.At.At
		if o.At.Kind == layout.Scalar {
			at = o.At.Parent.At
		}
		p.PlaceOwn(&f, at)
		effect := "the API server refuses it"
		f.Predicts = lint.Claim{Stage: lint.StageSchema, Refusal: apiserver.TooLong, Path: o.At.Path()}
		if o.Pods {
			effect = "its pods are never created"
		}
		if o.Pods || o.Labels || o.Resource.Kind == "Job" {
			// The server takes the object, or names another field.
			f.Predicts = lint.Claim{Stage: lint.StageOutput, Expect: o.Text}
		}
		f.Predicts.Release = refs.LongRelease
		f.Message = fmt.Sprintf("%s of %s may have %d characters: with a release name of more than %d it has more, and %s", o.What, o.Resource.Describe(), o.Limit, o.Fits, effect)
		f.Help = fmt.Sprintf(`shorten it, or cut the part before its suffix with trunc and trimSuffix "-" so that the whole has at most %d`, o.Limit)
		reported[chart] = p.ReportFault(f)
	}
}
