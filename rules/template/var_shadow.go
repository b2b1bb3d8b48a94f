package template

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/scope"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "var-shadow",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "A := in a block where = was meant",
	Doc: "`:=` declares a new variable, which lasts until the `end`" + ` of its block. The rule fires when nothing
reads the new variable, and the outer one of that name is read afterwards with its old value.

It is quiet on ` + "`$_`, and where `set` or `merge`" + ` changes the outer variable's map in place. The fix, which
changes the render and so is unsafe, writes ` + "`=`.",
	Wrong: `-- templates/NOTES.txt --
{{ $verb := "Installed" }}
{{ if .Release.IsUpgrade }}{{ $verb := "Upgraded" }}{{ end }}
{{ $verb }} {{ .Release.Name }}
`,
	Right: `-- templates/NOTES.txt --
{{ $verb := "Installed" }}
{{ if .Release.IsUpgrade }}{{ $verb = "Upgraded" }}{{ end }}
{{ $verb }} {{ .Release.Name }}
`,
	FilesOnly: true,
	Check:     checkVarShadow,
})

func checkVarShadow(p *lint.Pass) {
	for _, t := range p.Chart.LintedTemplates() {
		if strings.Count(t.Tree().Text, ":=") < 2 {
			continue
		}
		for _, shadow := range scope.Shadows(t.Tree()) {
			name, unread := shadow.Hidden.Ident[0], shadow.Pipes[len(shadow.Pipes)-1]
			if name == "$_" || changesInPlace(unread, name) {
				continue
			}
			fix := &lint.Fix{Description: "assign with ="}
			for _, pipe := range shadow.Pipes {
				colon := int(pipe.Pos) + strings.Index(t.Tree().Text[pipe.Pos:], ":=")
				fix.Edits = append(fix.Edits, lint.Replace(t.File.Span(colon, colon+1), ""))
			}
			p.Report(lint.Finding{
				Span:    t.Span(t.Tree().RangeOf(unread.Decl[0])),
				Message: fmt.Sprintf("this declares a new %s that nothing reads, and the outer %[1]s keeps its value", name),
				Help:    "write " + name + " = in the place of " + name + " :=",
				Related: []lint.Related{lint.Relate(t.Span(t.Tree().RangeOf(shadow.Hidden)), "the outer variable")},
				Fix:     fix,
			})
		}
	}
}

// changesInPlace reports whether the pipeline's result is the variable's own map, or one inside it, which it has changed.
func changesInPlace(pipe *parse.PipeNode, name string) bool {
	last := pipe.Cmds[len(pipe.Cmds)-1]
	if inner, ok := syntax.Operand(last).(*parse.CommandNode); ok {
		last = inner
	}
	return slices.Contains([]string{"set", "unset", "merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite"}, syntax.FuncOf(last)) &&
		len(last.Args) > 1 && strings.HasPrefix(last.Args[1].String()+".", name+".")
}
