package yaml

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "yaml-syntax",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "A values file, or output on some branch, that is not YAML",
	Doc: `Reports a values file that Helm cannot read, and output that does not parse for a reason that no other rule
names: a quote or bracket left open, a missing comma between brackets, a list item among keys, a tab, a broken anchor,
alias or tag, a ` + "`<<`" + ` with no mapping to merge, a key that is null, or the ` + "`[]`" + ` of an empty list beside other items.

Helm trims each document, so its first line counts as not indented. Text on the line of a ` + "`---`" + ` is a warning: Helm
installs it, and its lint fails.

` + "`NOTES.txt`" + ` and the text of block scalars are not YAML, and are not checked. In a YAML file of a ConfigMap or a Secret,
only an item among keys and an empty value among entries are reported, as warnings.`,
	Wrong: `-- values.yaml --
secrets: []
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
secrets:
  {{- toYaml .Values.secrets | nindent 2 }}
  - name: token
`,
	Right: `-- values.yaml --
secrets: []
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
secrets:
  {{- with .Values.secrets }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  - name: token
`,
	Check: checkYAMLSyntax,
})

func checkYAMLSyntax(p *lint.Pass) {
	for _, problem := range p.Values.Problems {
		if !problem.OnlyHelm3 || p.Helm != 4 {
			p.Report(lint.Finding{Span: problem.Span, Message: problem.Message})
		}
	}
	p.EachShapeFault(layout.BadSyntax, func(_ *layout.Manifest, shape *layout.Fault, f lint.Fault) {
		p.Place(&f, shape.At)
		switch shape.Cause {
		case layout.Malformed:
			f.Message = shape.Detail
		case layout.EmptyAmongEntries:
			f.Related = nil
			if action := shape.Emptier(); action != nil {
				p.Place(&f, layout.Origin{Trail: action})
				f.Message, f.Help = "when it is empty this prints [], {} or null, which cannot stand beside other entries", "print it under with or if"
				f.Doubt, f.Follows = cmp.Or(f.Doubt, p.Reach.DoubtOfEmpty(shape.Value, shape.When)), cmp.Or(f.Follows, action.Guard())
				if isFilledScalar(p, shape.Value) {
					f.Message, f.Help = fmt.Sprintf("toYaml prints %s as a scalar, which cannot stand beside other entries", shape.Value), "give it a key, or make the value a map or a list"
				}
			} else if shape.At.IsApartFrom(shape.Other) {
				p.Place(&f, shape.At)
				f.Message = "on this path these entries land below an empty list or mapping, which can take none"
				f.Help = "print them under the same condition as the key that they are written for"
			} else {
				p.Place(&f, shape.Other)
				f.Message = "entries follow this empty list or mapping"
				f.Help = "remove the brackets if the entries are its own, and otherwise indent the entries less"
			}
		default:
			if f.Message = "this line " + misfitOf(shape); p.Chart.Owns(shape.Other.Span()) {
				p.PlaceOwn(&f, shape.At)
			}
			adviseOnRequired(&f, shape.At)
		}
		f.Relate(shape.At.Span(), "this line does not fit")
		f.Relate(shape.Other.Span(), "it clashes with this line")
		p.ReportFault(f)
	})
	for m := range kube.Having(p.Kube.Misfits, kube.NotAnObject) {
		reportNonObject(p, m)
	}
}

// isFilledScalar reports whether a value, which may be nil, is a scalar that is not empty by default.
func isFilledScalar(p *lint.Pass, v *sym.Value) bool {
	if v == nil {
		return false
	}
	value, _ := p.Flow.Default(v)
	return values.Truth(value) && values.KindOf(value).May(values.Scalar)
}

func reportNonObject(p *lint.Pass, m *kube.Misfit) {
	f := p.InResource(m.Placement, m.When)
	p.Place(&f, m.Node.At)
	f.Message, f.Predicts.Stage = "this makes the document "+m.Got.String()+", and Helm takes only mappings", lint.StageYAML
	adviseOnRequired(&f, m.Node.At)
	p.ReportFault(f)
}

// adviseOnRequired advises on stray text that comes of a required which is written as a mere check.
func adviseOnRequired(f *lint.Fault, at layout.Origin) {
	if at.Literal != nil || at.Trail == nil {
		return
	}
	if code, ok := at.Trail.Pipeline(); ok && strings.HasPrefix(code.Text(), "required ") {
		f.Help = "required prints the value that it lets through: write $_ := required …, or test with if and call fail"
	}
}
