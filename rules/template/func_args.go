package template

import (
	"fmt"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "func-args",
	Group:    lint.Types,
	Severity: lint.Error,
	Summary:  "A call with the wrong number or type of arguments",
	Doc: `Helm checks a call's arguments only when the call runs. These are errors:

- Too few or too many arguments, or one of a type that the function refuses. A path has the types of its known values.
- A built-in object where a function takes a plain map or a string: ` + "`hasKey .Chart.Annotations`, `get .Chart`" + ` in Helm 3, the bytes of a file.
- A comparison across types. A number from a values file is a float, so ` + "`eq .Values.replicas 1`" + ` fails.
- ` + "`range`" + ` over a scalar, and arguments given to something that is not a function.
- A constant that the function refuses: a bad regular expression or version, a negative indent, a division by zero.
- A helper that calls itself with the same argument.

These render, and are warnings:

- ` + "`default`" + ` with its arguments swapped, and ` + "`dict`" + ` with a key that has no value.
- ` + "`printf`" + ` with verbs that do not suit its arguments, and a format given to ` + "`print`" + `.
- A comparison with ` + "`1.0`, which fails for a number from `--set`" + `, and versions compared as text.
- ` + "`{{ .Values.x }}`" + ` inside a string literal that never reaches ` + "`tpl`" + `. A literal that is printed as it stands is taken
  to be escaped for another engine.`,
	Wrong: `-- values.yaml --
replicas: 1
-- templates/NOTES.txt --
{{ if gt .Values.replicas 1 }}Highly available.{{ end }}
`,
	Right: `-- values.yaml --
replicas: 1
-- templates/NOTES.txt --
{{ if gt (int .Values.replicas) 1 }}Highly available.{{ end }}
`,
	Check: checkFuncArgs,
})

func checkFuncArgs(p *lint.Pass) {
	for _, name := range p.Flow.Funcs() {
		f, special := funcs.Lookup(name), specialCheck(name)
		for _, call := range p.Flow.Calls[name] {
			if f != nil && !checkSignature(p, f, call) {
				continue
			}
			checkBuiltinArgs(p, f, call)
			if special != nil && !takesFailingName(call) {
				special(p, call)
			}
		}
	}
	checkBracedLiterals(p)
}

// takesFailingName reports whether an argument is a function that lacks its parentheses. That is the fault, and the call's own count is off by it.
func takesFailingName(call *flow.Call) bool {
	for i, arg := range call.Args {
		if !arg.IsOpaque() {
			continue
		}
		if name, bare := call.ArgNode(i).(*parse.IdentifierNode); bare && name != call.Node {
			return true
		}
	}
	return false
}

// specialCheck returns what there is to check of a function beyond its signature, or nil.
func specialCheck(name string) func(*lint.Pass, *flow.Call) {
	switch name {
	case "eq", "ne", "lt", "le", "gt", "ge":
		return checkComparison
	case "printf":
		return checkPrintf
	case "print", "println":
		return checkPrint
	case "default":
		return checkDefaultOrder
	case "dict":
		return checkDictPairs
	case "dig":
		return checkDigTarget
	case "index":
		return checkIndexKey
	case "range":
		return checkRangeTarget
	case "include", "template", "tpl":
		return checkRecursion
	case "indent", "nindent":
		return checkIndentWidth
	case "div", "mod":
		return checkDivisor
	case flow.NotAFunction:
		return checkCalledValue
	}
	if flow.IsMethod(name) {
		return checkMethodCall
	}
	return constantCheck(name)
}

// checkSignature checks the number and types of a call's arguments, and tells whether the number is right.
func checkSignature(p *lint.Pass, f *funcs.Func, call *flow.Call) bool {
	if !f.Accepts(len(call.Args)) {
		want := fmt.Sprint(f.MinArgs())
		if f.Variadic {
			want = "at least " + want
		}
		reportCount(p, call, want)
		return false
	}
	if call.Func == "index" && len(call.Args) == 1 {
		return true // with no key it gives its argument back
	}
	for i, arg := range call.Args {
		param := f.ParamOf(i, len(call.Args))
		refused := values.Any &^ param.Kinds
		if param.Type == "int" {
			refused |= values.Int // an int64 is not an int
		}
		if !arg.Kinds.May(refused&^values.Nil) || param.Kinds.May(values.Number) && call.ArgNode(i).Type() == parse.NodeNumber || isSwappedRequired(call) {
			continue
		}
		p.Flow.Typings(arg, call.When, refused, func(t sym.Typing) {
			if t.Kind == values.Int && param.Type == "int" && !t.Value.IsInt64() {
				return
			}
			reportTyping(p, call, t, lint.Finding{
				Message: fmt.Sprintf("%s takes %s as argument %d, and fails on %s", call.Func, describeParam(param), i+1, describeTyping(t)),
				Help:    conversionHelp(param.Kinds, t.Kind),
			})
		})
	}
	return true
}

