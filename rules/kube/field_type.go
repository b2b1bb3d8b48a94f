package kube

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "field-type",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "A field with the wrong type or shape",
	Doc: `The API server refuses a string where it expects a number, a mapping where it expects a list, and so on. The rule
knows what each printed value is read as, and also checks the defaults of a value that is spliced whole.

Null suits every field. A quantity and an int-or-string take both numbers and strings. An empty default behind a guard
is only a placeholder.`,
	Wrong: `-- values.yaml --
port: 80
-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: {{ .Values.port | quote }}
`,
	Right: `-- values.yaml --
port: 80
-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: {{ .Values.port }}
`,
	Check: checkFieldType,
})

func checkFieldType(p *lint.Pass) {
	for m := range kube.Having(p.Kube.Misfits, kube.WrongType) {
		if m.Source != nil && m.Source.Default == false && len(m.Inside) == 0 && p.Flow.Conds.Implies(m.When, p.Flow.Truth(p.Flow.Ref(m.Source))) {
			continue // limit: false, behind a test of itself, holds the place of a number or a string
		}
		f := p.InMisfit(m)
		demand := fmt.Sprintf("%s of %s must be %s", layout.PathName(m.Path()), m.Resource.Describe(), m.Type.Shape)
		f.Message = fmt.Sprintf("%s, and this is %s", demand, m.Got)
		switch {
		case m.Node.Printed() != nil && m.Node.Printed().IsRoot():
			f.Message = demand + ", and the dot here is the whole root context"
			f.Help = "print the value by its path, or turn the if around it into a with"
		case len(m.Inside) > 0 && m.Node.Printed().IsDict():
			f.Message = fmt.Sprintf("%s, and this prints %s there", demand, m.Got)
		case len(m.Inside) > 0:
			f.Message = fmt.Sprintf("%s, and in %s it is %s", demand, m.Node.Printed(), m.Got)
		case m.Node.Style == layout.Quoted && m.Type.Shape != kubetypes.List && m.Type.Shape != kubetypes.Object && m.Type.Shape != kubetypes.Map:
			if f.Help = "leave out the quotes"; !p.Kube.FitsUnquoted(m) {
				f.Help = fmt.Sprintf("print %s there, with no quotes", m.Type.Shape)
			}
		case m.Type.Shape == kubetypes.String && m.Part.Value != nil && m.Part.Value.Has(sym.PerItem) && m.Part.Value.Name == sym.KeyName:
			f.Help = "this is the index of a list: if the value is meant to be a map, make its default {}"
		case m.Type.Shape == kubetypes.String && m.Got.Is(values.Number) && p.Reach.NeedsSet(m.When):
			f.Help = `a number from --set is an int64, which a test for "float64" misses: test for "string" instead`
			f.Repeats = lint.Repeat{Name: "int64", Of: source.Span{File: f.Span.File}}
		case m.Type.Shape == kubetypes.String && m.Got.May(values.Scalar):
			f.Help = "put it in quotes"
		}
		p.ReportFault(f)
	}
}
