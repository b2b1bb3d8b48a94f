package rules

import (
	"maps"
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// renderFails predicts that the render stops at the fault, with an error that holds the text.
func renderFails(expect string) lint.Claim {
	return lint.Claim{Stage: lint.StageRender, Expect: expect}
}

// prints predicts that a call's result shows the text in the output. It predicts nothing
// where a function or a helper's caller may change the result first.
func prints(call *flow.Call, expect string) lint.Claim {
	if len(call.Frame.Callers) > 0 || !isPrinted(call) {
		return lint.Claim{}
	}
	return lint.Claim{Stage: lint.StageOutput, Expect: expect}
}

// isPrinted reports whether the call's result is what its action prints, quoted or not.
func isPrinted(call *flow.Call) bool {
	for _, n := range call.Site().Ancestors() {
		switch n := n.(type) {
		case *parse.PipeNode:
			if len(n.Decl) > 0 || slices.ContainsFunc(n.Cmds, func(c *parse.CommandNode) bool {
				return c != call.Node && c.Pos > call.Node.Position() && !onlyPrints(c)
			}) {
				return false
			}
		case *parse.CommandNode:
			if !onlyPrints(n) {
				return false
			}
		default:
			return n.Type() == parse.NodeAction
		}
	}
	return false
}

func onlyPrints(command *parse.CommandNode) bool {
	return slices.Contains([]string{"", "quote", "squote", "toString", "toYaml", "toJson"}, flow.FuncOf(command))
}

// rewrite returns a fix of one edit, or nil for text that stands in no file.
func rewrite(span source.Span, text string, safe bool) *lint.Fix {
	if span.File == nil {
		return nil
	}
	return &lint.Fix{Description: "write " + text, Safe: safe, Edits: []lint.Edit{lint.Replace(span, text)}}
}

// spanIn returns the place of a node of the frame.
func spanIn(frame *flow.Frame, n parse.Node) source.Span {
	return flow.Site{Template: frame.Template, Node: n}.Span()
}

// calledFuncs returns the names under which Flow.Calls has any calls, sorted.
func (p *Pass) calledFuncs() []string { return slices.Sorted(maps.Keys(p.Flow.Calls)) }

// everyArg reports whether each argument that the frame's body is ever run with passes a test.
func (p *Pass) everyArg(frame *flow.Frame, passes func(*flow.Value) bool) bool {
	for _, name := range []string{"include", "template", "tpl"} {
		for _, call := range p.Flow.Calls[name] {
			if callee := call.Callee; callee != nil && callee.Template == frame.Template && bodyOf(callee) == bodyOf(frame) && !passes(callee.Arg) {
				return false
			}
		}
	}
	return passes(frame.Arg)
}

func bodyOf(frame *flow.Frame) *parse.ListNode {
	if frame.Define != nil {
		return frame.Define.Body
	}
	return frame.Template.Tree().Root
}

// spot is what a remark is made about once: a node of this chart, or a whole vendored chart.
type spot struct {
	node    parse.Node
	library *chart.Chart
}

func spotOf(at flow.Place) spot {
	if owner := at.Frame.Template.Chart; owner != nil && owner.Vendored {
		return spot{library: owner}
	}
	return spot{node: at.Node}
}

// remark reports something that is true of a place whoever calls it. A place
// in a vendored chart is shown at a call that leads there.
func (p *Pass) remark(at flow.Place, f lint.Finding) (reported bool) {
	p.Flow.Routes(at.Frame, at.When, func(route flow.Route) bool {
		if inner := at.Span(); inner.File != nil && !p.owns(inner) {
			i := slices.IndexFunc(route.Calls, func(call *flow.Call) bool { return p.owns(call.Span()) })
			if i < 0 {
				return true
			}
			f.Span, f.Related = route.Calls[i].Span(), []lint.Related{lint.Relate(inner, "it happens here")}
		}
		reported = p.reportOnRoute(fault{Finding: f, at: at}, route)
		return !reported
	})
	return reported
}
