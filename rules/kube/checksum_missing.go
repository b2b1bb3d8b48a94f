package kube

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "checksum-missing",
	Group:    lint.Kubernetes,
	Severity: lint.Info,
	Summary:  "A pod that does not restart when its configuration changes",
	Doc: `An upgrade that changes only a ConfigMap or a Secret leaves the pod template as it was, so the running pods keep
the old settings. A checksum of the object among the pod's annotations makes them roll.

The rule looks at Deployments, StatefulSets and DaemonSets that use a ConfigMap or Secret of the same release, once each.
It is quiet when the pod has any checksum or random annotation, or the workload has one for a reloader.`,
	Wrong: `-- templates/configmap.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  MODE: fast
-- templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: nginx:1.27
          envFrom:
            - configMapRef: {name: web}
`,
	Right: `-- templates/configmap.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  MODE: fast
-- templates/deployment.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations:
        checksum/config: {{ include (print $.Template.BasePath "/configmap.yaml") . | sha256sum }}
    spec:
      containers:
        - name: web
          image: nginx:1.27
          envFrom:
            - configMapRef: {name: web}
`,
	Check: checkChecksumMissing,
})

func checkChecksumMissing(p *lint.Pass) {
	reader := p.Kube.Reader()
	var configs []namedResource
	pods := slices.DeleteFunc(p.Kube.Pods(), func(pod kube.Pod) bool {
		return !pod.Resource.IsWorkload() || pod.Resource.IsHook() || rolls(p, pod.Node) || rolls(p, pod.Resource.Node)
	})
	for _, r := range p.Kube.Resources {
		if len(pods) > 0 && (r.Is("ConfigMap") || r.Is("Secret")) && hasData(r) {
			for _, name := range reader.Names(r.Node, "metadata", "name").List {
				configs = append(configs, namedResource{r, name})
			}
		}
	}
	for _, pod := range pods {
		uses := map[string]kube.Names{"ConfigMap": reader.Uses(pod, "ConfigMap"), "Secret": reader.Uses(pod, "Secret")}
		for _, config := range configs {
			when := p.Flow.Conds.And(reader.Has(uses[config.Kind], config.name.Spelling), config.name.When)
			if when == cond.False {
				continue
			}
			when = p.Flow.Conds.And(when, p.Flow.Conds.And(p.Kube.Installed(config.Resource), pod.Resource.When))
			f := p.InOutput(pod.Resource.Manifest, p.Flow.Conds.And(when, pod.Resource.Manifest.Unknown.Not()))
			_, file, _ := strings.Cut(config.Manifest.Frame.Template.Name, "/templates")
			f.Message = fmt.Sprintf("the pod uses a %s of this chart and has no checksum of it, so a change does not restart the pod", config.Kind)
			f.Help = fmt.Sprintf("annotate the pod with checksum/config: {{ include (print $.Template.BasePath %q) . | sha256sum }}", file)
			p.PlaceOwn(&f, pod.Node.At)
			f.Relate(config.name.At.Parent.At.Span(), "the "+config.Kind+" is named here")
			p.ReportFault(f)
		}
	}
}

// hasData tells configuration from an empty object that a controller fills.
func hasData(r *kube.Resource) bool {
	return slices.ContainsFunc([]string{"data", "stringData", "binaryData"}, func(field string) bool { return r.Node.Find(field) != nil })
}

// rolls reports whether the metadata of an object or a pod has, on any path, an entry that is there to restart pods.
func rolls(p *lint.Pass, n *layout.Node) (found bool) {
	isSign := func(key string) bool { return naming.Says(key, naming.RestartTrigger) }
	look := func(v *sym.Value, _ *layout.Trail, _ cond.Cond) { found = found || v.MarksChange() }
	for _, annotations := range n.Find("metadata", "annotations") {
		for entry := range annotations.Children() {
			found = found || isSign(entry.Key)
			if entry.Kind == layout.Splice {
				look(entry.Value, nil, cond.True)
				found = found || slices.ContainsFunc(p.Flow.Members(entry.Value), func(m sym.Member) bool { return isSign(m.Key) })
			}
			entry.Text.Holes(p.Flow.Conds, sym.Variable, cond.True, look)
			for value := range entry.Children() {
				// The checksum of a constant text has been worked out already.
				text, _ := value.Text.Literal()
				if hole := value.Text.Hole(); hole != nil {
					text, _ = hole.Bare().Str()
				}
				found = found || len(text) == 2*sha256.Size
				value.Text.Holes(p.Flow.Conds, sym.Variable, cond.True, look)
			}
		}
	}
	return found
}
