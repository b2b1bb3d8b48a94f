package kube

import (
	"cmp"
	"fmt"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "dangling-ref",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "A name, key, port or selector that finds nothing",
	Doc: `The objects of a chart refer to each other by name and by label, and Helm checks none of it. The rule follows:

- a mount to the volumes and claim templates of its pod;
- a probe's port to the ports of its container;
- a pod's ConfigMaps, Secrets, their keys (a mount's subPath included), its claims and its ServiceAccount;
- the Service and port of an Ingress, a route, a webhook or an APIService, an autoscaler's target, and a binding's Role;
- a port name of a Service, NetworkPolicy, PodMonitor or ServiceMonitor to the pods or Services that it picks;
- the selector of those kinds, of a PodDisruptionBudget or of a workload to the labels of the chart's own objects.

A mount with no volume, and a workload that does not select its own pods, are errors: the API server refuses them. The rest are warnings.

An object counts as missing when the chart renders it, but not under the same values or not under that name. The rule is quiet on a name
that the user gives, on an optional reference, when a switch such as ` + "`create`" + `, or its comment, leaves the object to the user, when it waits for a value
that they must fill in, and when a custom resource or a Job of the chart may make it. A selector is reported only if it matches nothing
on any branch, and is plainly meant for an object of the chart.`,
	Wrong: `-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx:1.27
      volumeMounts:
        - name: cache
          mountPath: /cache
  volumes:
    - name: scratch
      emptyDir: {}
`,
	Right: `-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx:1.27
      volumeMounts:
        - name: cache
          mountPath: /cache
  volumes:
    - name: cache
      emptyDir: {}
`,
	Check:    checkDanglingRef,
	Silences: (*usage.Facts).UnknownObjects,
})

func checkDanglingRef(p *lint.Pass) {
	unparsed := reach.DoubtOfUnparsed(p.Chart)
	checkNamedObjects(p, unparsed)
	type cause struct {
		in   *layout.Node
		name *kube.Spelling
	}
	reported := map[cause]bool{}
	for _, d := range p.Kube.Dangling() {
		// One volume is missing once, however many containers mount it.
		why := cause{d.From.Node, d.Name.Spelling}
		if reported[why] && d.Cause == refs.NoVolume {
			continue
		}
		f := p.InOutput(d.From.Manifest, d.When)
		placeDangling(p, &f, d)
		if f.Doubt = p.Reach.DoubtOfReference(d.When, d.Reached, true); d.To != d.From {
			if f.Doubt = cmp.Or(f.Doubt, unparsed); d.Cause == refs.NoMatch && d.To.Is("Service") {
				f.Doubt = cmp.Or(f.Doubt, reach.DoubtOfDependency(d.From.Chart(), d.Name.Text))
			} else if d.Cause == refs.NoMatch {
				f.Doubt = cmp.Or(f.Doubt, reach.DoubtOfSelector(d.From.Chart(), d.Key, d.Name.Text))
			}
			f.Relate(d.To.VersionAt.Parent.At.Span(), "the "+d.To.Kind+" is here")
		}
		f.Severity = lint.Warning
		f.Predicts = lint.Claim{Stage: lint.StageOutput, Unmet: d.Cause, Path: d.Name.At.Path()}
		switch d.Cause {
		case refs.NoVolume:
			f.Severity, f.Predicts = lint.Error, lint.Claim{Stage: lint.StageSchema, Refusal: apiserver.NotFound, Path: d.Name.At.Path()}
			f.Doubt = cmp.Or(f.Doubt, p.Reach.DoubtOfReplacement(d.Declared, d.Open))
			f.Message = fmt.Sprintf("there is no volume named %q, so the pod is never created", d.Name.Text)
			if f.Help = "add the volume, or correct or remove the mount"; p.Flow.Conds.Possible(d.Declared) {
				f.Help = "give the pod that volume under these values too, or put the mount under the volume's condition"
			}
			p.Lacking(&f, d.To, "volumes")
			for m := range kube.Having(p.Kube.Misfits, kube.UnknownField) {
				// The item is no mount, but comes of a helper that is called in the wrong list.
				if key := d.Name.At.Parent; key != nil && m.Node.Parent == key.Parent {
					if call, _ := p.Kube.StrayCall(m); call != nil {
						f.Mistake = call.Span()
					}
				}
			}
		case refs.NoPort:
			f.Message = fmt.Sprintf("the %s has no port named %q, which this %s refers to", d.Owner, d.Name.Text, referrer(d))
			f.Help = fmt.Sprintf("use the name of one of the %s's ports, under the same condition", d.Owner)
			p.Lacking(&f, d.To, "ports")
		default:
			f.Predicts.Path = d.Selector.Path()
			f.Message = fmt.Sprintf("the selector of this %s matches no %s of the chart: the nearest lacks the label %s: %s", d.From.Kind, d.Owner, d.Key, d.Name.Text)
			f.Help = "print the selector and the labels with one helper"
			p.Lacking(&f, d.To, "labels", "metadata")
			if d.To == d.From {
				f.Severity = lint.Error
				f.Message = fmt.Sprintf("the pods of this %s lack the label %s: %s of its selector, which the API server refuses", d.From.Kind, d.Key, d.Name.Text)
			}
		}
		if p.ReportFault(f) && d.Cause == refs.NoVolume {
			reported[why] = true
		}
	}
}

// placeDangling puts a fault at its entry. A helper for labels is right for its other callers, so one of a selector stands at the call.
func placeDangling(p *lint.Pass, f *lint.Fault, d kube.Dangling) {
	entry := d.Name.At.At
	if d.Name.At.Kind != layout.Splice {
		entry = d.Name.At.Parent.At
	}
	if d.Selector != nil {
		if call := entry.Trail.Beyond(d.Selector.At.Trail); call != nil {
			p.PlaceOwn(f, layout.Origin{Trail: call})
			f.Relate(entry.Span(), "the label is printed here")
			return
		}
	}
	p.PlaceOwn(f, entry)
}

func referrer(d kube.Dangling) string {
	if d.Owner == "container" {
		return "probe"
	}
	return d.From.Kind
}
