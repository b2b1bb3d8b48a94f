package rules

import (
	"fmt"
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&Rule{
	Name:     "default-bool",
	Group:    Core,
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

func checkDefaultBool(p *Pass) {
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
func checkFallback(p *Pass, call *flow.Call, value, fallback int) {
	spare := call.Args[fallback]
	sure := spare.Form == flow.Const && (spare.Const == true || spare.Const == "true")
	if !call.Args[value].Kinds.May(values.Bool) || !sure && !spare.Kinds.May(values.Bool) || isLiteral(call.ArgNode(value)) ||
		call.Func == "or" && isConjunction(call.ArgNode(value)) {
		return
	}
	p.Flow.Arms(call.Args[value], call.When, func(arm *flow.Value, when cond.Cond) {
		// With no evidence of the value's type, only a fallback that is a boolean shows it.
		if !arm.Kinds.Is(values.Bool) && (!arm.Kinds.May(values.Bool) || !sure && (arm.Form != flow.Ref || !spare.Kinds.Is(values.Bool))) {
			return
		}
		if isFormerName(arm, spare) || call.Func == "or" && (!sure && !isInheriting(arm, spare) || !isPrinted(call)) {
			return
		}
		if call.Func == "coalesce" && !sure && !isPrinted(call) && arm.Form == flow.Ref && values.KindOf(arm.Node.Default) == values.Bool {
			return // over switches that are never unset, it asks whether any is on
		}
		if !arm.Kinds.Is(values.Bool) && feedsText(call) {
			return // true would fail there, so the value is a string
		}
		if call.Func == "or" && !sure && p.Flow.Conds.Implies(call.When, p.Flow.Truth(call.Result)) {
			return // the block around it is there when either switch is on
		}
		f := fault{at: call.Place, culprit: arm}
		f.at.When = p.Flow.Conds.And(when, p.Flow.Conds.And(p.Flow.IsFalse(arm), p.Flow.Truth(spare)))
		for _, earlier := range call.Args[:min(value, fallback)] {
			f.at = p.under(f.at, p.Flow.Truth(earlier).Not())
		}
		name := flow.Operand(call.ArgNode(value)).String()
		if arm.Form == flow.Ref {
			name = arm.String()
		}
		f.Message = fmt.Sprintf("%s takes false for empty, so setting %s to false gives %s", call.Func, name, flow.Operand(call.ArgNode(fallback)))
		f.Help, f.Fix = fallBackOnNil(call, value, fallback)
		if arm.Form == flow.Ref && arm.Node.Default == false && spare.Form == flow.Ref {
			// With false as its default it is never nil, and the fallback would no longer count.
			f.Help, f.Fix = fmt.Sprintf("make the default of %s null, and %s", arm.Node, f.Help), nil
		}
		if sure {
			f.claim = prints(call, "true")
		}
		p.reportFault(f)
	})
}

// isConjunction reports whether an argument is an and, which makes the or around it a piece of logic.
func isConjunction(arg parse.Node) bool {
	command, ok := flow.Operand(arg).(*parse.CommandNode)
	return ok && flow.FuncOf(command) == "and"
}

// feedsText reports whether a call is piped into a function that takes no boolean.
func feedsText(call *flow.Call) bool {
	at := slices.IndexFunc(call.Pipe.Cmds, func(c *parse.CommandNode) bool { return c == call.Node })
	if at < 0 || at+1 == len(call.Pipe.Cmds) {
		return false
	}
	next := call.Pipe.Cmds[at+1]
	f := funcs.Lookup(flow.FuncOf(next))
	return f != nil && f.Accepts(len(next.Args)) && !f.ParamOf(len(next.Args)-1, len(next.Args)).Kinds.May(values.Bool)
}

// isInheriting reports whether or picks a setting from two levels, and is not the logical or of two switches.
func isInheriting(value, fallback *flow.Value) bool {
	return value.Form == flow.Ref && fallback.Form == flow.Ref &&
		(fallback.Node.Default == true && value.Node.Default != false || value.Node.Default == nil && (value.Node.Declared || value.Node.Key == fallback.Node.Key))
}

// isFormerName reports whether the fallback is a key that the chart no longer declares, which still turns on a switch that is off.
func isFormerName(value, fallback *flow.Value) bool {
	return value.Form == flow.Ref && fallback.Form == flow.Ref && value.Node.Default == false && !fallback.Node.Declared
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
	return "write " + text, rewrite(span, text, false)
}
