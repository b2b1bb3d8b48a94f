package template

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/scope"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

// checkMisspeltKeys reports a key of a helper's dict that the helper never names, when it reads a near one that the dict lacks.
func checkMisspeltKeys(p *lint.Pass) {
	vocabulary := map[*chart.Define][]string{}
	for _, name := range []string{"include", "template"} {
		for _, call := range p.Flow.Calls[name] {
			if call.Callee == nil || !call.Context().IsOwnDict() {
				continue
			}
			define := call.Callee.Define
			if vocabulary[define] == nil {
				vocabulary[define] = scope.KeysNamedIn(define.Body)
			}
			for _, key := range call.Context().Fields() {
				if !slices.Contains(vocabulary[define], key) {
					reportMisspeltKey(p, call, key, vocabulary[define])
				}
			}
		}
	}
}

func reportMisspeltKey(p *lint.Pass, call *flow.Call, name string, read []string) {
	written := syntax.Operand(call.ArgNode(len(call.Args) - 1))
	key, _ := scope.DictEntry(written, name)
	if key == nil {
		return
	}
	meant, near := spell.Nearest(name, read)
	if other, _ := scope.DictEntry(written, meant); !near || other != nil || sym.IsRootKey(meant) || !p.Chart.Owns(call.Span()) {
		return
	}
	span := call.Frame.SpanOf(key)
	p.ReportFault(lint.Fault{At: call.Place, Finding: lint.Finding{
		Severity: lint.Warning, Span: span,
		Message: fmt.Sprintf("%q reads .%s and never .%s, so this entry is lost", call.Callee.Define.Name, meant, name),
		Help:    fmt.Sprintf("write %q", meant), Fix: lint.Rewrite(span, strconv.Quote(meant), false),
	}})
}
