package values

import (
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "missing-required",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "A value with no default reaches a function that fails on nil",
	Doc: "A user who leaves the value out gets an error such as `wrong type for value; expected string; got interface {}`,\n" +
		"which does not say what to set. `required` does, and a default makes the value optional.\n\n" +
		"The rule stays quiet under a guard, after `default`, where a `required` or `fail` anywhere in the chart\n" +
		"refuses the missing value, and where the schema requires it.",
	Wrong: `-- values.yaml --
token:
-- templates/NOTES.txt --
{{ .Values.token | b64enc }}
`,
	Right: `-- values.yaml --
token:
-- templates/NOTES.txt --
{{ required "set token" .Values.token | b64enc }}
`,
	Check: checkMissingRequired,
})

func checkMissingRequired(p *lint.Pass) {
	for _, name := range p.Flow.Funcs() {
		f := funcs.Lookup(name)
		// nil-deref speaks for index.
		if f == nil || name == "index" || !slices.ContainsFunc(f.Params, func(param funcs.Param) bool { return !param.Kinds.May(values.Nil) }) {
			continue
		}
		for _, call := range p.Flow.Calls[name] {
			for i, arg := range call.Args {
				if arg.Kinds.May(values.Nil) && f.Accepts(len(call.Args)) && call.RefusesNil(f, i) {
					checkNilArgument(p, call, i)
				}
			}
		}
	}
}

func checkNilArgument(p *lint.Pass, call *flow.Call, i int) {
	p.Flow.Arms(call.Args[i], call.When, func(arm *sym.Value, when cond.Cond) {
		// A field of a scalar is not nil: reading it fails, which is for nil-deref to say.
		if !arm.IsPath() || arm.Node.Default != nil || values.KindOf(arm.Node.Parent.Default).May(values.Scalar) {
			return
		}
		f := lint.Fault{At: call.Place, Culprit: arm, Predicts: lint.RenderFails("")}
		f.At.When = when
		p.ReportAbsent(f, arm.Node, func(f *lint.Fault) {
			f.Span = call.ArgSpan(i)
			f.Message = fmt.Sprintf("%s %s, and %s fails on nil without saying what to set", arm, lint.Absence(arm.Node), call.Func)
			f.Help = fmt.Sprintf("pass it through required %q, or give it a default", arm.Node.String()+" must be set")
		})
	})
}
