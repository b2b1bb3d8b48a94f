package kube

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "immutable-field",
	Group:    lint.Kubernetes,
	Severity: lint.Warning,
	Summary:  "A value that changes with an upgrade, in a field that cannot be updated",
	Doc: "The API server lets no update change a workload's selector, a StatefulSet's claim templates, a Job's pod template, the data of an\n" +
		"`immutable` ConfigMap or Secret, and a few other fields. With the chart's `version` or `appVersion` in one, the chart\n" +
		"installs and the upgrade to its next version fails. With the revision, the time or a random value, every upgrade does.\n\n" +
		"The rule is quiet on hooks, on a Job with `ttlSecondsAfterFinished`, on an object whose name changes as well, and where `lookup`\n" +
		"keeps the installed value. Taking the value out changes the field too, so those who have installed the chart must delete the object once.",
	Wrong: `-- templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
      version: {{ .Chart.Version }}
` + versionedPods,
	Right: `-- templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
` + versionedPods,
	Check: checkImmutableField,
})

const versionedPods = `  template:
    metadata:
      labels:
        app: web
        version: {{ .Chart.Version }}
    spec:
      containers:
        - name: web
          image: nginx:1.27
`

func checkImmutableField(p *lint.Pass) {
	reported := map[*layout.Node]bool{}
	for _, d := range p.Kube.Graph().Drifting() {
		if reported[d.Field] {
			continue
		}
		f := p.InOutput(d.Resource.Manifest, d.When)
		// A helper for labels is right for its other callers: the line to edit is the one that brings it into the field.
		at := d.At.At
		if action := d.Action.Beyond(d.Field.At.Trail); action != nil {
			at = layout.Origin{Trail: action}
		}
		p.PlaceOwn(&f, at)
		f.Relate(d.Action.Span(), "it is printed here")
		what, upgrade := "the time or a random value", "every upgrade"
		switch d.Cause {
		case sym.NewVersion:
			what, upgrade = "the chart's version or appVersion", "an upgrade that changes it"
		case sym.NewRevision:
			what = "the revision"
		}
		f.Message = fmt.Sprintf("%s of %s cannot be updated and holds %s, so %s fails", layout.PathName(d.Field.Path()), d.Resource.Describe(), what, upgrade)
		switch d.Resource.Kind {
		case "Job", "Pod":
			f.Help = "make it a hook, or put {{ .Release.Revision }} in its name"
		case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet":
			f.Help = "print only what stays the same there, such as the selector labels"
		default:
			f.Help = "print only what stays the same there, or put the same value in the object's name"
		}
		f.Predicts = lint.Claim{Stage: lint.StageSchema, OnUpgrade: true, Path: d.Field.Path()}
		reported[d.Field] = p.ReportFault(f)
	}
}