func reportCount(p *lint.Pass, call *flow.Call, want string) {
	f := lint.Finding{Message: fmt.Sprintf("%s gets %s and takes %s, so the render fails", call.Func, countArguments(len(call.Args)), want)}
	if span := call.Span(); call.Node.Type() == parse.NodeIdentifier && span.File != nil {
		f.Help = "put parentheses around " + call.Func + " and its arguments"
		if strings.HasPrefix(span.File.Text[span.End:], ".") {
			f.Help = "put a space after " + call.Func
		}
	}
	if (call.Func == "include" || call.Func == "tpl") && len(call.Args) == 1 {
		f.Help = "pass a context, such as $, as the second argument"
	}
	p.ReportFault(lint.Fault{Finding: f, At: call.Place, Predicts: lint.RenderFails("wrong number of args")})
}

func countArguments(n int) string {
	if n == 1 {
		return "1 argument"
	}
	return fmt.Sprint(n, " arguments")
}

// reportTyping reports what comes of a call when an argument has one of its kinds. Unless f is a warning, the call fails.
func reportTyping(p *lint.Pass, call *flow.Call, t sym.Typing, f lint.Finding) {
	switch n := t.Value.Node; {
	case !t.Value.IsPath():
	case n.PlaceOf(t.Kind).File != nil:
		f.Related = append(f.Related, lint.Relate(n.PlaceOf(t.Kind), "the value is set here"))
	case n.Place().File != nil:
		f.Related = append(f.Related, lint.Relate(n.Place(), "the value is declared here"))
	}
	typed := lint.Fault{Finding: f, At: call.Place, Culprit: t.Value, Given: t.Given}
	typed.At.When = t.When
	if f.Severity != lint.Warning {
		typed.Predicts = lint.RenderFails("")
	}
	p.ReportFault(typed)
}

func describeParam(param funcs.Param) string {
	if param.Type == "int" {
		return "an int"
	}
	return (param.Kinds &^ (values.Nil | values.Object)).String()
}

func describeTyping(t sym.Typing) string {
	kind := t.Kind.String()
	switch {
	case t.Kind == values.Float:
		kind = "a float64"
	case t.Kind == values.Int && t.Value.IsInt64():
		kind = "an int64"
	}
	if name := t.Value.String(); name != t.Kind.String() {
		return name + ", which is " + kind
	}
	return kind
}

func conversionHelp(want, got values.Kind) string {
	switch {
	case want == values.String && got.May(values.Collection):
		return "convert it with toYaml or toJson"
	case want == values.String:
		return "convert it with toString"
	case want.May(values.Int) && got.May(values.Number|values.String):
		return "convert it with int"
	case want == values.Bool:
		return "write (not (empty …)) around it"
	}
	return ""
}

func checkDefaultOrder(p *lint.Pass, call *flow.Call) {
	f := lint.Finding{Severity: lint.Warning}
	switch {
	case len(call.Args) > 2:
		f.Message = fmt.Sprintf("default reads 2 arguments, so %s is never used", call.ArgNode(2))
		f.Help = "write coalesce, or one default for each fallback"
	case len(call.Args) == 2 && call.Args[1].IsConst() && syntax.IsLiteral(call.ArgNode(1)) && !syntax.IsLiteral(call.ArgNode(0)) &&
		p.Flow.Truth(call.Args[1]) == cond.True:
		if call.Args[1].Const == true && p.Flow.Conds.Implies(call.When, p.Flow.Truth(call.Args[0])) {
			return // a guard has made both true, so the order changes nothing
		}
		f.Message = fmt.Sprintf("the arguments of default are swapped: it always gives %s, and never %s", call.ArgNode(1), call.ArgNode(0))
		f.Help = "put the fallback first"
	default:
		return
	}
	p.ReportFault(lint.Fault{Finding: f, At: call.Place})
}

func checkDictPairs(p *lint.Pass, call *flow.Call) {
	f := lint.Finding{Severity: lint.Warning}
	for i := 0; i < len(call.Args) && f.Message == ""; i += 2 {
		if key := call.Args[i]; key.Kinds.Is(values.Collection) {
			f.Message = fmt.Sprintf("dict takes keys and values in turn, so %s, which is %s, becomes a key", call.ArgNode(i), key.Kinds&^values.Nil)
			f.Help = "give it a key, or put several values in a list"
		} else if i == len(call.Args)-1 {
			f.Message = fmt.Sprintf("dict takes keys and values in turn, so %s becomes a key with no value", call.ArgNode(i))
		}
	}
	if f.Message != "" {
		p.ReportFault(lint.Fault{Finding: f, At: call.Place})
	}
}
