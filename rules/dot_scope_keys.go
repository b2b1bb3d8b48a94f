package rules

import (
	"fmt"
	"slices"
	"strconv"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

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
	p.reportFault(fault{at: call.Place, Finding: lint.Finding{
		Severity: lint.Warning, Span: span,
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
