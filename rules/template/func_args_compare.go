package template

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

func checkComparison(p *lint.Pass, call *flow.Call) {
	first := call.Args[0]
	for _, other := range call.Args[1:] {
		if first.Kinds.Is(values.String) && other.Kinds.Is(values.String) {
			checkVersionOrder(p, call, first, other)
			continue
		}
		checkValuesNumber(p, call, first, other)
		checkValuesNumber(p, call, other, first)
		p.Flow.Typings(first, call.When, values.Any, func(a sym.Typing) {
			p.Flow.Typings(other, a.When, values.Any&^a.Kind, func(b sym.Typing) {
				reportMixedComparison(p, call, a, b)
			})
		})
	}
}

func reportMixedComparison(p *lint.Pass, call *flow.Call, a, b sym.Typing) {
	f := lint.Finding{
		Message: fmt.Sprintf("%s cannot compare %s, with %s", call.Func, describeTyping(a), describeTyping(b)),
		Help:    "convert both with toString",
	}
	// int makes 0 of a word or a list, which would then equal a count of 0.
	if isOrder := call.Func != "eq" && call.Func != "ne"; (a.Kind | b.Kind).Is(values.Number) || isOrder && (a.Kind|b.Kind).May(values.Number) {
		f.Help = "convert both with int"
	}
	both := a
	if !a.Value.IsPath() {
		both = b
	}
	both.When, both.Given = b.When, slices.Concat(a.Given, b.Given)
	if both.Value.IsPath() && both.Kind == values.Float && a.Kind|b.Kind == values.Number {
		f = floatFromFile(call, both.Value)
	}
	reportTyping(p, call, both, f)
}

func floatFromFile(call *flow.Call, number *sym.Value) lint.Finding {
	return lint.Finding{
		Message: fmt.Sprintf("%s is a float64 when it comes from a values file, and %s cannot compare that with an integer", number, call.Func),
		Help:    "convert it with int",
	}
}

// checkValuesNumber judges a path that is compared with a literal number, for the type that no known value shows.
func checkValuesNumber(p *lint.Pass, call *flow.Call, v, literal *sym.Value) {
	if !literal.IsConst() || !literal.Kinds.May(values.Number) {
		return
	}
	p.Flow.Arms(v, call.When, func(arm *sym.Value, when cond.Cond) {
		if !arm.IsPath() || !arm.Kinds.May(values.Number) {
			return
		}
		t := sym.Typing{Case: sym.Case{When: p.Flow.Conds.And(when, p.Flow.Truth(arm)), Value: arm}}
		if literal.Kinds == values.Int && arm.Node.Default == nil {
			t.When, t.Given = p.Flow.Conds.And(t.When, p.Flow.IsKind(arm, values.Float)), []sym.Assignment{{Node: arm.Node, Value: 1.0}}
			reportTyping(p, call, t, floatFromFile(call, arm))
		} else if literal.Kinds == values.Float && !testsForFloat(call.Site()) {
			reportTyping(p, call, t, lint.Finding{
				Severity: lint.Warning,
				Message:  fmt.Sprintf("%s is an int64 when it comes from --set, and %s cannot compare that with a float", arm, call.Func),
				Help:     "convert it with float64, or convert it with int and compare it with an integer",
			})
		}
	})
}

// testsForFloat reports whether a condition around the site asks for the type float64 by name.
func testsForFloat(site chart.Site) bool {
	return slices.ContainsFunc(site.Ancestors(), func(n parse.Node) bool {
		test, ok := n.(*parse.IfNode)
		return ok && strings.Contains(test.Pipe.String(), `"float64"`)
	})
}

func checkVersionOrder(p *lint.Pass, call *flow.Call, a, b *sym.Value) {
	if call.Func == "eq" || call.Func == "ne" {
		return
	}
	if a.Has(sym.KubeVersion) || b.Has(sym.KubeVersion) || isVersionLiteral(a) && !syntax.IsLiteral(call.ArgNode(1)) || isVersionLiteral(b) && !syntax.IsLiteral(call.ArgNode(0)) {
		p.ReportFault(lint.Fault{At: call.Place, Finding: lint.Finding{
			Severity: lint.Warning,
			Message:  call.Func + " compares these versions as text, in which 10 comes before 9",
			Help:     "write semverCompare",
		}})
	}
}

func isVersionLiteral(v *sym.Value) bool {
	text, _ := v.Str()
	major, minor, _ := strings.Cut(strings.TrimPrefix(text, "v"), ".")
	return major != "" && strings.Trim(major, "0123456789") == "" && strings.IndexAny(minor, "0123456789") == 0
}
