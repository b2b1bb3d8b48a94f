package kube

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "latest-tag",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "An image whose tag is latest",
	Doc: `The tag ` + "`latest`" + ` names a different image from week to week. Two nodes may run different code, an upgrade rolls no
pod, and a rollback brings nothing back.

It is a warning where the template leaves no choice, and where your own values ask for it. In a default or a fallback that
a value can override, it is an info. The rule is quiet on an image with no tag or with a digest, and on hooks and tests.`,
	Wrong: `-- values.yaml --
tag: latest
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx:{{ .Values.tag }}
`,
	Right: `-- values.yaml --
tag: "1.27"
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: nginx:{{ .Values.tag }}
`,
	Check: checkLatestTag,
})

func checkLatestTag(p *lint.Pass) {
	for _, pod := range p.Kube.Pods() {
		for _, container := range pod.Containers() {
			for image := range container.Named("image") {
				for n := range image.Children() {
					if n.Kind == layout.Scalar && !pod.Resource.IsHook() {
						checkImage(p, kube.Placement{Resource: pod.Resource, Node: n})
					}
				}
			}
		}
	}
}

func checkImage(p *lint.Pass, at kube.Placement) {
	forms := at.Node.Text.Forms(p.Flow.Conds, p.Kube.When(at))
	canOverride := slices.ContainsFunc(forms, endsInValue)
	for _, form := range forms {
		parts := slices.DeleteFunc(slices.Clone(form.Parts), func(part layout.Part) bool { return !part.Shows() })
		if len(parts) == 0 {
			continue
		}
		last, before := parts[len(parts)-1], layout.Form{Parts: parts[:len(parts)-1]}.Sketch()
		isLatest := func(tag any) bool {
			text, _ := tag.(string)
			return strings.HasSuffix(before+strings.TrimSpace(text), ":latest")
		}
		f := p.InOutput(at.Resource.Manifest, form.When)
		f.Message, f.Help = "the image's tag is latest, so what runs changes without an upgrade", "name a version or a digest"
		f.Predicts = lint.Claim{Stage: lint.StageOutput, Expect: ":latest"}
		if canOverride {
			f.Severity = lint.Info
		}
		switch {
		case last.Value == nil && isLatest(last.Text):
			p.PlaceOwn(&f, last.At.Trimmed())
		case last.Value != nil && last.Value.IsPath():
			n := last.Value.Node
			// The values of a test run or of an example are not what users install.
			from := func(origin values.Origin) int {
				return slices.IndexFunc(n.Known, func(known values.Known) bool { return known.Origin == origin && isLatest(known.Value) })
			}
			i := from(values.FromUser)
			if i >= 0 {
				f.Severity = lint.Warning
			} else if i = from(values.FromDefaults); i < 0 {
				continue
			}
			f.At = p.Under(f.At, p.Flow.Holds(n, n.Known[i].Value))
			p.PlaceAtEntry(&f, at.Node, last.At)
			f.UseKnown(n, &n.Known[i])
		default:
			continue
		}
		p.ReportFault(f)
	}
}

// endsInValue reports whether a value of the user's gives the end of an image, where its tag is.
func endsInValue(form layout.Form) bool {
	for _, part := range slices.Backward(form.Parts) {
		if part.Shows() {
			return part.Value != nil && part.Value.Contains(0, (*sym.Value).IsPath)
		}
	}
	return false
}
