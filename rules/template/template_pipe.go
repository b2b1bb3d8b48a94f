package template

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "template-pipe",
	Group:    lint.Core,
	Severity: lint.Error,
	Cause:    lint.PipedTemplate,
	Summary:  "A pipe after template, which gets the argument and not the output",
	Doc: "`template`" + ` is an action and has no result, so in ` + "`template \"x\" . | quote`" + ` it is the dot that is
quoted. The render fails when the function or the helper cannot take what it gets. When both
can, the output is simply left as it is, and the finding is a warning.

A pipe that prepares the argument, as in ` + "`template \"x\" .Values.name | upper`" + `, is left alone. The fix
writes ` + "`include`" + `; it is safe where the render failed.`,
	Wrong: `-- templates/NOTES.txt --
{{ define "demo.name" }}{{ .Release.Name }}{{ end }}
{{ template "demo.name" . | upper }}
`,
	Right: `-- templates/NOTES.txt --
{{ define "demo.name" }}{{ .Release.Name }}{{ end }}
{{ include "demo.name" . | upper }}
`,
	Check: checkTemplatePipe,
})

func checkTemplatePipe(p *lint.Pass) {
	for _, call := range p.Flow.Calls["template"] {
		if call.Pipe == nil {
			continue
		}
		for at := 1; at < len(call.Pipe.Cmds); at++ {
			f, meant, safe := judgeTemplateStage(p, call, call.Pipe.Cmds[at])
			if !meant {
				continue
			}
			if tree := call.Frame.Template; tree.File != nil {
				action, _ := tree.Tree().ActionAt(int(call.Node.Position()))
				f.Span = tree.Span(action.Inner)
				f.Fix = includeInstead(call, f.Span, at, safe)
			}
			f.Help = "write include in the place of template"
			p.ReportFault(f)
			break
		}
	}
}

// judgeTemplateStage tells whether a command of a template's pipeline was meant for the output, and what comes
// of it. Mending it is safe if it fails whatever the values are.
func judgeTemplateStage(p *lint.Pass, call *flow.Call, command *parse.CommandNode) (f lint.Fault, meant, safe bool) {
	name := syntax.FuncOf(command)
	function, stages := funcs.Lookup(name), p.Flow.Calls[name]
	i := slices.IndexFunc(stages, func(c *flow.Call) bool { return c.Node == command && c.Frame == call.Frame })
	if function == nil || i < 0 {
		return f, false, false
	}
	piped, count := stages[i].Context(), len(stages[i].Args)
	takes := function.ParamOf(count-1, count).Kinds
	f.At, f.Severity = call.Place, lint.Error
	f.Message = "template has no result, so " + name + " gets its argument, " + piped.String()
	if takes.May(values.String) && piped.Kinds != values.Nil && !piped.Kinds.May(takes) {
		f.Message, f.Predicts = f.Message+", and fails", lint.RenderFails("")
		return f, true, !piped.MayBeUsersText()
	}
	makesScalar := function.Result.Is(values.Scalar)
	if i := slices.IndexFunc(p.Flow.Reads, func(r *flow.Read) bool { return r.Base.Same(call.Context()) }); i >= 0 && makesScalar {
		f.Message, f.Predicts = f.Message+", and the helper fails on what comes of it", lint.RenderFails("")
		f.Predicts.Place = p.Flow.Reads[i].Span()
		return f, true, !piped.MayBeUsersText()
	}
	f.Message, f.Severity = f.Message+", and the output stays as it is", lint.Warning
	return f, name == "indent" || name == "nindent" || piped.IsRoot() && (makesScalar || name == "default"), false
}

// includeInstead returns the fix for an action whose commands from at on are meant for the output.
func includeInstead(call *flow.Call, action source.Span, at int, safe bool) *lint.Fix {
	if !strings.HasPrefix(action.Text(), "template") {
		return nil // a block
	}
	fix := lint.Rewrite(action.File.Span(action.Start, action.Start+len("template")), "include", safe)
	if commands := call.Pipe.Cmds; at > 1 || len(commands[0].Args) > 1 {
		fix.Edits = append(fix.Edits,
			lint.Replace(call.Frame.SpanOf(commands[0]).Before(), "("),
			lint.Replace(call.Frame.SpanOf(commands[at-1]).After(), ")"))
	}
	return fix
}
