package template

import (
	"fmt"
	regexpsyntax "regexp/syntax"
	"strings"
	"text/template/parse"

	"github.com/Masterminds/semver/v3"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

// callFails reports a call that fails whenever it runs.
func callFails(p *lint.Pass, call *flow.Call, message, help string) {
	p.ReportFault(lint.Fault{Finding: lint.Finding{Message: message, Help: help}, At: call.Place, Predicts: lint.RenderFails("")})
}

func checkRangeTarget(p *lint.Pass, call *flow.Call) {
	p.Flow.Typings(call.Args[0], call.When, values.Bool|values.Float|values.String, func(t sym.Typing) {
		f := lint.Finding{Message: "range fails on " + describeTyping(t), Help: "give it a list or a map"}
		if t.Kind == values.Float {
			f.Help = "to count, write until (int …)"
		}
		reportTyping(p, call, t, f)
	})
}

func checkCalledValue(p *lint.Pass, call *flow.Call) {
	head := call.Node.(*parse.CommandNode).Args[0]
	if head.Type() == parse.NodeNil {
		callFails(p, call, "nil can only be the argument of a function, and fails on its own", `write "" for an empty value`)
		return
	}
	callFails(p, call, fmt.Sprintf("%s is not a function, and fails when it is given %s", head, countArguments(len(call.Args))),
		"look for a missing function name, pipe or pair of parentheses")
}

func checkMethodCall(p *lint.Pass, call *flow.Call) {
	if len(call.Args) != 1 {
		reportCount(p, call, "1")
		return
	}
	p.Flow.Typings(call.Args[0], call.When, values.Any&^values.String, func(t sym.Typing) {
		reportTyping(p, call, t, lint.Finding{Message: fmt.Sprintf("%s takes a string, and fails on %s", call.Func, describeTyping(t))})
	})
}

// checkIndexKey checks the first key of index: a map takes a string, and a list or a string an integer.
func checkIndexKey(p *lint.Pass, call *flow.Call) {
	if len(call.Args) < 2 {
		return
	}
	checkPosition(p, call)
	refusers := values.List | values.String
	if key := call.Args[1]; key.Kinds == values.Int {
		refusers = values.Map
	} else if key.Kinds != values.String {
		return
	}
	p.Flow.Typings(call.Args[0], call.When, refusers, func(t sym.Typing) {
		reportTyping(p, call, t, lint.Finding{Message: fmt.Sprintf("index cannot use %s as a key of %s", call.Args[1].Kinds, describeTyping(t))})
	})
}

func checkDigTarget(p *lint.Pass, call *flow.Call) {
	target, written := call.Context(), syntax.Operand(call.ArgNode(len(call.Args)-1))
	keys := syntax.Keys(written)
	if target.IsRoot() || target.IsPath() && (target.Node.Parent == nil || len(keys) > 0 && keys[len(keys)-1] == "Values" && target.Node.Key != "Values") {
		callFails(p, call, fmt.Sprintf("dig takes a plain map, and fails on %s, which has a type of its own", target), fmt.Sprintf("write %s.AsMap", strings.TrimSuffix(written.String(), ".")))
	}
}

func checkRecursion(p *lint.Pass, call *flow.Call) {
	if call.Func == "tpl" {
		checkTplText(p, call)
	}
	if call.Endless {
		p.ReportFault(lint.Fault{At: call.Place, Predicts: lint.RenderFails(""), Finding: lint.Finding{
			Message: "this calls a template that is already running, and nothing ends the recursion",
		}})
	}
}

func checkTplText(p *lint.Pass, call *flow.Call) {
	if call.Refused != nil && len(call.Refused.Problems) > 0 {
		text := call.Args[0].Bare()
		f := lint.Fault{At: p.Under(call.Place, p.Flow.Unchanged(text)), Culprit: text, Predicts: lint.RenderFails("error calling tpl")}
		f.Message = fmt.Sprintf("tpl cannot parse %s: %s", text, call.Refused.Problems[0].Message)
		f.UseKnown(text.Node, nil)
		p.ReportFault(f)
	}
}

// checkPosition checks a constant position in a list against the length of its default.
func checkPosition(p *lint.Pass, call *flow.Call) {
	list := call.Args[0]
	position, isNumber := call.Args[1].Const.(int)
	if !list.IsPath() || !isNumber || !syntax.IsLiteral(call.ArgNode(1)) {
		return
	}
	if items, isList := list.Node.Default.([]any); isList && position >= len(items) {
		short := p.Flow.Conds.And(p.Flow.Unchanged(list), p.Flow.PathAtLeast(list.Node, len(items)+1).Not())
		f := lint.Fault{At: p.Under(call.Place, short), Culprit: list, Predicts: lint.RenderFails("out of range")}
		f.Message = fmt.Sprintf("index fails on position %d of %s, whose length is %d by default", position, list, len(items))
		f.UseKnown(list.Node, nil)
		p.ReportFault(f)
	}
}

func checkIndentWidth(p *lint.Pass, call *flow.Call) {
	switch width, _ := call.Args[0].Const.(int); {
	case width < 0:
		callFails(p, call, fmt.Sprintf("%s fails on the negative width %d", call.Func, width), "")
	case width > flow.MaxIndent:
		p.ReportFault(lint.Fault{At: call.Place, Finding: lint.Finding{
			Severity: lint.Warning,
			Message:  fmt.Sprintf("%s puts %d spaces before each line; past %d the output is not checked", call.Func, width, flow.MaxIndent),
		}})
	}
}

func checkDivisor(p *lint.Pass, call *flow.Call) {
	if divisor := call.Args[1]; divisor.Const == 0 && syntax.IsLiteral(call.ArgNode(1)) {
		callFails(p, call, call.Func+" by zero fails", "")
	}
}

// constantCheck returns the check of a function that parses some of its arguments, or nil.
func constantCheck(name string) func(*lint.Pass, *flow.Call) {
	pattern := &grammar{what: "regular expression", parse: func(s string) error { _, err := regexpsyntax.Parse(s, regexpsyntax.Perl); return err }}
	constraint := &grammar{what: "version constraint", parse: func(s string) error { _, err := semver.NewConstraint(s); return err }}
	version := &grammar{what: "version", parse: func(s string) error { _, err := semver.NewVersion(s); return err }}
	switch {
	case name == "semver":
		return func(p *lint.Pass, call *flow.Call) { version.check(p, call, 0) }
	case name == "semverCompare":
		return func(p *lint.Pass, call *flow.Call) { constraint.check(p, call, 0); version.check(p, call, 1) }
	case name != "regexQuoteMeta" && (strings.HasPrefix(name, "regex") || strings.HasPrefix(name, "mustRegex")):
		return func(p *lint.Pass, call *flow.Call) { pattern.check(p, call, 0) }
	}
	return nil
}

// grammar is a language that an argument must be written in.
type grammar struct {
	what  string
	parse func(string) error
	seen  map[string]error
}

func (g *grammar) check(p *lint.Pass, call *flow.Call, i int) {
	if i >= len(call.Args) || call.Args[i].Has(sym.KubeVersion) {
		return
	}
	for _, c := range p.Flow.Cases(call.Args[i]) {
		value, _ := p.Flow.Default(c.Value)
		text, known := value.(string)
		// An empty default is for the user to fill.
		if !known || text == "" && !c.Value.IsConst() || g.refusal(text) == nil {
			continue
		}
		f := lint.Fault{At: p.Under(call.Place, p.Flow.Conds.And(c.When, p.Flow.Unchanged(c.Value))), Culprit: c.Value}
		f.Message, f.Predicts = fmt.Sprintf("%s fails on %q, which is not a %s: %v", call.Func, text, g.what, g.refusal(text)), lint.RenderFails("")
		if call.Func == "regexMatch" {
			f.Severity, f.Predicts = lint.Warning, lint.Claim{}
			f.Message = fmt.Sprintf("regexMatch never matches with %q, which is not a %s: %v", text, g.what, g.refusal(text))
		}
		p.ReportFault(f)
	}
}

func (g *grammar) refusal(text string) error {
	err, ok := g.seen[text]
	if !ok {
		if g.seen == nil {
			g.seen = map[string]error{}
		}
		err = g.parse(text)
		g.seen[text] = err
	}
	return err
}
