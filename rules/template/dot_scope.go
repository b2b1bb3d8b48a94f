package template

import (
	"fmt"
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/scope"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "dot-scope",
	Group:    lint.Core,
	Severity: lint.Error,
	Cause:    lint.WrongContext,
	Summary:  "A built-in object read where the dot is not the root, or a helper given the wrong context",
	Doc: "`with` and `range` move the dot, and in a define both the dot and `$` are its argument. `.Values`,\n" +
		"`.Release`, `.Chart`, `.Capabilities`, `.Files` and `.Template`" + ` exist only in the root. Elsewhere a read
below them fails, and a read of the object itself gives nothing, which is a warning.

When a helper is handed the wrong thing, or a ` + "`dict`" + ` with a key missing or misspelt, the finding is at
the call, and the read that fails is a related place. It is in the helper when the argument does hold the
root, under another key. For ` + "`tpl`" + ` of text that the user writes, a scalar, a list or nothing at all as the
context is a warning.

The rule is quiet on items that are known to have such a key, and on a helper that tests what it was
given. The fix names the root; it is safe where every caller gives the same root and the render failed.`,
	Wrong: `-- values.yaml --
hosts: []
-- templates/NOTES.txt --
{{ range .Values.hosts }}
https://{{ .Release.Name }}.{{ . }}
{{ end }}
`,
	Right: `-- values.yaml --
hosts: []
-- templates/NOTES.txt --
{{ range .Values.hosts }}
https://{{ $.Release.Name }}.{{ . }}
{{ end }}
`,
	Check: checkDotScope,
})

func checkDotScope(p *lint.Pass) {
	for _, r := range p.Flow.Reads {
		if sym.IsRootKey(r.Key) {
			checkRootRead(p, r)
		} else if p.Scope.ReadsWrongArgument(r) {
			checkArgumentRead(p, r)
		}
	}
	for _, call := range p.Flow.Calls["tpl"] {
		checkTplContext(p, call)
	}
	checkMisspeltKeys(p)
}

// checkRootRead judges a read of a built-in object from something that may lack it.
func checkRootRead(p *lint.Pass, r *flow.Read) {
	keys := syntax.Keys(r.Node)
	if keys == nil || slices.ContainsFunc(keys[:r.Step], sym.IsRootKey) {
		return // index, or a key below a built-in object
	}
	isNil := r.Base.Kinds == values.Nil
	fails := len(r.Rest) > 0 && !isNil || r.Step > 0 && isNil || !r.Base.Kinds.May(values.Nil|values.Map)
	named, isVariable := r.Node.(*parse.VariableNode)
	onItem := r.Step > 0 || isVariable && named.Ident[0] != "$"
	if !fails && (scope.IsProbe(r) || onItem && !r.Base.IsDict() && !isNil) {
		return // a helper finding out what it was given, or data that may have a key named Values
	}
	w := wrongContext{value: r.Base, missing: r.Key, asRoot: true, always: r.When == cond.True}
	w.At, w.Severity, w.effect = p.Under(r.Place, p.Scope.Lacks(r)), lint.Warning, "gets nothing"
	if fails {
		w.Severity, w.effect, w.Predicts = lint.Error, "fails", lint.RenderFails("")
		if r.Step == 0 {
			w.At = p.Under(w.At, p.Flow.IsNil(r.Base).Not())
		}
	}
	reportContext(p, w, func() lint.Finding { return outOfScope(p, r, fails) })
}

func checkArgumentRead(p *lint.Pass, r *flow.Read) {
	w := wrongContext{value: r.Base, missing: r.Key, effect: "fails", always: r.When == cond.True}
	w.asRoot = len(r.Rest) > 0 && sym.IsRootKey(r.Rest[0])
	w.At, w.Predicts, w.Severity = p.Under(r.Place, p.Scope.Lacks(r)), lint.RenderFails(""), lint.Error
	reportContext(p, w, nil)
}

// outOfScope describes a read that is itself the thing to edit.
func outOfScope(p *lint.Pass, r *flow.Read, fails bool) lint.Finding {
	f := lint.Finding{Span: r.KeySpan(), Message: fmt.Sprintf(".%s is out of scope: it is read from %s", r.Key, r.Base)}
	if from, key, ok := r.Base.Missing(); ok {
		f.Message = fmt.Sprintf(".%s is out of scope: %s has no key %s", r.Key, from, key)
	}
	if _, onDot := r.Node.(*parse.FieldNode); onDot && r.Step == 0 {
		f.Message = fmt.Sprintf(".%s is out of scope: here the dot is %s", r.Key, r.Base)
		if keyword, block := scope.DotMover(r.Site()); block != nil && f.Span.File != nil {
			f.Message = fmt.Sprintf(".%s is out of scope: in this %s the dot is %s", r.Key, keyword, r.Base)
			f.Related = []lint.Related{lint.Relate(r.Frame.SpanOf(block), "the dot moves here")}
		}
	}
	root, everywhere := p.Scope.RootAt(r.Place, r.Key)
	if root == "" || f.Span.File == nil {
		f.Help = "pass the root context in, and read it from there"
		return f
	}
	chain := r.Span()
	f.Help = "write " + root + chain.File.Span(f.Span.Start, chain.End).Text()
	f.Fix = lint.Rewrite(chain.File.Span(chain.Start, f.Span.End), root+"."+r.Key, fails && everywhere && p.Scope.AlwaysWrong(r))
	return f
}

// checkTplContext judges the context of text that the analysis cannot read.
func checkTplContext(p *lint.Pass, call *flow.Call) {
	if len(call.Args) != 2 || call.Args[1].IsRoot() || call.Callee != nil || !call.Args[0].Has(sym.Variable) {
		return
	}
	p.Flow.Arms(call.Args[1], call.When, func(context *sym.Value, when cond.Cond) {
		from, _, missing := context.Missing()
		if missing && from.HasSpread() {
			return // not all of its keys are known
		}
		if !missing && !context.Kinds.Is(values.Scalar|values.List) && (!context.Same(call.Args[0]) || context.Kinds == values.Nil) {
			return
		}
		w := wrongContext{value: context, asRoot: true, effect: "cannot reach .Values or .Release from the text that it gives to tpl"}
		w.At, w.Severity = flow.Place{Frame: call.Frame, Node: call.Node, When: when}, lint.Warning
		reportContext(p, w, func() lint.Finding {
			f := lint.Finding{Span: call.ArgSpan(1), Message: fmt.Sprintf("tpl gets %s as its context, so the text cannot read .Values or .Release", context)}
			if root, _ := p.Scope.RootAt(call.Place, "Values"); root != "" {
				f.Help, f.Fix = "write "+root, lint.Rewrite(f.Span, root, false)
			}
			return f
		})
	})
}
