package template

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

// verbSpy stands in for an argument of printf, and notes the verbs that fmt applies to it.
type verbSpy struct{ verbs []rune }

func (s *verbSpy) Format(_ fmt.State, verb rune) { s.verbs = append(s.verbs, verb) }

func checkPrintf(p *lint.Pass, call *flow.Call) {
	format, ok := call.Args[0].Str()
	args := call.Args[1:]
	if !ok || isPlainFormat(format, args) || strings.Contains(format, "*") && len(args) > 0 {
		return
	}
	spies := make([]any, len(args))
	for i := range spies {
		spies[i] = &verbSpy{}
	}
	printed := fmt.Sprintf(format, spies...)
	if at := strings.Index(printed, "%!"); at >= 0 && !strings.Contains(format, "%%!") {
		f := lint.Fault{At: call.Place, Culprit: call.Args[0], Finding: lint.Finding{Severity: lint.Warning}}
		complaint, _, _ := strings.Cut(printed[at:], ")")
		if f.Help = "give it one argument for each verb, and write %% for a percent sign"; strings.HasPrefix(complaint, "%!(EXTRA") {
			complaint = "%!(EXTRA …"
		}
		f.Message = fmt.Sprintf("the format does not suit the %s after it, so printf prints %s)", countArguments(len(args)), complaint)
		f.Predicts = lint.Prints(call, strings.TrimSuffix(complaint, " …"))
		p.ReportFault(f)
		return
	}
	for i, spy := range spies {
		for _, verb := range spy.(*verbSpy).verbs {
			checkVerb(p, call, verb, args[i])
		}
	}
}

// isPlainFormat is a quick test for the usual call, which has one %s for each string.
func isPlainFormat(format string, args []*sym.Value) bool {
	return strings.Count(format, "%") == len(args) && strings.Count(format, "%s") == len(args) &&
		!slices.ContainsFunc(args, func(arg *sym.Value) bool { return arg.Kinds.May(values.Bool | values.Number) })
}

func checkVerb(p *lint.Pass, call *flow.Call, verb rune, arg *sym.Value) {
	refused := values.Kind(0)
	for _, sample := range []any{true, 1, 1.0, ""} {
		if strings.HasPrefix(fmt.Sprintf("%"+string(verb), sample), "%!") {
			refused |= values.KindOf(sample)
		}
	}
	p.Flow.Typings(arg, call.When, refused, func(t sym.Typing) {
		f := lint.Finding{
			Severity: lint.Warning,
			Message:  fmt.Sprintf("printf prints %%!%c(…) for %s", verb, describeTyping(t)),
			Help:     fmt.Sprintf("write %%v in the place of %%%c", verb),
		}
		if verb == 'd' && t.Kind == values.Float {
			f.Help = "convert it with int64"
		}
		reportTyping(p, call, t, f)
	})
}

func checkPrint(p *lint.Pass, call *flow.Call) {
	if len(call.Args) < 2 || !syntax.IsLiteral(call.ArgNode(0)) {
		return
	}
	text, _ := call.Args[0].Str()
	for _, verb := range []string{"%s", "%d", "%v", "%q"} {
		if strings.Contains(text, verb) {
			p.ReportFault(lint.Fault{At: call.Place, Predicts: lint.Prints(call, verb), Finding: lint.Finding{
				Severity: lint.Warning, Message: call.Func + " takes no format, so it prints " + verb + " as it stands", Help: "write printf",
			}})
			return
		}
	}
}

// helmAction matches the start of an action that only Helm can run.
var helmAction = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{-?\s*(\$?\.(Values|Release)\.\w+|include\s)`)
})

func checkBracedLiterals(p *lint.Pass) {
	for _, literal := range p.Flow.Braced {
		text, _ := literal.Value.Str()
		action := helmAction().FindString(text)
		// The user of a library may be meant to run its output through tpl.
		if action == "" || p.Chart.IsLibrary() || isEscape(literal.Site()) || reachesTpl(p, action) {
			continue
		}
		p.ReportFault(lint.Fault{At: literal.Place, Finding: lint.Finding{
			Severity: lint.Warning,
			Message:  fmt.Sprintf("actions do not nest: %s …}} in this string stays as it is written", strings.TrimSpace(action)),
			Help:     "build the string with printf",
		}})
	}
}

// isEscape reports whether a literal is printed for its braces, shown to the user, or searched for.
func isEscape(site chart.Site) bool {
	ancestors := site.Ancestors()
	if len(ancestors) < 3 || site.Template.IsNotes() {
		return true
	}
	command, _ := ancestors[0].(*parse.CommandNode)
	if command == nil {
		return false
	}
	switch name := syntax.FuncOf(command); {
	case name == "replace", name == "contains", name == "hasPrefix", name == "hasSuffix", strings.HasPrefix(name, "regex"):
		return true
	case len(command.Args) == 1, len(command.Args) == 2 && (name == "print" || name == "printf"):
		action, printed := ancestors[2].(*parse.ActionNode)
		return printed && len(action.Pipe.Decl) == 0
	}
	return false
}

func reachesTpl(p *lint.Pass, code string) bool {
	holdsCode := func(part *sym.Value) bool {
		text, _ := part.Str()
		return strings.Contains(text, code)
	}
	return slices.ContainsFunc(p.Flow.Calls["tpl"], func(call *flow.Call) bool {
		return slices.ContainsFunc(call.Args, func(arg *sym.Value) bool { return arg.Contains(0, holdsCode) })
	})
}
