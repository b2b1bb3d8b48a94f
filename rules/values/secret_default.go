package values

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "secret-default",
	Group:    lint.Types,
	Severity: lint.Info,
	Summary:  "A default that lands in a Secret",
	Doc: `Whoever installs the chart without setting the value gets the credential that is published with it. Base64 is not
encryption.

The rule reports an entry of a Secret whose whole value is a default that is not empty, from values.yaml or from a call of ` + "`default`" + `.`,
	Wrong: `-- values.yaml --
password: correct-horse
-- templates/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: web
data:
  password: {{ .Values.password | b64enc }}
`,
	Right: `-- values.yaml --
password: ""
-- templates/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: web
data:
  password: {{ required "password is required" .Values.password | b64enc }}
`,
	Check: checkSecretDefault,
})

func checkSecretDefault(p *lint.Pass) {
	for _, at := range append(p.Kube.SecretValues("data"), p.Kube.SecretValues("stringData")...) {
		for _, form := range at.Node.Text.Forms(p.Flow.Conds, p.Kube.When(at)) {
			if part, sole := form.Sole(); sole {
				reportDefaults(p, at, part, part.Value, form.When)
			}
		}
	}
}

func reportDefaults(p *lint.Pass, at kube.Placement, part layout.Part, v *sym.Value, when cond.Cond) {
	if v = v.Unquoted(); v.IsEncoded() {
		for _, c := range p.Flow.Cases(v.Operand()) {
			reportDefaults(p, at, part, c.Value, p.Flow.Conds.And(when, c.When))
		}
		return
	}
	text, name := v.Const, "a fallback"
	if v.IsPath() {
		text, name = v.Node.Default, "the default of "+v.String()
	}
	if text, _ := text.(string); strings.TrimSpace(text) == "" || v.Has(sym.Braces) || !v.IsPath() && !v.IsConst() {
		return
	}
	f := p.InOutput(at.Resource.Manifest, p.Flow.Conds.And(when, p.Flow.Unchanged(v)))
	f.Message = name + " lands in a Secret, where anyone who has the chart can read it"
	f.Help = "leave the default empty, and ask for the value with required"
	p.PlaceAtEntry(&f, at.Node, part.At)
	f.UseKnown(v.Node, nil)
	p.ReportFault(f)
}
