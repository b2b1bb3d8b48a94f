package kube

import (
	"fmt"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "dangling-ref",
	Group:    lint.Kubernetes,
	Severity: lint.Warning,
	Summary:  "A mount, port name or selector that finds nothing",
	Doc: `The objects of a chart refer to each other by name and by label, and Helm checks none of it. The rule follows:

- a mount to the volumes and claim templates of its pod;
- a probe's port to the ports of its container;
- a port name of a Service, NetworkPolicy, PodMonitor, ServiceMonitor or Ingress to the pods or Services that it picks;
- the selector of those kinds, of a PodDisruptionBudget or of a workload to the labels of the chart's own objects.

It judges the chart's own names, with lists such as ` + "`extraVolumes`" + ` left empty, and is quiet on a name from the user's
values. A selector is reported only if it matches nothing on any branch, and is plainly meant for an object of the chart
and not for a dependency that is missing from ` + "`charts/`.",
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
	Check: checkDanglingRef,
})

// isLikely reports whether a reference dangles whenever it is printed, or after one more change among two at most.
func isLikely(conds *cond.Table, d kube.Dangling) bool {
	cost, reached := conds.Cost(d.When), conds.Cost(d.Reached)
	return cost == reached || cost == reached+cond.Change && reached <= cond.Change
}

// picksAbsent reports whether a selector names a dependency that is not in charts/, whose objects are unknown.
func picksAbsent(p *lint.Pass, d kube.Dangling) bool {
	return d.What == "label" && d.To != d.From && slices.ContainsFunc(p.Chart.All(), func(c *chart.Chart) bool {
		return slices.ContainsFunc(c.Absent, func(dep *helmchart.Dependency) bool {
			name := chart.NameOf(dep)
			return strings.Contains(d.Name.Text, name) || strings.HasPrefix(name, d.Name.Text+"-")
		})
	})
}

func checkDanglingRef(p *lint.Pass) {
	type cause struct {
		in   *layout.Node
		name *kube.Spelling
		what string
	}
	reported := map[cause]bool{}
	for _, d := range p.Kube.Dangling() {
		// One volume is missing once, however many containers mount it.
		why := cause{d.From.Node, d.Name.Spelling, d.What}
		if reported[why] && d.What == "volume" || !isLikely(p.Flow.Conds, d) || picksAbsent(p, d) {
			continue
		}
		f := p.InOutput(d.From.Manifest, d.When)
		switch d.What {
		case "volume":
			f.Message = fmt.Sprintf("there is no volume named %q, so the pod is never created", d.Name.Text)
			f.Help = "add the volume, or put the mount under the volume's condition"
		case "port":
			f.Message = fmt.Sprintf("the %s has no port named %q, which this %s refers to", d.Owner, d.Name.Text, referrer(d))
			f.Help = fmt.Sprintf("use the name of one of the %s's ports, under the same condition", d.Owner)
		default:
			f.Message = fmt.Sprintf("the selector of this %s matches no %s of the chart: the nearest lacks the label %s: %s", d.From.Kind, d.Owner, d.Key, d.Name.Text)
			f.Help = "print the selector and the labels with one helper"
		}
		if n := d.Name.At; n.Kind == layout.Splice {
			p.PlaceOwn(&f, n.At)
		} else {
			p.PlaceOwn(&f, n.Parent.At)
		}
		if d.To != d.From {
			f.Relate(d.To.VersionAt.Parent.At.Span(), "the "+d.To.Kind+" is here")
		}
		reported[why] = p.ReportFault(f)
	}
}

func referrer(d kube.Dangling) string {
	if d.Owner == "container" {
		return "probe"
	}
	return d.From.Kind
}
