package rules

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&Rule{
	Name:     "dot-scope",
	Group:    Core,
	Severity: lint.Error,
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

func checkDotScope(p *Pass) {
	for _, r := range p.Flow.Reads {
		if flow.IsRootKey(r.Key) {
			checkRootRead(p, r)
		} else if p.readsWrongArgument(r) {
			checkArgumentRead(p, r)
		}
	}
	for _, call := range p.Flow.Calls["tpl"] {
		checkTplContext(p, call)
	}
	checkMisspeltKeys(p)
}

// checkRootRead judges a read of a built-in object from something that may lack it.
func checkRootRead(p *Pass, r *flow.Read) {
	keys := flow.Keys(r.Node)
	if keys == nil || slices.ContainsFunc(keys[:r.Step], flow.IsRootKey) {
		return // index, or a key below a built-in object
	}
	isNil := r.Base.Kinds == values.Nil
	fails := len(r.Rest) > 0 && !isNil || r.Step > 0 && isNil || !r.Base.Kinds.May(values.Nil|values.Map)
	named, isVariable := r.Node.(*parse.VariableNode)
	onItem := r.Step > 0 || isVariable && named.Ident[0] != "$"
	if !fails && (isProbe(r) || onItem && r.Base.Form != flow.Dict && !isNil) {
		return // a helper finding out what it was given, or data that may have a key named Values
	}
	w := wrongContext{value: r.Base, missing: r.Key, asRoot: true, always: r.When == cond.True}
	w.at, w.Severity, w.effect = p.under(r.Place, p.lacks(r)), lint.Warning, "gets nothing"
	if fails {
		w.Severity, w.effect, w.claim = lint.Error, "fails", renderFails("")
		if r.Step == 0 {
			w.at = p.under(w.at, p.Flow.IsNil(r.Base).Not())
		}
	}
	p.reportContext(w, func() lint.Finding { return outOfScope(p, r, fails) })
}

// isProbe reports whether a helper reads a key as one of several places where its caller may have put something.
func isProbe(r *flow.Read) bool {
	if r.Frame.Define == nil && len(r.Frame.Callers) == 0 {
		return false
	}
	command, _ := r.Site().Ancestors()[0].(*parse.CommandNode)
	return r.Site().Tested() || command != nil && (flow.FuncOf(command) == "default" || flow.FuncOf(command) == "ternary")
}

// lacks is the condition that a read finds no such key.
func (p *Pass) lacks(r *flow.Read) cond.Cond {
	if !r.Base.Kinds.May(values.Map) {
		return cond.True
	}
	lacks := cond.False
	p.Flow.Arms(r.Result, cond.True, func(arm *flow.Value, when cond.Cond) {
		_, key, missing := arm.Missing()
		// In a map from the values, a built-in object is absent unless some evidence names it.
		if n := arm.Node; arm.Form == flow.Ref && flow.IsRootKey(n.Key) && n.Parent != nil {
			key, missing = n.Key, !n.Declared && !n.Documented && len(n.Known) == 0
		}
		if missing && key == r.Key {
			lacks = p.Flow.Conds.Or(lacks, when)
		}
	})
	return lacks
}

// readsWrongArgument reports whether a helper may fail to read a key of its argument because its caller gave it something else.
func (p *Pass) readsWrongArgument(r *flow.Read) bool {
	base := r.Base
	if r.Frame.Define == nil || base.Form == flow.Ref || flow.Keys(r.Node) == nil {
		return false
	}
	if _, given := entryHolding(r.Frame.Arg, base); !given {
		return false
	}
	switch {
	case base.Form != flow.Dict:
		return base.Kinds == values.String && strings.HasPrefix(base.Name, ".")
	case base.IsRoot():
		return len(r.Rest) > 0 && r.Frame.Arg.IsRoot() && (flow.IsRootKey(r.Rest[0]) || !p.everyArg(r.Frame, (*flow.Value).IsRoot))
	}
	return len(r.Rest) > 0 && base.Name == ""
}

func checkArgumentRead(p *Pass, r *flow.Read) {
	w := wrongContext{value: r.Base, missing: r.Key, effect: "fails", always: r.When == cond.True}
	w.asRoot = len(r.Rest) > 0 && flow.IsRootKey(r.Rest[0])
	w.at, w.claim, w.Severity, w.certain = p.under(r.Place, p.lacks(r)), renderFails(""), lint.Error, !w.asRoot
	p.reportContext(w, nil)
}

// outOfScope describes a read that is itself the thing to edit.
func outOfScope(p *Pass, r *flow.Read, fails bool) lint.Finding {
	f := lint.Finding{Span: r.KeySpan(), Message: fmt.Sprintf(".%s is out of scope: it is read from %s", r.Key, r.Base)}
	if from, key, ok := r.Base.Missing(); ok {
		f.Message = fmt.Sprintf(".%s is out of scope: %s has no key %s", r.Key, from, key)
	}
	if _, onDot := r.Node.(*parse.FieldNode); onDot && r.Step == 0 {
		f.Message = fmt.Sprintf(".%s is out of scope: here the dot is %s", r.Key, r.Base)
		if keyword, block := dotMover(r.Site()); block != nil && f.Span.File != nil {
			f.Message = fmt.Sprintf(".%s is out of scope: in this %s the dot is %s", r.Key, keyword, r.Base)
			f.Related = []lint.Related{lint.Relate(spanIn(r.Frame, block), "the dot moves here")}
		}
	}
	root, everywhere := p.rootIn(r.Frame, r.Key)
	if root == "" || f.Span.File == nil {
		f.Help = "pass the root context in, and read it from there"
		return f
	}
	chain := r.Span()
	f.Help = "write " + root + chain.File.Span(f.Span.Start, chain.End).Text()
	f.Fix = rewrite(chain.File.Span(chain.Start, f.Span.End), root+"."+r.Key, fails && everywhere && p.alwaysWrong(r))
	return f
}

// alwaysWrong reports whether a read cannot have worked for another caller.
func (p *Pass) alwaysWrong(r *flow.Read) bool {
	return p.everyArg(r.Frame, r.Frame.Arg.Same) || !slices.ContainsFunc(r.Frame.Arg.Entries, func(entry flow.Entry) bool { return entry.Value.Same(r.Base) })
}

// dotMover returns the innermost with or range in whose first arm the site stands.
func dotMover(site flow.Site) (keyword string, block parse.Node) {
	var below parse.Node
	for _, n := range site.Ancestors() {
		if with, ok := n.(*parse.WithNode); ok && below == with.List {
			return "with", n
		} else if loop, ok := n.(*parse.RangeNode); ok && below == loop.List {
			return "range", n
		}
		below = n
	}
	return "", nil
}

// checkTplContext judges the context of text that the analysis cannot read.
func checkTplContext(p *Pass, call *flow.Call) {
	if len(call.Args) != 2 || call.Args[1].IsRoot() || call.Callee != nil || !call.Args[0].Has(flow.Variable) {
		return
	}
	p.Flow.Arms(call.Args[1], call.When, func(context *flow.Value, when cond.Cond) {
		from, _, missing := context.Missing()
		if missing && slices.ContainsFunc(from.Entries, func(entry flow.Entry) bool { return entry.Spread }) {
			return // not all of its keys are known
		}
		if !missing && !context.Kinds.Is(values.Scalar|values.List) && (!context.Same(call.Args[0]) || context.Kinds == values.Nil) {
			return
		}
		w := wrongContext{value: context, asRoot: true, effect: "cannot reach .Values or .Release from the text that it gives to tpl"}
		w.at, w.Severity = flow.Place{Frame: call.Frame, Node: call.Node, When: when}, lint.Warning
		p.reportContext(w, func() lint.Finding {
			f := lint.Finding{Span: call.ArgSpan(1), Message: fmt.Sprintf("tpl gets %s as its context, so the text cannot read .Values or .Release", context)}
			if root, _ := p.rootIn(call.Frame, "Values"); root != "" {
				f.Help, f.Fix = "write "+root, rewrite(f.Span, root, false)
			}
			return f
		})
	})
}
