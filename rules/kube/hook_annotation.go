package kube

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "hook-annotation",
	Group:    lint.Kubernetes,
	Severity: lint.Warning,
	Summary:  "A hook event or a policy that Helm does not know",
	Doc: "Helm skips an object whose `helm.sh/hook` has one unknown event, for its other events too. It ignores an unknown\n" +
		"`helm.sh/hook-delete-policy`, and the only `helm.sh/resource-policy` is `keep`. It also ignores a misspelt key, and takes a weight\n" +
		"that is no whole number for 0. None of these fails an install.\n\n" +
		"The rule is quiet on Helm 2's `crd-install`, which charts keep for that version, and on a value that the user gives.",
	Wrong: `-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: setup
  annotations:
    helm.sh/hook: pre-instal,pre-upgrade
`,
	Right: `-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: setup
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
`,
	Check: checkHookAnnotation,
})

func checkHookAnnotation(p *lint.Pass) {
	graph := p.Kube.Graph()
	for _, r := range p.Kube.Resources {
		// Helm reads no annotation of an item of a List.
		if r.Node.Kind == layout.Item {
			continue
		}
		checkHookKeys(p, r)
		for _, w := range graph.Annotation(r, refs.WeightAnnotation) {
			if w.IsExact() && w.Text != "" && !refs.IsWeight(w.Text) {
				f := faultAtAnnotation(p, r, w)
				f.Message, f.Help = fmt.Sprintf("the hook weight %q is no whole number, so Helm takes it for 0", w.Text), `write a whole number in quotes, such as "-5"`
				p.ReportFault(f)
			}
		}
		for _, annotation := range []string{refs.HookAnnotation, refs.DeletePolicyAnnotation, refs.ResourcePolicyAnnotation} {
			for _, w := range graph.Annotation(r, annotation) {
				unknown := refs.UnknownWords(annotation, w.Text)
				if annotation != refs.HookAnnotation {
					// A stray comma among policies does no harm.
					unknown = slices.DeleteFunc(unknown, func(word string) bool { return word == "" })
				}
				if w.IsExact() && w.Text != "" && len(unknown) > 0 && !slices.Contains(unknown, refs.LegacyEvent) {
					reportUnknownWord(p, r, annotation, w, unknown[0])
				}
			}
		}
	}
}

// checkHookKeys reports the annotations that are a slip away from one of Helm's.
func checkHookKeys(p *lint.Pass, r *kube.Resource) {
	for _, annotations := range r.Node.Find("metadata", "annotations") {
		for key := range annotations.Children() {
			if meant, ok := refs.MeantAnnotation(key.Key); ok {
				f := p.InOutput(r.Manifest, p.Flow.Conds.And(key.When, r.When))
				p.PlaceOwn(&f, key.At)
				f.Predicts = lint.Claim{Stage: lint.StageOutput, Expect: key.Key, Place: f.Span}
				f.Message, f.Help = fmt.Sprintf("Helm knows no annotation %s, and ignores it", key.Key), "did you mean "+meant+"?"
				f.Fix = lint.Respell(f.Span, key.Key, meant)
				p.ReportFault(f)
			}
		}
	}
}

func faultAtAnnotation(p *lint.Pass, r *kube.Resource, w kube.Wording) lint.Fault {
	f := p.InOutput(r.Manifest, p.Flow.Conds.And(w.When, r.When))
	at := w.At.At
	if w.At.Kind == layout.Scalar {
		at = w.At.Parent.At
	}
	p.PlaceOwn(&f, at)
	f.Predicts = lint.Claim{Stage: lint.StageOutput, Expect: w.Text, Place: f.Span}
	return f
}

func reportUnknownWord(p *lint.Pass, r *kube.Resource, annotation string, w kube.Wording, word string) {
	f := faultAtAnnotation(p, r, w)
	if w.Path != nil && p.Chart.Owns(w.Path.Place()) && strings.Contains(strings.ToLower(fmt.Sprint(w.Path.Default)), word) {
		printer := f.Span
		f.Span = w.Path.Place()
		f.Relate(printer, "it is printed here")
	}
	switch annotation {
	case refs.HookAnnotation:
		f.Message = fmt.Sprintf("Helm knows no hook event %q, so it never creates %s", word, r.Describe())
	case refs.DeletePolicyAnnotation:
		f.Message = fmt.Sprintf("Helm knows no delete policy %q, and ignores it", word)
	default:
		f.Message = fmt.Sprintf("Helm knows no resource policy %q: the only one is keep", word)
	}
	known := refs.KnownWords(annotation)
	switch meant, ok := spell.Nearest(word, known); {
	case ok:
		f.Help, f.Fix = "did you mean "+meant+"?", lint.Respell(f.Span.File.Line(f.Span.From().Line), word, meant)
	case word == "":
		f.Help = "remove the stray comma"
	case len(known) > 1:
		f.Help = "use some of " + strings.Join(known, ", ") + ", with commas between them"
	default:
		f.Help = "write keep, or leave the annotation out to have Helm delete the object"
	}
	p.ReportFault(f)
}
