package rules

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"text/template/parse"

	"github.com/Masterminds/semver/v3"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

// callFails reports a call that fails whenever it runs.
func (p *Pass) callFails(call *flow.Call, message, help string) {
	p.reportFault(fault{Finding: lint.Finding{Message: message, Help: help}, at: call.Place, claim: renderFails("")})
}

func checkRangeTarget(p *Pass, call *flow.Call) {
	p.Flow.Typings(call.Args[0], call.When, values.Bool|values.Float|values.String, func(t flow.Typing) {
		f := lint.Finding{Message: "range fails on " + describeTyping(t), Help: "give it a list or a map"}
		if t.Kind == values.Float {
			f.Help = "to count, write until (int …)"
		}
		p.reportTyping(call, t, f)
	})
}

func checkCalledValue(p *Pass, call *flow.Call) {
	head := call.Node.(*parse.CommandNode).Args[0]
	if head.Type() == parse.NodeNil {
		p.callFails(call, "nil can only be the argument of a function, and fails on its own", `write "" for an empty value`)
		return
	}
	p.callFails(call, fmt.Sprintf("%s is not a function, and fails when it is given %s", head, countArguments(len(call.Args))),
		"look for a missing function name, pipe or pair of parentheses")
}

func checkMethodCall(p *Pass, call *flow.Call) {
	if len(call.Args) != 1 {
		reportCount(p, call, "1")
		return
	}
	p.Flow.Typings(call.Args[0], call.When, values.Any&^values.String, func(t flow.Typing) {
		p.reportTyping(call, t, lint.Finding{Message: fmt.Sprintf("%s takes a string, and fails on %s", call.Func, describeTyping(t))})
	})
}

// checkIndexKey checks the first key of index: a map takes a string, and a list or a string an integer.
func checkIndexKey(p *Pass, call *flow.Call) {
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
	p.Flow.Typings(call.Args[0], call.When, refusers, func(t flow.Typing) {
		p.reportTyping(call, t, lint.Finding{Message: fmt.Sprintf("index cannot use %s as a key of %s", call.Args[1].Kinds, describeTyping(t))})
	})
}

func checkDigTarget(p *Pass, call *flow.Call) {
	target, written := call.Context(), flow.Operand(call.ArgNode(len(call.Args)-1))
	keys := flow.Keys(written)
	if target.IsRoot() || target.Form == flow.Ref && (target.Node.Parent == nil || len(keys) > 0 && keys[len(keys)-1] == "Values" && target.Node.Key != "Values") {
		p.callFails(call, fmt.Sprintf("dig takes a plain map, and fails on %s, which has a type of its own", target), fmt.Sprintf("write %s.AsMap", strings.TrimSuffix(written.String(), ".")))
	}
}

func checkRecursion(p *Pass, call *flow.Call) {
	if call.Func == "tpl" {
		checkTplText(p, call)
	}
	if call.Endless {
		p.reportFault(fault{at: call.Place, certain: true, claim: renderFails(""), Finding: lint.Finding{
			Message: "this calls a template that is already running, and nothing ends the recursion",
		}})
	}
}

func checkTplText(p *Pass, call *flow.Call) {
	if call.Refused != nil && len(call.Refused.Problems) > 0 {
		text := call.Args[0].Bare()
		f := fault{at: p.under(call.Place, p.Flow.Unchanged(text)), culprit: text, claim: renderFails("error calling tpl")}
		f.Message = fmt.Sprintf("tpl cannot parse %s: %s", text, call.Refused.Problems[0].Message)
		f.useKnown(text.Node, nil)
		p.reportFault(f)
	}
}

// checkPosition checks a constant position in a list against the length of its default.
func checkPosition(p *Pass, call *flow.Call) {
	list := call.Args[0]
	position, isNumber := call.Args[1].Const.(int)
	if list.Form != flow.Ref || !isNumber || !isLiteral(call.ArgNode(1)) {
		return
	}
	if items, isList := list.Node.Default.([]any); isList && position >= len(items) {
		short := p.Flow.Conds.And(p.Flow.Unchanged(list), p.Flow.AtLeast(list.Node, len(items)+1).Not())
		f := fault{at: p.under(call.Place, short), culprit: list, certain: true, claim: renderFails("out of range")}
		f.Message = fmt.Sprintf("index fails on position %d of %s, whose length is %d by default", position, list, len(items))
		f.useKnown(list.Node, nil)
		p.reportFault(f)
	}
}

func checkIndentWidth(p *Pass, call *flow.Call) {
	switch width, _ := call.Args[0].Const.(int); {
	case width < 0:
		p.callFails(call, fmt.Sprintf("%s fails on the negative width %d", call.Func, width), "")
	case width > flow.MaxIndent:
		p.reportFault(fault{at: call.Place, Finding: lint.Finding{
			Severity: lint.Warning,
			Message:  fmt.Sprintf("%s puts %d spaces before each line; past %d the output is not checked", call.Func, width, flow.MaxIndent),
		}})
	}
}

func checkDivisor(p *Pass, call *flow.Call) {
	if divisor := call.Args[1]; divisor.Const == 0 && isLiteral(call.ArgNode(1)) {
		p.callFails(call, call.Func+" by zero fails", "")
	}
}

// constantCheck returns the check of a function that parses some of its arguments, or nil.
func constantCheck(name string) func(*Pass, *flow.Call) {
	pattern := &grammar{what: "regular expression", parse: func(s string) error { _, err := syntax.Parse(s, syntax.Perl); return err }}
	constraint := &grammar{what: "version constraint", parse: func(s string) error { _, err := semver.NewConstraint(s); return err }}
	version := &grammar{what: "version", parse: func(s string) error { _, err := semver.NewVersion(s); return err }}
	switch {
	case name == "semver":
		return func(p *Pass, call *flow.Call) { version.check(p, call, 0) }
	case name == "semverCompare":
		return func(p *Pass, call *flow.Call) { constraint.check(p, call, 0); version.check(p, call, 1) }
	case name != "regexQuoteMeta" && (strings.HasPrefix(name, "regex") || strings.HasPrefix(name, "mustRegex")):
		return func(p *Pass, call *flow.Call) { pattern.check(p, call, 0) }
	}
	return nil
}

// grammar is a language that an argument must be written in.
type grammar struct {
	what  string
	parse func(string) error
	seen  map[string]error
}

func (g *grammar) check(p *Pass, call *flow.Call, i int) {
	if i >= len(call.Args) || call.Args[i].Has(flow.KubeVersion) {
		return
	}
	for _, c := range p.Flow.Cases(call.Args[i]) {
		value, _ := p.Flow.Default(c.Value)
		text, known := value.(string)
		// An empty default is for the user to fill.
		if !known || text == "" && c.Value.Form != flow.Const || g.refusal(text) == nil {
			continue
		}
		f := fault{at: p.under(call.Place, p.Flow.Conds.And(c.When, p.Flow.Unchanged(c.Value))), culprit: c.Value, certain: !isLiteral(call.ArgNode(i))}
		f.Message, f.claim = fmt.Sprintf("%s fails on %q, which is not a %s: %v", call.Func, text, g.what, g.refusal(text)), renderFails("")
		if call.Func == "regexMatch" {
			f.Severity, f.claim = lint.Warning, lint.Claim{}
			f.Message = fmt.Sprintf("regexMatch never matches with %q, which is not a %s: %v", text, g.what, g.refusal(text))
		}
		p.reportFault(f)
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
