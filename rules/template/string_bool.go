package template

import (
	"fmt"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "string-bool",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  `The string "false" as a condition`,
	Doc: "Every string but the empty one is true, and `include`" + ` always gives a string. So a helper that prints
` + "`false`, or a value written `\"false\"`" + `, switches a block on.

The rule is quiet on a helper that prints ` + "`true`" + ` or nothing, on a string that is compared, and on a test
for presence, where the block goes on to use the string.`,
	Wrong: `-- templates/NOTES.txt --
{{ define "demo.fresh" }}{{ .Release.IsInstall }}{{ end }}
{{ if include "demo.fresh" . }}Welcome!{{ end }}
`,
	Right: `-- templates/NOTES.txt --
{{ define "demo.fresh" }}{{ .Release.IsInstall }}{{ end }}
{{ if eq (include "demo.fresh" .) "true" }}Welcome!{{ end }}
`,
	Check: checkStringBool,
})

func checkStringBool(p *lint.Pass) {
	for _, test := range p.Flow.Tests {
		says := p.Flow.SaysFalse(test.Value)
		if says == cond.False || !isOnlyTested(test.Site()) {
			continue
		}
		operand := syntax.Operand(test.Node)
		text := operand.String()
		if operand.Type() == parse.NodeCommand || operand.Type() == parse.NodePipe {
			text = "(" + text + ")"
		}
		f := lint.Finding{
			Message: fmt.Sprintf(`%s may be the string "false", which counts as true`, text),
			Help:    fmt.Sprintf(`write eq %s "true"`, text),
		}
		if v := test.Value; v.IsPath() && v.Node.PlaceOf(values.String).File != nil {
			f.Related = []lint.Related{lint.Relate(v.Node.PlaceOf(values.String), "the value is a string")}
		}
		p.ReportFault(lint.Fault{Finding: f, At: p.Under(test.Place, says), Culprit: test.Value, Doubt: p.Reach.DoubtOfOldCluster(says)})
	}
}

// isOnlyTested reports whether an expression decides something, and what it decides makes no use of its text.
func isOnlyTested(site chart.Site) bool {
	text := syntax.Operand(site.Node).String()
	negated := false
	for _, n := range site.Ancestors() {
		switch n := n.(type) {
		case *parse.CommandNode:
			negated = negated || syntax.FuncOf(n) == "not"
		case *parse.IfNode:
			return len(n.Pipe.Decl) == 0 && strings.Count(n.Pipe.String(), text) == 1 && !usesText(n.List, text)
		case *parse.WithNode:
			return len(n.Pipe.Decl) == 0 && !usesText(n.List, ".")
		case *parse.ListNode:
			return negated // elsewhere, and and or pick among strings
		}
	}
	return false
}

// usesText reports whether an expression stands in a body as more than a condition.
func usesText(body *parse.ListNode, text string) (uses bool) {
	syntax.Walk(body, func(n parse.Node) bool {
		switch n := n.(type) {
		case *parse.IfNode:
			uses = uses || strings.Contains(n.Pipe.String(), "eq ") && strings.Contains(n.Pipe.String(), text) || usesText(n.List, text) || usesText(n.ElseList, text)
			return false
		case *parse.CommandNode, *parse.FieldNode, *parse.VariableNode, *parse.DotNode:
			uses = uses || n.String() == text
		}
		return !uses
	})
	return uses
}
