package yaml

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "duplicate-key",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "One key twice in a mapping",
	Doc: "`helm template`" + ` passes a repeated key and the last one wins, but strict readers, among them Flux, Kustomize and
the API server's field validation, refuse the object. The rule sees through helpers, loops and the defaults of
spliced maps, and also reports one map that is spliced twice.

It stays quiet where the conditions exclude each other, and on a clash with keys that only the user supplies.
The clashes with one line of a helper are one finding, and so are the keys that one mapping repeats under one condition.

A key that a values file has twice in one mapping is a warning: Helm keeps the later value and does not merge the two.`,
	Wrong: `-- templates/_helpers.tpl --
{{- define "demo.labels" -}}
app: demo
{{- end }}
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  labels:
    {{- include "demo.labels" . | nindent 4 }}
    app: web
`,
	Right: `-- templates/_helpers.tpl --
{{- define "demo.labels" -}}
app: demo
{{- end }}
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  labels:
    {{- include "demo.labels" . | nindent 4 }}
    role: web
`,
	Check: checkDuplicateKey,
})

func checkDuplicateKey(p *lint.Pass) {
	for _, repeat := range p.Values.Repeats {
		if p.Chart.Owns(repeat.Second) {
			p.Report(RepeatedValue(repeat))
		}
	}
	for _, m := range p.Layout.Manifests {
		for _, twin := range m.Twins(p.Flow) {
			first, second := twin.First, twin.Second
			f := p.InOutput(m, twin.When)
			p.Place(&f, twin.At())
			f.Relate(second.At.Span(), "the second is printed here")
			f.Relate(first.At.Span(), "the first is printed here")
			if call := first.At.Trail.Beyond(second.At.Trail); call != nil {
				f.Relate(call.Span(), "the first comes from here")
			}
			// One edit mends them: of the helper that has the key already, or of the mapping that repeats a run of keys.
			switch f.Repeats.Of = second.Parent.At.Span(); {
			case first.At.Literal != nil && first.At.Trail.Beyond(second.At.Trail) != nil:
				f.Repeats.Of = first.At.Span()
			case twin.When == first.When || twin.When == second.When:
				f.Repeats.Name = fmt.Sprint(twin.When)
			default:
				f.Repeats.Name = twin.Key // each of several modes prints it
			}
			f.Help = "print it once: remove one of the two, or put them under conditions that exclude each other"
			where := layout.PathName(second.Parent.Path())
			f.Predicts = lint.Claim{Stage: lint.StageSchema, Path: append(second.Parent.Path(), "*"), Expect: "duplicate field"}
			switch {
			case twin.Source != nil:
				f.Message = fmt.Sprintf("the entries of %s are printed twice in %s", twin.Source, where)
			case first.At == second.At:
				f.Message = fmt.Sprintf("%s is printed in %s once for each iteration of the loop", twin.Key, where)
				f.Help = "print it before the loop, or give each iteration a key of its own"
			default:
				f.Message = fmt.Sprintf("%s is already a key of %s", twin.Key, where)
			}
			p.ReportFault(f)
		}
	}
}

// RepeatedValue returns the finding of duplicate-key for a key that a values file has twice.
func RepeatedValue(repeat values.Repeat) lint.Finding {
	f := lint.Finding{
		Span: repeat.Second, Severity: lint.Warning,
		Message: fmt.Sprintf("%s is already a key of this mapping, and Helm drops all that line %d gives it", repeat.Key, repeat.First.From().Line),
		Help:    "write the key once, with all that it should hold",
		Related: []lint.Related{lint.Relate(repeat.First, "the first is here")},
	}
	if repeat.Same {
		f.Message = fmt.Sprintf("%s is already a key of this mapping, so an edit of line %d has no effect", repeat.Key, repeat.First.From().Line)
		f.Help = "remove one of the two"
	}
	return f
}
