package rules

import (
	"fmt"
	"slices"
	"strconv"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/internal/chart"
	"github.com/chartlint/chartlint/internal/finding"
	"github.com/chartlint/chartlint/internal/spell"
	"github.com/chartlint/chartlint/internal/syntax"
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
func (p *Pass) reportContext(w wrongContext, here func() finding.Finding) {
	p.Flow.Routes(w.at.Frame, w.at.When, func(route flow.Route) bool {
		if w.Severity == finding.Warning && slices.ContainsFunc(route.Calls, func(call *flow.Call) bool { return call.Site().Discarded() }) {
			return true
		}
		f := w.fault
		f.culprit = w.value
		switch h, ok := p.traceContext(w, route); {
		case ok:
			f.Finding, f.culprit = p.describeHandover(h), h.value
			if use := w.at.Span(); use.File != nil {
				f.Related = []finding.Related{finding.Relate(use, "it is used here")}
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
		case plainKey(entry.Key):
			return "$." + entry.Key
		default:
			return fmt.Sprintf("(index $ %q)", entry.Key)
		}
	}
	return ""
}

func plainKey(key string) bool {
	tree := syntax.Parse("{{." + key + "}}")
	return len(tree.Problems) == 0 && slices.Equal(flow.Keys(flow.Operand(tree.Root.Nodes[0].(*parse.ActionNode).Pipe)), []string{key})
}

func (p *Pass) describeHandover(h handover) finding.Finding {
	call, last := h.call, len(h.call.Args)-1
	callee, given := "tpl", "its context"
	if call.Callee.Define != nil {
		callee = strconv.Quote(call.Callee.Define.Name)
	}
	f := finding.Finding{Span: call.ArgSpan(last)}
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
		safe := h.Severity == finding.Error && h.always && everywhere && p.everyArg(call.Frame, call.Frame.Arg.Same) &&
			(h.key != "" || !readsOwnKeys(call.Callee))
		f.Help, f.Fix = "write "+root, rewrite(f.Span, root, safe)
	}
	return f
}

// readsOwnKeys reports whether a body reads any field that the root would not give it.
func readsOwnKeys(frame *flow.Frame) (reads bool) {
	syntax.Walk(bodyOf(frame), func(n parse.Node) bool {
		field, ok := n.(*parse.FieldNode)
		reads = reads || ok && !flow.IsRootKey(field.Ident[0])
		return !reads
	})
	return reads
}

// dictKeys returns the literal keys of a call of dict, each with the node of its value.
func dictKeys(n parse.Node) (keys []*parse.StringNode, entries []parse.Node) {
	command, ok := n.(*parse.CommandNode)
	if !ok || flow.FuncOf(command) != "dict" {
		return nil, nil
	}
	for i := 1; i+1 < len(command.Args); i += 2 {
		if key, ok := command.Args[i].(*parse.StringNode); ok {
			keys, entries = append(keys, key), append(entries, command.Args[i+1])
		}
	}
	return keys, entries
}

func dictEntry(n parse.Node, name string) (*parse.StringNode, parse.Node) {
	keys, entries := dictKeys(n)
	if i := slices.IndexFunc(keys, func(key *parse.StringNode) bool { return key.Text == name }); i >= 0 {
		return keys[i], entries[i]
	}
	return nil, nil
}

// nearestKey returns the key of a call of dict that is a slip for name.
func nearestKey(n parse.Node, name string) (*parse.StringNode, bool) {
	keys, _ := dictKeys(n)
	for _, key := range keys {
		if _, near := spell.Nearest(key.Text, []string{name}); near {
			return key, true
		}
	}
	return nil, false
}

// checkMisspeltKeys reports a key of a helper's dict that the helper never names, when it reads a near one that the dict lacks.
func checkMisspeltKeys(p *Pass) {
	vocabulary := map[*chart.Define][]string{}
	for _, name := range []string{"include", "template"} {
		for _, call := range p.Flow.Calls[name] {
			if call.Callee == nil || call.Context().Form != flow.Dict || call.Context().Name != "" {
				continue
			}
			define := call.Callee.Define
			if vocabulary[define] == nil {
				vocabulary[define] = keysNamedIn(define.Body)
			}
			for _, entry := range call.Context().Entries {
				if !entry.Spread && !slices.Contains(vocabulary[define], entry.Key) {
					reportMisspeltKey(p, call, entry.Key, vocabulary[define])
				}
			}
		}
	}
}

func reportMisspeltKey(p *Pass, call *flow.Call, name string, read []string) {
	written := flow.Operand(call.ArgNode(len(call.Args) - 1))
	key, _ := dictEntry(written, name)
	if key == nil {
		return
	}
	meant, near := spell.Nearest(name, read)
	if other, _ := dictEntry(written, meant); !near || other != nil || flow.IsRootKey(meant) || !p.owns(call.Span()) {
		return
	}
	span := spanIn(call.Frame, key)
	p.reportFault(fault{at: call.Place, Finding: finding.Finding{
		Severity: finding.Warning, Span: span,
		Message: fmt.Sprintf("%q reads .%s and never .%s, so this entry is lost", call.Callee.Define.Name, meant, name),
		Help:    fmt.Sprintf("write %q", meant), Fix: rewrite(span, strconv.Quote(meant), false),
	}})
}

// keysNamedIn returns the first keys of a body's field chains, and the keys that it may ask for by a string.
func keysNamedIn(body *parse.ListNode) []string {
	names := []string{}
	add := func(name string) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	syntax.Walk(body, func(n parse.Node) bool {
		if keys := flow.Keys(n); len(keys) > 0 {
			add(keys[0])
		} else if command, ok := n.(*parse.CommandNode); ok && slices.Contains([]string{"index", "get", "hasKey", "dig", "pluck"}, flow.FuncOf(command)) {
			for _, arg := range command.Args {
				if text, ok := arg.(*parse.StringNode); ok {
					add(text.Text)
				}
			}
		}
		return true
	})
	return names
}
