package flow

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// frameKey identifies a summary: a body, its abstract argument and the state of the shared maps.
type frameKey struct {
	body  *parse.ListNode
	owner *chart.Template
	arg   uint64
	epoch int
}

func (e *interp) templateAction(n *parse.TemplateNode) *sym.Value {
	call, arg := e.newCall("template", n, n.Pipe), e.Null
	if n.Pipe != nil {
		arg = e.pipeline(n.Pipe)
	}
	call.Args = e.Reserve(2)
	call.Args[0], call.Args[1] = e.Constant(n.Name), arg
	return e.finish(call, e.callDefine(call, n.Name, arg))
}

func (e *interp) include(call *Call, name, arg *sym.Value) *sym.Value {
	if text, ok := name.Str(); ok {
		return e.callDefine(call, text, arg)
	}
	e.Consume(name)
	return e.OverCases(e.Cases(name), func(c sym.Case) *sym.Value {
		unknown := e.Opaque(values.String)
		holds := c.When
		if c.Value.Form != sym.Const {
			e.MentionLike(e.chartOf(), c.Value, arg)
			holds = e.Conds.And(holds, e.Unchanged(c.Value))
		}
		value, _ := e.Default(c.Value)
		text, known := value.(string)
		out := unknown
		if known && text != "" {
			e.under(holds, func() {
				one := e.fork(call)
				out = e.finish(one, e.callDefine(one, text, arg))
			})
		}
		if c.Value.Form == sym.Const {
			return out
		}
		return e.Choose(holds, out, unknown)
	})
}

// fork returns a copy of a call for the current path, for one that enters several bodies.
func (e *interp) fork(call *Call) *Call {
	one := e.newCall(call.Func, call.Node, call.Pipe)
	one.Args = call.Args
	return one
}

func (e *interp) callDefine(call *Call, name string, arg *sym.Value) *sym.Value {
	define := e.names.Lookup(name)
	if local := e.frame.Template.Tree().Defines; e.frame.Template.Chart == nil && len(local) > 0 {
		if i := slices.IndexFunc(local, func(d syntax.Define) bool { return d.Name == name }); i >= 0 {
			define = &chart.Define{Name: name, Template: e.frame.Template, Header: local[i].Header, Body: local[i].Body}
		}
	}
	if define == nil || define.Body == nil {
		// No absent dependency can own a file of this chart.
		if define == nil && (!e.names.Open(name) && !e.mayBeDependencys(name) || strings.HasPrefix(name, e.chartOf().FullName+"/templates/")) {
			call.Undefined = name
			if meant, ok := spell.Nearest(name, e.names.Names()); ok {
				e.MentionDefine(e.chartOf(), meant)
			}
		}
		// Only a template that may exist somewhere can read the whole root.
		if call.Undefined == "" {
			call.Unresolved = name
		}
		e.Because(fmt.Sprintf("hands them to %q, whose define could not be read", name), func() { e.ConsumeUnlessRoot(arg, call.Undefined == "") })
		return e.Opaque(values.String)
	}
	e.CountCall(name)
	return e.enterWhileLoaded(call, define, arg)
}

// mayBeDependencys reports whether a dependency that is not in charts/ may define a name, although its prefix is in use:
// a family of charts may share one. That of the chart's own name it does not, and a near miss is a slip.
func (e *interp) mayBeDependencys(name string) bool {
	c := e.chartOf()
	prefix, _, _ := strings.Cut(name, ".")
	if len(c.Absent) == 0 || prefix == c.Meta.Name {
		return false
	}
	names := e.names.Names()
	_, isSlip := spell.Nearest(name, names)
	return !isSlip && slices.ContainsFunc(names, func(known string) bool { return strings.HasPrefix(known, c.Meta.Name+".") })
}

// enter returns the output of a body for an argument, walking it unless that was done before.
func (e *interp) enter(call *Call, callee Frame, body *parse.ListNode) *sym.Value {
	key := frameKey{body, callee.Template, e.snapshot(callee.Arg).Hash(), e.epoch}
	frame := e.frames[key]
	if frame != nil && frame.walking {
		call.Endless = true
		return e.Opaque(values.String)
	}
	if frame == nil || frame.impure {
		if e.tooDeep(callee.Define) {
			call.Endless = e.levelsOf(callee.Define) > 0 && e.alwaysRecurs(call, callee.Define)
			// The levels that were walked have shown what a helper that calls itself reads of the root.
			e.ConsumeUnlessRoot(callee.Arg, false)
			e.skip(call.Node)
			return e.Opaque(values.String)
		}
		frame, callee.entry = &callee, call
		e.frames[key] = frame
		e.walk(frame, body)
	}
	call.Callee, frame.Callers = frame, append(frame.Callers, call)
	for _, refusal := range frame.refusals {
		e.refuse(refusal)
	}
	return frame.Output
}

