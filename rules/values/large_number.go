package values

import (
	"fmt"
	"math"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "large-number",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "A number that prints with an exponent",
	Doc: `Helm reads every number of a values file as a float, and Go prints a float of a million or more like ` + "`5.24288e+06`" + `,
also through ` + "`quote`" + ` and ` + "`toString`" + `. Few programs take that for an integer.

The rule is quiet after ` + "`int`" + `, ` + "`int64`" + `, ` + "`toYaml`" + ` or ` + "`toJson`" + `, and on a whole unquoted scalar outside a string field, which YAML
reads back as the number. The fix adds ` + "`int64`" + `. It is unsafe, as it makes 0 of a text such as ` + "`10Mi`" + ` and cuts off a fraction.`,
	Wrong: `-- values.yaml --
maxBytes: 5242880
-- templates/configmap.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  MAX_BYTES: {{ .Values.maxBytes | quote }}
`,
	Right: `-- values.yaml --
maxBytes: 5242880
-- templates/configmap.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  MAX_BYTES: {{ .Values.maxBytes | int64 | quote }}
`,
	Check: checkLargeNumber,
})

func checkLargeNumber(p *lint.Pass) {
	for _, at := range p.Kube.Values {
		if n := at.Node; n.Text != nil && n.Text.Traits&sym.Large != 0 && !staysNumber(p, at) {
			n.Text.Leaves(p.Flow.Conds, sym.Large, p.Kube.When(at), func(v *sym.Value, trail *layout.Trail, when cond.Cond) {
				reportLarge(p, at, v, trail, when)
			})
		}
	}
}

// staysNumber reports whether a scalar is one unquoted value, in a field that takes the number which YAML makes of it.
func staysNumber(p *lint.Pass, at kube.Placement) bool {
	if at.Node.Style != layout.Plain || at.Type.Shape == kubetypes.String || at.Type.Shape == kubetypes.Bytes {
		return false
	}
	return !slices.ContainsFunc(at.Node.Text.Forms(p.Flow.Conds, at.Node.When), func(form layout.Form) bool {
		_, sole := form.Sole()
		return !sole && slices.ContainsFunc(form.Parts, func(part layout.Part) bool { return part.Value != nil && part.Value.Has(sym.Large) })
	})
}

func reportLarge(p *lint.Pass, at kube.Placement, v *sym.Value, trail *layout.Trail, when cond.Cond) {
	claim := lint.Claim{Stage: lint.StageOutput}
	if v.IsEncoded() {
		v, claim = v.Operand().Unquoted(), lint.Claim{}
	}
	action := p.OwnAction(trail)
	if !v.IsPath() || action == nil {
		return
	}
	for i, known := range v.Node.Known {
		number, _ := known.Value.(float64)
		if math.Abs(number) < 1e6 || number != math.Trunc(number) {
			continue
		}
		f := p.InOutput(at.Resource.Manifest, p.Flow.Conds.And(when, p.Flow.Truth(v)))
		f.Predicts, f.Predicts.Expect = claim, fmt.Sprint(number)
		f.Message = fmt.Sprintf("%s is %.0f, which prints as %v", v, number, number)
		f.Help = "pipe it through int64"
		p.Place(&f, layout.Origin{Trail: action})
		f.UseKnown(v.Node, &v.Node.Known[i])
		if action == trail && claim.Stage != "" {
			f.Fix = convertToInteger(action, v.Node)
		}
		p.ReportFault(f)
	}
}

// convertToInteger returns the fix for an action that prints a value and nothing else. int64 makes 0 of any other text.
func convertToInteger(action *layout.Trail, n *values.Node) *lint.Fix {
	fix, _ := lint.PipeThrough(action, "int64", "quote", "squote", "toString")
	printed := action.Action.Unquoted()
	if fix == nil || n.IsItem || printed.Kinds.Is(values.String) || slices.ContainsFunc(n.Known, func(known values.Known) bool {
		number, isFloat := known.Value.(float64)
		return isFloat && number != math.Trunc(number) || values.Truth(known.Value) && !values.KindOf(known.Value).May(values.Number)
	}) {
		return nil
	}
	return fix
}
