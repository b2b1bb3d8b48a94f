package kube

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "label-drift",
	Group:    lint.Charts,
	Severity: lint.Warning,
	Off:      true,
	Summary:  "A chart whose workloads lack a label that the others set",
	Doc: `Dashboards, cost reports and policies find workloads by label, and miss the one chart that leaves it out.

The rule compares the charts of one run. It reports a label that no Deployment, StatefulSet or DaemonSet of a chart has,
on itself or on its pods, when at least two other charts, and four in five of them, set it.`,
	Wrong: `-- api/Chart.yaml --
apiVersion: v2
name: api
version: 0.1.0
-- api/templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  labels: {app: api, team: shop}
spec:
  template: {}
-- cart/Chart.yaml --
apiVersion: v2
name: cart
version: 0.1.0
-- cart/templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  labels: {app: cart, team: shop}
spec:
  template: {}
-- web/Chart.yaml --
apiVersion: v2
name: web
version: 0.1.0
-- web/templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web}
spec:
  template: {}
`,
	Right: `-- api/Chart.yaml --
apiVersion: v2
name: api
version: 0.1.0
-- api/templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
  labels: {app: api, team: shop}
spec:
  template: {}
-- cart/Chart.yaml --
apiVersion: v2
name: cart
version: 0.1.0
-- cart/templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cart
  labels: {app: cart, team: shop}
spec:
  template: {}
-- web/Chart.yaml --
apiVersion: v2
name: web
version: 0.1.0
-- web/templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web, team: shop}
spec:
  template: {}
`,
	Across: &lint.Across{Digest: digestLabels, Compare: compareLabels},
})

// labelDigest is the label keys of a chart's workloads. It has no place if the chart has none, or their labels cannot be read.
type labelDigest struct {
	keys map[string]bool
	at   source.Span
}

func digestLabels(p *lint.Pass) lint.Digest {
	digest, reader := labelDigest{keys: map[string]bool{}}, p.Kube.Reader()
	for _, pod := range p.Kube.Pods() {
		r := pod.Resource
		if !r.IsWorkload() || r.IsHook() {
			continue
		}
		for _, labels := range []*kube.Labels{reader.LabelsOf(r.Node), reader.LabelsOf(pod.Node)} {
			if p.Flow.Conds.Implies(r.When, labels.Open) {
				return labelDigest{}
			}
			for _, key := range labels.Keys {
				digest.keys[key] = true
			}
		}
		for _, n := range append(r.Node.Find("metadata"), r.Node.Find("metadata", "labels")...) {
			if p.Chart.Owns(n.At.Span()) {
				digest.at = n.At.Span()
			}
		}
	}
	return digest
}

func compareLabels(digests []lint.Digest, report func(int, lint.Finding)) {
	counts, others := map[string]int{}, -1
	for _, each := range digests {
		if digest := each.(labelDigest); digest.at.File != nil {
			others++
			for key := range digest.keys {
				counts[key]++
			}
		}
	}
	usual := slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(key string) bool { return counts[key] < 2 || 5*counts[key] < 4*others })
	for i, each := range digests {
		digest := each.(labelDigest)
		if missing := slices.DeleteFunc(slices.Clone(usual), func(key string) bool { return digest.keys[key] }); len(missing) > 0 && digest.at.File != nil {
			report(i, lint.Finding{
				Span:    digest.at,
				Message: fmt.Sprintf("no workload of this chart has the label %s, which nearly all the other charts set", strings.Join(missing, " or ")),
				Help:    "add it to the chart's common labels",
			})
		}
	}
}