// alwaysRecurs reports whether a define gets back to itself through calls that no test guards.
func (e *interp) alwaysRecurs(call *Call, define *chart.Define) bool {
	for i := len(e.stack) - 1; i > 0 && define != nil; i-- {
		if slices.ContainsFunc(call.Site().Ancestors(), func(n parse.Node) bool {
			if command, ok := n.(*parse.CommandNode); ok {
				return syntax.FuncOf(command) == "and" || syntax.FuncOf(command) == "or"
			}
			return n.Type() == parse.NodeIf || n.Type() == parse.NodeWith || n.Type() == parse.NodeRange
		}) {
			break
		}
		if e.stack[i].Define == define {
			return true
		}
		call = e.stack[i].entry
	}
	return false
}

// tooDeep cuts recursion off at its second level.
func (e *interp) tooDeep(define *chart.Define) bool {
	if len(e.stack) > maxDepth {
		e.giveUp(e.stack[0].Template, fmt.Sprintf("nests calls more than %d deep", maxDepth))
		return true
	}
	return e.levelsOf(define) >= 2
}

// levelsOf counts the frames of a define that are running.
func (e *interp) levelsOf(define *chart.Define) int {
	levels := 0
	for _, frame := range e.stack {
		if frame.Define == define && define != nil {
			levels++
		}
	}
	return levels
}

func (e *interp) tpl(call *Call) *sym.Value {
	text := e.snapshot(call.Args[0])
	e.Consume(text)
	return e.expand(call, text)
}

// expand returns what tpl makes of a text.
func (e *interp) expand(call *Call, text *sym.Value) *sym.Value {
	if text.Form == sym.Choice && text.Size() <= sym.MaxWalk {
		arms := [2]*sym.Value{e.Empty, e.Empty}
		e.under(text.Cond, func() { arms[0] = e.expand(call, text.Args[0]) })
		e.under(text.Cond.Not(), func() { arms[1] = e.expand(call, text.Args[1]) })
		return e.Choose(text.Cond, arms[0], arms[1])
	}
	if code, ok := e.FixedText(text); ok && strings.Contains(code, "{{") {
		return e.runText(call, code, e.fileOf[text.Bare()])
	}
	sample, literalBraces := e.expandParts(call, text)
	switch bare := sym.WithoutSpace(text); {
	case bare.Form == sym.Ref && sample != nil && bare.Kinds.Is(values.String):
		result := e.Result("tpl", values.String, text, sample)
		result.Traits |= bare.Traits & sym.Newline
		return result
	case text.Kinds.Is(values.Collection), literalBraces, text.Has(sym.Braces) && bare.Form != sym.YAML, text.Has(sym.FileText) && text.Has(sym.Variable):
		return e.Opaque(values.String, text)
	}
	return e.Wrap(sym.Tpl, text)
}

// expandParts runs the template code in the defaults that a text is made from, to learn what it
// reads. It returns the output of the last, and whether the text also has braces of its own.
func (e *interp) expandParts(call *Call, text *sym.Value) (sample *sym.Value, literalBraces bool) {
	text.Search(0, func(part *sym.Value) bool {
		if s, ok := part.Str(); ok && strings.Contains(s, "{{") {
			literalBraces = true
			e.Mention(e.chartOf(), s)
		}
		if part.Form == sym.Unknown && part.Has(sym.FileText) {
			e.MentionFiles(e.chartOf())
		}
		return part.Form != sym.Tpl && part.Name != "tpl"
	})
	text.Search(sym.Braces, func(part *sym.Value) bool {
		if part.Form == sym.Ref {
			for _, code := range defaultCodes(part.Node) {
				sample = e.runText(call, code, nil)
			}
		}
		return part.Form != sym.Tpl && part.Name != "tpl" && !sym.MayDropText(part)
	})
	return sample, literalBraces
}

// defaultCodes returns the strings in a path's defaults that hold template code, sorted.
func defaultCodes(n *values.Node) []string {
	var codes []string
	for _, known := range n.Known {
		if known.Origin == values.FromDefaults {
			codes = append(codes, sym.Templated(known.Value)...)
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}

// runText walks template code that tpl is given. file is where it stands, if in a file of its own.
func (e *interp) runText(call *Call, code string, file *source.File) *sym.Value {
	t := e.parsed[code]
	if t == nil || t.File != file {
		t = &chart.Template{Name: e.frame.Template.Name, File: file, Tree: chart.Parsed(code)}
		e.parsed[code] = t
	}
	if t.Tree().Root == nil {
		e.Mention(e.chartOf(), code)
		if file != nil {
			e.Unparsed = append(e.Unparsed, Unparsed{call.Place, t})
		} else if text := call.Args[0].Bare(); text.Form == sym.Const || text.Form == sym.Ref && text.Node.Default == code {
			call.Refused = t.Tree()
		}
		return e.Opaque(values.String)
	}
	one := e.fork(call)
	return e.finish(one, e.enter(one, Frame{Template: t, Arg: call.Args[1]}, t.Tree().Root))
}

// chartOf returns the chart whose template is being rendered.
func (e *interp) chartOf() *chart.Chart { return e.stack[0].Template.Chart }
