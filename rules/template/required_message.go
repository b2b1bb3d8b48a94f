package template

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "required-message",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "A required or fail that tells the user nothing",
	Doc: "With an empty message, `required` and `fail`" + ` stop the install and give no reason. With its arguments
swapped, ` + "`required`" + ` checks the message, which is never empty, and prints it in the place of the value.`,
	Wrong: `-- values.yaml --
host: ""
-- templates/NOTES.txt --
{{ required .Values.host "host is required" }}
`,
	Right: `-- values.yaml --
host: ""
-- templates/NOTES.txt --
{{ required "host is required" .Values.host }}
`,
	Check: checkRequiredMessage,
})

func checkRequiredMessage(p *lint.Pass) {
	// These calls end every path through them, so no route leads there.
	done := map[parse.Node]bool{}
	for _, call := range slices.Concat(p.Flow.Calls["required"], p.Flow.Calls["fail"]) {
		if len(call.Args) == 0 || done[call.Node] {
			continue
		}
		var f lint.Finding
		if text, ok := call.Args[0].Str(); ok && strings.TrimSpace(text) == "" && syntax.IsLiteral(call.ArgNode(0)) {
			f.Message, f.Help = call.Func+" has an empty message, so the install stops with no reason given", "say which value to set"
		} else if isSwappedRequired(call) {
			f.Message = "the arguments of required are swapped: it checks the message, and gives that in the place of " + call.ArgNode(0).String()
			f.Help = "put the message first"
		} else {
			continue
		}
		if f.Span, done[call.Node] = call.Span(), true; p.Chart.Owns(f.Span) {
			p.Report(f)
		}
	}
}

func isSwappedRequired(call *flow.Call) bool {
	if call.Func != "required" || len(call.Args) != 2 || syntax.IsLiteral(call.ArgNode(0)) {
		return false
	}
	switch checked := syntax.Operand(call.ArgNode(1)).(type) {
	case *parse.StringNode:
		return checked.Text != "" // required $message "" is an old way to write fail
	case *parse.CommandNode:
		return syntax.FuncOf(checked) == "printf" && call.Args[0].IsPath()
	}
	return false
}
