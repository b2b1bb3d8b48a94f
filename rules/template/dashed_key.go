package template

import (
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "dashed-key",
	Group:    lint.Core,
	Severity: lint.Error,
	Cause:    lint.DashedKey,
	Summary:  "A key with a dash, read with a dot",
	Doc: `A name after a dot may hold only letters, digits and underscores. Helm fails on anything else
with "bad character U+002D", on every branch. Subcharts often have such names.

The fix reads the key with ` + "`index`" + `. It is unsafe for a key like ` + "`replicas-1`" + `, which may be meant
as a subtraction. The rest of the file is still checked.`,
	Wrong: `-- values.yaml --
mail-relay:
  port: 25
-- templates/NOTES.txt --
Mail goes to port {{ .Values.mail-relay.port }}.
`,
	Right: `-- values.yaml --
mail-relay:
  port: 25
-- templates/NOTES.txt --
Mail goes to port {{ (index .Values "mail-relay").port }}.
`,
	Check: checkDashedKey,
})

func checkDashedKey(p *lint.Pass) {
	for _, t := range p.Chart.LintedTemplates() {
		if !slices.ContainsFunc(t.Tree().Problems, func(problem syntax.Problem) bool { return problem.DashedKey }) {
			continue
		}
		// An expression that is a whole command needs no parentheses when it becomes a call.
		alone := map[syntax.Range]bool{}
		t.Tree().Walk(func(n parse.Node) bool {
			if command, ok := n.(*parse.CommandNode); ok && len(command.Args) == 1 {
				alone[t.Tree().RangeOf(command)] = true
			}
			return true
		})
		for _, problem := range t.Tree().Problems {
			if problem.DashedKey {
				reportDashedKey(p, t, problem, alone[problem.Range])
			}
		}
	}
}

func reportDashedKey(p *lint.Pass, t *chart.Template, problem syntax.Problem, alone bool) {
	span := t.Span(problem.Range)
	written := span.Text()
	receiver := strings.LastIndexByte(written, ')') + 1
	receiver += strings.IndexByte(written[receiver:], '.')
	keys := strings.Split(written[receiver+1:], ".")
	mended := readWithIndex(written[:receiver], keys, alone)
	p.Report(lint.Finding{
		Span:    span,
		Message: problem.Message,
		Help:    "write " + mended,
		Fix: &lint.Fix{
			Description: "read the key with index",
			Safe:        !looksLikeSubtraction(keys[len(keys)-1]),
			Edits:       []lint.Edit{lint.Replace(span, mended)},
		},
		Claim: parseClaim(p, t, span, "bad character"),
	})
}

// readWithIndex keeps the dot for the other keys, because index fails on a struct such as .Chart.
func readWithIndex(expression string, keys []string, alone bool) string {
	for len(keys) > 0 {
		if !strings.Contains(keys[0], "-") {
			expression, keys = expression+"."+keys[0], keys[1:]
			continue
		}
		if expression == "" {
			expression = "."
		}
		expression = "index " + expression
		for ; len(keys) > 0 && strings.Contains(keys[0], "-"); keys = keys[1:] {
			expression += " " + strconv.Quote(keys[0])
		}
		if len(keys) > 0 || !alone {
			expression = "(" + expression + ")"
		}
	}
	return expression
}

func looksLikeSubtraction(key string) bool {
	_, rest, _ := strings.Cut(key, "-")
	_, err := strconv.Atoi(rest)
	return err == nil
}
