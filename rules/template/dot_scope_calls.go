package template

import (
	"fmt"
	"slices"
	"strconv"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/scope"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

// wrongContext is the use of a value as a context that it cannot serve as.
type wrongContext struct {
	lint.Fault
	value *sym.Value
	// missing is the key that the value lacks. It is empty when any key may be asked for.
	missing string
	// asRoot is set when it is the root context that is wanted.
	asRoot bool
	// effect says what becomes of the helper.
	effect string
	// always is set when the use happens whenever its frame runs.
	always bool
}

// object returns the built-in object that a context must have to serve.
func (w wrongContext) object() string {
	if sym.IsRootKey(w.missing) {
		return w.missing
	}
	return "Values"
}

// handover is the call at which a wrong context is written.
type handover struct {
	wrongContext
	call *flow.Call
	// key is the entry of the call's dict that holds the value. It is empty when the value is the whole argument.
	key string
}

// reportContext reports a wrong context at each call that writes it. Where no call
// does, it reports what here returns, if there is such a function.
func reportContext(p *lint.Pass, w wrongContext, here func() lint.Finding) {
	p.Reach.Routes(w.At.Frame, w.At.When, func(route reach.Route) bool {
		if w.Severity == lint.Warning && slices.ContainsFunc(route.Calls, func(call *flow.Call) bool { return call.Site().Discarded() }) {
			return true
		}
		f := w.Fault
		f.Culprit = w.value
		switch h, ok := traceContext(p, w, route); {
		case ok:
			f.Finding, f.Culprit = describeHandover(p, h), h.value
			if use := w.At.Span(); use.File != nil {
				f.Related = []lint.Related{lint.Relate(use, "it is used here")}
			}
		case here != nil:
			f.Finding = here()
		default:
			return true
		}
		f.Severity, f.Via = w.Severity, &route
		p.ReportFault(f)
		return true
	})
}

// traceContext follows a wrong context outwards for as long as it came in through the argument.
func traceContext(p *lint.Pass, w wrongContext, route reach.Route) (h handover, found bool) {
	for _, call := range route.Calls {
		arg := call.Callee.Arg
		key, held := scope.EntryHolding(arg, w.value)
		if from, absent, ok := w.value.Missing(); ok && !held {
			w.value, w.missing = from, absent
			key, held = scope.EntryHolding(arg, from)
		}
		if !held || helperIsWrong(p, w, call) {
			break
		}
		if found {
			w.always = w.always && h.call.When == cond.True
		}
		h, found = handover{w, call, key}, true
	}
	return h, found
}

// helperIsWrong reports whether every caller gives a helper the root, and the helper looks for it in the wrong place.
func helperIsWrong(p *lint.Pass, w wrongContext, call *flow.Call) bool {
	helper := call.Callee
	root, everywhere := p.Scope.RootIn(helper, w.object())
	if !w.asRoot || !everywhere || helper.Define == nil || !p.Chart.Owns(helper.SpanOf(helper.Body())) {
		return false
	}
	if w.missing == "" || sym.IsRootKey(w.missing) {
		return true
	}
	// Of two keys that are nearly the same, the slip is the one that is written only once.
	key, near := scope.NearestKey(syntax.Operand(call.ArgNode(len(call.Args)-1)), w.missing)
	return root != "$" && (!near || slices.Contains(scope.KeysNamedIn(helper.Body()), key.Text) || !p.Scope.EveryArg(helper, helper.Arg.Same))
}

func describeHandover(p *lint.Pass, h handover) lint.Finding {
	call, last := h.call, len(h.call.Args)-1
	callee, given := "tpl", "its context"
	if call.Callee.Define != nil {
		callee = strconv.Quote(call.Callee.Define.Name)
	}
	f := lint.Finding{Span: call.ArgSpan(last)}
	written := syntax.Operand(call.ArgNode(last))
	if _, value := scope.DictEntry(written, h.key); value != nil {
		f.Span, written = call.Frame.SpanOf(value), syntax.Operand(value)
	}
	if h.key != "" {
		given = strconv.Quote(h.key)
	}
	f.Message = fmt.Sprintf("%s gets %s as %s, so it %s", callee, h.value, given, h.effect)
	if h.missing != "" {
		f.Message = fmt.Sprintf("%s gets %s as %s, which has no .%s, so it %s", callee, h.value, given, h.missing, h.effect)
	}
	if h.missing != "" && !sym.IsRootKey(h.missing) {
		f.Help = fmt.Sprintf("pass a dict with the key %q", h.missing)
		if key, ok := scope.NearestKey(written, h.missing); ok {
			f.Span = call.Frame.SpanOf(key)
			f.Help, f.Fix = fmt.Sprintf("write %q in the place of %s", h.missing, key.Quoted), lint.Rewrite(f.Span, strconv.Quote(h.missing), false)
		}
		return f
	}
	root, everywhere := p.Scope.RootAt(call.Place, h.object())
	switch {
	case written.Type() == parse.NodeCommand && h.value.IsDict() && root != "" && h.missing != "":
		f.Help = fmt.Sprintf("pass %s, or add %q %[1]s.%[2]s to the dict", root, h.missing)
	case root == "":
		f.Help = "pass the root context"
	case written == call.Node:
		f.Help = "pass " + root + " after the name"
	default:
		safe := h.Severity == lint.Error && h.always && everywhere && p.Scope.EveryArg(call.Frame, call.Frame.Arg.Same) &&
			(h.key != "" || !scope.ReadsOwnKeys(call.Callee))
		f.Help, f.Fix = "write "+root, lint.Rewrite(f.Span, root, safe)
	}
	return f
}
