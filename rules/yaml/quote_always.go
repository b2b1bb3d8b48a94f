package yaml

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "quote-always",
	Group:    lint.Kubernetes,
	Severity: lint.Warning,
	Off:      true,
	Summary:  "Any unquoted value of the user's in a string field",
	Doc: `Whoever sets an unquoted value can put a line break in it, and so add any YAML to the object. Enable this where
values come from people who should not control the whole manifest. It covers the string fields, and the values within longer
text, that ` + "`env-quote` and `unquoted-string`" + ` leave alone.`,
	Wrong: `-- values.yaml --
account: web
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Values.account }}
`,
	Right: `-- values.yaml --
account: web
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Values.account | quote }}
`,
	Check: checkQuoteAlways,
})

func checkQuoteAlways(p *lint.Pass) {
	for _, at := range p.Kube.Values {
		if at.Node.Kind != layout.Scalar || at.Node.Style != layout.Plain || at.Type.Shape != kubetypes.String {
			continue
		}
		at.Node.Text.Leaves(p.Flow.Conds, sym.Variable, p.Kube.When(at), func(v *sym.Value, trail *layout.Trail, when cond.Cond) {
			v = v.Original()
			if !v.IsPath() || !v.Kinds.May(values.String) {
				return
			}
			f := quotingFault(p, &kube.Misfit{Placement: at, When: when, Part: layout.Part{Value: v, At: layout.Origin{Trail: trail}}, Source: v.Node})
			f.Message, f.Predicts = v.String()+" is not quoted, so whoever sets it can add YAML to the object", lint.Claim{}
			p.ReportFault(f)
		})
	}
}
