package template

import (
	"fmt"
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "default-bool",
	Group:    lint.Core,
	Severity: lint.Warning,
	Summary:  "A fallback that overrides an explicit false",
	Doc: "`default`, `coalesce` and `or` take `false`" + ` for empty. With a fallback that may be true, the user
sets the switch to false and gets true.

The rule is quiet when the fallback is false, when ` + "`or`" + ` is a condition or joins two plain switches, when a
guard has shown that the key is absent, and when the value was made a string first. The fix, which changes the render and
so is unsafe, falls back only for nil.`,
	Wrong: `-- values.yaml --
metrics: true
-- templates/NOTES.txt --
Metrics: {{ .Values.metrics | default true }}
`,
	Right: `-- values.yaml --
metrics: true
-- templates/NOTES.txt --
Metrics: {{ ternary true .Values.metrics (kindIs "invalid" .Values.metrics) }}
`,
	Check: checkDefaultBool,
})

func checkDefaultBool(p *lint.Pass) {
	for _, call := range p.Flow.Calls["default"] {
		if len(call.Args) == 2 {
			checkFallback(p, call, 1, 0)
		}
	}
	for _, call := range slices.Concat(p.Flow.Calls["coalesce"], p.Flow.Calls["or"]) {
		for value := range call.Args {
			for fallback := value + 1; fallback < len(call.Args); fallback++ {
				checkFallback(p, call, value, fallback)
			}
		}
	}
}

// checkFallback judges a call in which one argument stands in for another that is empty.
func checkFallback(p *lint.Pass, call *flow.Call, value, fallback int) {
	spare := call.Args[fallback]
	sure := spare.IsConst() && (spare.Const == true || spare.Const == "true")
	if !call.Args[value].Kinds.May(values.Bool) || !sure && !spare.Kinds.May(values.Bool) || syntax.IsLiteral(call.ArgNode(value)) ||
		call.Func == "or" && isConjunction(call.ArgNode(value)) {
		return
	}
	p.Flow.Arms(call.Args[value], call.When, func(arm *sym.Value, when cond.Cond) {
		// With no evidence of the value's type, only a fallback that is a boolean shows it.
		if !arm.Kinds.Is(values.Bool) && (!arm.Kinds.May(values.Bool) || !sure && (!arm.IsPath() || !spare.Kinds.Is(values.Bool))) {
			return
		}
		if isFormerName(arm, spare) || call.Func == "or" && (!sure && !isInheriting(arm, spare) || !call.IsPrinted()) {
			return
		}
		if call.Func == "coalesce" && !sure && !call.IsPrinted() && arm.IsPath() && values.KindOf(arm.Node.Default) == values.Bool {
			return // over switches that are never unset, it asks whether any is on
		}
		if !arm.Kinds.Is(values.Bool) && feedsText(call) {
			return // true would fail there, so the value is a string
		}
		if call.Func == "or" && !sure && p.Flow.Conds.Implies(call.When, p.Flow.Truth(call.Result)) {
			return // the block around it is there when either switch is on
		}
		f := lint.Fault{At: call.Place, Culprit: arm}
		f.At.When = p.Flow.Conds.And(when, p.Flow.Conds.And(p.Flow.IsFalse(arm), p.Flow.Truth(spare)))
		for _, earlier := range call.Args[:min(value, fallback)] {
			f.At = p.Under(f.At, p.Flow.Truth(earlier).Not())
		}
		name := syntax.Operand(call.ArgNode(value)).String()
		if arm.IsPath() {
			name = arm.String()
		}
		f.Message = fmt.Sprintf("%s takes false for empty, so setting %s to false gives %s", call.Func, name, syntax.Operand(call.ArgNode(fallback)))
		f.Help, f.Fix = fallBackOnNil(call, value, fallback)
		if arm.IsPath() && arm.Node.Default == false && spare.IsPath() {
			// With false as its default it is never nil, and the fallback would no longer count.
			f.Help, f.Fix = fmt.Sprintf("make the default of %s null, and %s", arm.Node, f.Help), nil
		}
		if sure {
			f.Predicts = lint.Prints(call, "true")
		}
		p.ReportFault(f)
	})
}

// isConjunction reports whether an argument is an and, which makes the or around it a piece of logic.
func isConjunction(arg parse.Node) bool {
	command, ok := syntax.Operand(arg).(*parse.CommandNode)
	return ok && syntax.FuncOf(command) == "and"
}

// feedsText reports whether a call is piped into a function that takes no boolean.
func feedsText(call *flow.Call) bool {
	at := slices.IndexFunc(call.Pipe.Cmds, func(c *parse.CommandNode) bool { return c == call.Node })
	if at < 0 || at+1 == len(call.Pipe.Cmds) {
		return false
	}
	next := call.Pipe.Cmds[at+1]
	f := funcs.Lookup(syntax.FuncOf(next))
	return f != nil && f.Accepts(len(next.Args)) && !f.ParamOf(len(next.Args)-1, len(next.Args)).Kinds.May(values.Bool)
}

// isInheriting reports whether or picks a setting from two levels, and is not the logical or of two switches.
func isInheriting(value, fallback *sym.Value) bool {
	return value.IsPath() && fallback.IsPath() &&
		(fallback.Node.Default == true && value.Node.Default != false || value.Node.Default == nil && (value.Node.Declared || value.Node.Key == fallback.Node.Key))
}

// isFormerName reports whether the fallback is a key that the chart no longer declares, which still turns on a switch that is off.
func isFormerName(value, fallback *sym.Value) bool {
	return value.IsPath() && fallback.IsPath() && value.Node.Default == false && !fallback.Node.Declared
}

func fallBackOnNil(call *flow.Call, value, fallback int) (help string, fix *lint.Fix) {
	span := call.Span()
	if len(call.Args) != 2 || span.File == nil {
		return `fall back only for nil, with kindIs "invalid"`, nil
	}
	operand := func(i int) string {
		text := call.ArgSpan(i).Text()
		if command, piped := call.ArgNode(i).(*parse.CommandNode); piped && (len(command.Args) > 1 || command != call.Pipe.Cmds[0]) {
			return "(" + text + ")"
		}
		return text
	}
	span.Start = min(span.Start, call.ArgSpan(1).Start)
	text := fmt.Sprintf(`ternary %s %s (kindIs "invalid" %[2]s)`, operand(fallback), operand(value))
	return "write " + text, lint.Rewrite(span, text, false)
}
