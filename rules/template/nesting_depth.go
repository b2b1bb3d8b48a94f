package template

import (
	"cmp"
	"fmt"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/rules/lint"
)

const defaultMaxNesting = 8

var _ = register(&lint.Rule{
	Name:     "nesting-depth",
	Group:    lint.Types,
	Severity: lint.Warning,
	Off:      true,
	Summary:  "Blocks nested deeper than `max-nesting`",
	Doc: `Deep nests of ` + "`if`, `with` and `range`" + ` make it hard to see what the dot is and which ` + "`end`" + ` closes what.
The limit is the setting ` + "`max-nesting`" + `, 8 by default.

An ` + "`else if`" + ` is no deeper than its ` + "`if`" + `, and each define starts from nothing. The finding is at the
first block past the limit, and the blocks inside that one are not reported again.`,
	Wrong: `-- templates/NOTES.txt --
{{ if .Values.a }}{{ if .Values.b }}{{ if .Values.c }}
{{ if .Values.d }}{{ if .Values.e }}{{ if .Values.f }}
{{ if .Values.g }}{{ if .Values.h }}{{ if .Values.i }}
Everything is on.
{{ end }}{{ end }}{{ end }}{{ end }}{{ end }}{{ end }}{{ end }}{{ end }}{{ end }}
`,
	Right: `-- templates/NOTES.txt --
{{ if and .Values.a .Values.b .Values.c .Values.d .Values.e .Values.f .Values.g .Values.h .Values.i }}
Everything is on.
{{ end }}
`,
	Check: checkNestingDepth,
})

func checkNestingDepth(p *lint.Pass) {
	for _, t := range p.Chart.LintedTemplates() {
		checkNestedBlocks(p, t, t.Tree().Root, 0)
		for _, d := range t.Tree().Defines {
			checkNestedBlocks(p, t, d.Body, 0)
		}
	}
}

// checkNestedBlocks looks at the blocks of a list that lies inside outer others.
func checkNestedBlocks(p *lint.Pass, t *chart.Template, list *parse.ListNode, outer int) {
	if list == nil {
		return
	}
	for _, n := range list.Nodes {
		var block *parse.BranchNode
		switch n := n.(type) {
		case *parse.IfNode:
			block = &n.BranchNode
		case *parse.WithNode:
			block = &n.BranchNode
		case *parse.RangeNode:
			block = &n.BranchNode
		default:
			continue
		}
		depth := outer + 1
		opener, _ := t.Tree().ActionAt(int(block.Pos))
		if strings.HasPrefix(t.Span(opener.Inner).Text(), "else") {
			depth = outer
		}
		if limit := cmp.Or(p.MaxNesting, defaultMaxNesting); depth > limit {
			p.Report(lint.Finding{
				Span:    t.Span(opener.Range),
				Message: fmt.Sprintf("this block is nested %d deep, and the limit is %d", depth, limit),
				Help:    "join conditions with and, or move the inner part into a define",
			})
			continue
		}
		checkNestedBlocks(p, t, block.List, depth)
		checkNestedBlocks(p, t, block.ElseList, depth)
	}
}
