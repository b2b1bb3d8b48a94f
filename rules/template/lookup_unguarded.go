package template

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "lookup-unguarded",
	Group:    lint.Core,
	Severity: lint.Error,
	Summary:  "A result of lookup used in a way that fails when it is empty",
	Doc: "`lookup` gives an empty map when the object does not exist, and always under `helm template`. Its `.data`\n" +
		"is then nil, and reading below it, or giving it to `index`, `b64dec` or `len`, fails before any `default`" + `
is reached.

The rule is quiet under a test of the result, after ` + "`required` or `fail`" + ` has refused an empty one, and on
reads that allow for nil: parentheses, ` + "`dig` and `default dict`.",
	Wrong: `-- templates/NOTES.txt --
{{ $secret := lookup "v1" "Secret" .Release.Namespace "auth" }}
User: {{ $secret.data.user }}
`,
	Right: `-- templates/NOTES.txt --
{{ $secret := lookup "v1" "Secret" .Release.Namespace "auth" }}
User: {{ dig "data" "user" "" $secret }}
`,
	Check: checkLookupUnguarded,
})

func checkLookupUnguarded(p *lint.Pass) {
	if len(p.Flow.Calls["lookup"]) == 0 {
		return
	}
	for _, r := range p.Flow.Reads {
		if len(r.Rest) == 0 {
			continue
		}
		// default dict after lookup swaps one empty map for another.
		isSwapped := r.Base.IsEmptyDict() && p.Flow.DependsOnLookup(r.When)
		if isSwapped || r.Base.IsResultOf("lookup") {
			reportEmptyLookup(p, r.Place, r.Result, r.Span(), lint.Finding{
				Message: fmt.Sprintf("when lookup finds nothing, .%s is nil and reading .%s of it fails", r.Key, r.Rest[0]),
			})
		}
	}
	for _, name := range p.Flow.Funcs() {
		f := funcs.Lookup(name)
		for _, call := range p.Flow.Calls[name] {
			for i, arg := range call.Args {
				if arg.Has(sym.Lookup) && f != nil && call.RefusesNil(f, i) {
					checkLookupArgument(p, call, i)
				}
			}
		}
	}
}

func checkLookupArgument(p *lint.Pass, call *flow.Call, i int) {
	p.Flow.Arms(call.Args[i], call.When, func(arm *sym.Value, when cond.Cond) {
		from, _, missing := arm.Missing()
		if arm.FromLookup() || missing && !from.HasEntries() {
			reportEmptyLookup(p, flow.Place{Frame: call.Frame, Node: call.Node, When: when}, arm, call.ArgSpan(i), lint.Finding{
				Message: fmt.Sprintf("when lookup finds nothing, %s is nil and %s fails on it", call.ArgNode(i), call.Func),
			})
		}
	})
}

// reportEmptyLookup reports a use of a result that is nil. A read that fails and the call that takes it have one operand, and make one finding.
func reportEmptyLookup(p *lint.Pass, at flow.Place, result *sym.Value, operand source.Span, f lint.Finding) {
	f.Help = "test the result with if first, or read it with dig"
	p.ReportFault(lint.Fault{Finding: f, At: p.Under(at, p.Flow.IsNil(result)), Mistake: operand, Predicts: lint.RenderFails("")})
}
