package rules

import (
	"fmt"
	"go/token"
	"slices"
	"strconv"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/rules/lint"
)

// wrongContext is the use of a value as a context that it cannot serve as.
type wrongContext struct {
	fault
	value *flow.Value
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
	if flow.IsRootKey(w.missing) {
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
func (p *Pass) reportContext(w wrongContext, here func() lint.Finding) {
	p.Flow.Routes(w.at.Frame, w.at.When, func(route flow.Route) bool {
		if w.Severity == lint.Warning && slices.ContainsFunc(route.Calls, func(call *flow.Call) bool { return call.Site().Discarded() }) {
			return true
		}
		f := w.fault
		f.culprit = w.value
		switch h, ok := p.traceContext(w, route); {
		case ok:
			f.Finding, f.culprit = p.describeHandover(h), h.value
			if use := w.at.Span(); use.File != nil {
				f.Related = []lint.Related{lint.Relate(use, "it is used here")}
			}
		case here != nil:
			f.Finding = here()
		default:
			return true
		}
		f.Severity = w.Severity
		p.reportOnRoute(f, route)
		return true
	})
}

// traceContext follows a wrong context outwards for as long as it came in through the argument.
func (p *Pass) traceContext(w wrongContext, route flow.Route) (h handover, found bool) {
	for _, call := range route.Calls {
		arg := call.Callee.Arg
		key, held := entryHolding(arg, w.value)
		if from, absent, ok := w.value.Missing(); ok && !held {
			w.value, w.missing = from, absent
			key, held = entryHolding(arg, from)
		}
		if !held || p.helperIsWrong(w, call) {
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
func (p *Pass) helperIsWrong(w wrongContext, call *flow.Call) bool {
	helper := call.Callee
	root, everywhere := p.rootIn(helper, w.object())
	if !w.asRoot || !everywhere || helper.Define == nil || !p.owns(spanIn(helper, bodyOf(helper))) {
		return false
	}
	if w.missing == "" || flow.IsRootKey(w.missing) {
		return true
	}
	// Of two keys that are nearly the same, the slip is the one that is written only once.
	key, near := nearestKey(flow.Operand(call.ArgNode(len(call.Args)-1)), w.missing)
	return root != "$" && (!near || slices.Contains(keysNamedIn(bodyOf(helper)), key.Text) || !p.everyArg(helper, helper.Arg.Same))
}

// entryHolding reports whether an argument is the value, or holds it, and then under which key.
func entryHolding(arg, v *flow.Value) (key string, held bool) {
	isValue := func(whole *flow.Value) (found bool) {
		whole.Search(0, func(part *flow.Value) bool {
			found = found || part.Same(v)
			return !found && part.Form == flow.Choice
		})
		return found
	}
	if isValue(arg) {
		return "", true
	}
	for _, entry := range arg.Entries {
		if arg.Name == "" && isValue(entry.Value) {
			return entry.Key, true
		}
	}
	return "", false
}

// rootIn returns an expression for something in the frame's argument that has
// a built-in object, or "", and whether that holds for every caller.
func (p *Pass) rootIn(frame *flow.Frame, object string) (root string, everywhere bool) {
	if root = pathToRoot(frame.Arg, object); root == "" {
		return "", false
	}
	return root, p.everyArg(frame, func(arg *flow.Value) bool { return pathToRoot(arg, object) == root })
}

func pathToRoot(arg *flow.Value, object string) string {
	has := func(v *flow.Value) bool {
		return v.Form == flow.Dict && slices.ContainsFunc(v.Entries, func(entry flow.Entry) bool {
			return entry.Key == object || entry.Spread && entry.Value.IsRoot()
		})
	}
	if has(arg) {
		return "$"
	}
	for i, entry := range arg.Entries {
		switch {
		case !entry.Value.IsRoot():
		case arg.Form == flow.List:
			return fmt.Sprintf("(index $ %d)", i)
		case token.IsIdentifier(entry.Key):
			return "$." + entry.Key
		default:
			return fmt.Sprintf("(index $ %q)", entry.Key)
		}
	}
	return ""
}

func (p *Pass) describeHandover(h handover) lint.Finding {
	call, last := h.call, len(h.call.Args)-1
	callee, given := "tpl", "its context"
	if call.Callee.Define != nil {
		callee = strconv.Quote(call.Callee.Define.Name)
	}
	f := lint.Finding{Span: call.ArgSpan(last)}
	written := flow.Operand(call.ArgNode(last))
	if _, value := dictEntry(written, h.key); value != nil {
		f.Span, written = spanIn(call.Frame, value), flow.Operand(value)
	}
	if h.key != "" {
		given = strconv.Quote(h.key)
	}
	f.Message = fmt.Sprintf("%s gets %s as %s, so it %s", callee, h.value, given, h.effect)
	if h.missing != "" {
		f.Message = fmt.Sprintf("%s gets %s as %s, which has no .%s, so it %s", callee, h.value, given, h.missing, h.effect)
	}
	if h.missing != "" && !flow.IsRootKey(h.missing) {
		f.Help = fmt.Sprintf("pass a dict with the key %q", h.missing)
		if key, ok := nearestKey(written, h.missing); ok {
			f.Span = spanIn(call.Frame, key)
			f.Help, f.Fix = fmt.Sprintf("write %q in the place of %s", h.missing, key.Quoted), rewrite(f.Span, strconv.Quote(h.missing), false)
		}
		return f
	}
	root, everywhere := p.rootIn(call.Frame, h.object())
	switch {
	case written.Type() == parse.NodeCommand && h.value.Form == flow.Dict && root != "" && h.missing != "":
		f.Help = fmt.Sprintf("pass %s, or add %q %[1]s.%[2]s to the dict", root, h.missing)
	case root == "":
		f.Help = "pass the root context"
	case written == call.Node:
		f.Help = "pass " + root + " after the name"
	default:
		safe := h.Severity == lint.Error && h.always && everywhere && p.everyArg(call.Frame, call.Frame.Arg.Same) &&
			(h.key != "" || !readsOwnKeys(call.Callee))
		f.Help, f.Fix = "write "+root, rewrite(f.Span, root, safe)
	}
	return f
}

// readsOwnKeys reports whether a body reads any field that the root would not give it.
func readsOwnKeys(frame *flow.Frame) bool {
	return anyNode(bodyOf(frame), func(n parse.Node) bool {
		field, ok := n.(*parse.FieldNode)
		return ok && !flow.IsRootKey(field.Ident[0])
	})
}
