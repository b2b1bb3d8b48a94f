package flow

import (
	"fmt"
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

const (
	// maxSteps is the number of actions that one root may run, with all that it calls.
	maxSteps = 400_000
	// maxDepth bounds the calls within calls.
	maxDepth = 48
	// maxOutput is the size past which a helper's output counts as unknown.
	maxOutput = 1 << 20
)

// interp is the state of the walk.
type interp struct {
	*Facts
	*tally.Tally
	names   *chart.Namespace
	options Options
	scope

	contexts              map[*chart.Chart]context
	release, capabilities *sym.Value
	// apis and constraints hold what .Capabilities has answered, by question.
	apis, constraints map[string]cond.Cond

	stack  []*Frame
	guard  *cond.Guard
	frames map[frameKey]*Frame
	parsed map[string]*chart.Template
	texts  map[*parse.StringNode]*sym.Value
	loops  map[*parse.RangeNode]loopUse
	calls  []Call
	// fileOf tells which file a constant is the content of, and filesOf which chart a .Files belongs to.
	fileOf  map[*sym.Value]*source.File
	filesOf map[*sym.Value]*chart.Chart
	changed []*sym.Cell
	// epoch counts the changes to maps that every helper can reach.
	epoch int
	steps int
	// watch is nil but in an Inspection.
	watch func(Sighting)
}

// scope is the state within one frame.
type scope struct {
	frame *Frame
	// when is the condition that the walk is here, given that the frame runs.
	when cond.Cond
	dot  *sym.Value
	vars []variable
	loop *loop
}

// Analyze walks every template of a chart and of its dependencies.
func Analyze(c *chart.Chart, tree *values.Tree, options Options) *Facts {
	e := newInterp(c, tree, sym.NewDomain(versionsFor(c, tree.Helm, options)), options)
	e.Includes = e.includes
	e.run(c)
	e.Includes = nil
	return e.Facts
}

func newInterp(c *chart.Chart, tree *values.Tree, domain *sym.Domain, options Options) *interp {
	facts := &Facts{Domain: domain, Calls: map[string][]*Call{}, Loops: map[*sym.Value]*sym.Value{}, Values: tree, Tally: tally.New(c, tree, domain)}
	return &interp{
		Facts: facts, Tally: facts.Tally, names: c.Namespace(), options: options,
		apis:        map[string]cond.Cond{},
		constraints: map[string]cond.Cond{},
		frames:      map[frameKey]*Frame{},
		parsed:      map[string]*chart.Template{},
		texts:       map[*parse.StringNode]*sym.Value{},
		fileOf:      map[*sym.Value]*source.File{},
		filesOf:     map[*sym.Value]*chart.Chart{},
		loops:       map[*parse.RangeNode]loopUse{},
	}
}

func (e *interp) run(c *chart.Chart) {
	e.contexts = map[*chart.Chart]context{}
	e.buildContexts(c, cond.True)
	// The order matters: a set on .Values lasts into the next file.
	for _, t := range c.TemplatesInOrder() {
		if context := e.contexts[t.Chart]; !t.IsPartial() && t.Tree().Root != nil {
			e.walkRoot(&Frame{Template: t, Arg: context.root, Enabled: context.enabled}, t.Tree().Root)
		}
	}
	if c.IsLibrary() {
		for _, define := range e.names.All() {
			if !define.Template.Chart.Vendored {
				e.walkAlone(define)
			}
		}
	}
	e.ScanUnwalked()
	e.forgetChanges()
}

// forgetChanges gives each map that set or merge has changed its first content again.
func (e *interp) forgetChanges() {
	for _, changed := range e.changed {
		changed.Now = nil
	}
}

// walkAlone walks a define that has no caller to learn its argument from.
func (e *interp) walkAlone(define *chart.Define) {
	e.CountCall(define.Name)
	arg := e.Opaque(values.Any)
	arg.Assume(true) // no caller passes an empty context
	e.walkRoot(&Frame{Template: define.Template, Define: define, Arg: arg, Enabled: cond.True}, define.Body)
}

func (e *interp) walkRoot(frame *Frame, body *parse.ListNode) {
	defer NameFileOnPanic(frame.Template)
	e.steps, e.guard = 0, nil
	e.guard = e.guard.Then(frame.Enabled)
	e.walk(frame, body)
	e.Roots = append(e.Roots, frame)
	if frame.Define == nil {
		for _, refusal := range frame.refusals {
			e.Refusals = append(e.Refusals, e.Conds.And(frame.Enabled, refusal))
		}
	}
	if e.steps > maxSteps {
		e.giveUp(frame.Template, fmt.Sprintf("runs more than %d actions", maxSteps))
	}
}

func (e *interp) giveUp(t *chart.Template, why string) {
	e.Abandon(e.rootOr(t), why)
	e.notify(fmt.Sprintf("%s %s: part of it was not checked", t.Name, why))
}

func (e *interp) notify(notice string) {
	if !slices.Contains(e.Notices, notice) {
		e.Notices = append(e.Notices, notice)
	}
}

// rootOr returns the template that is being rendered, or t between two renders.
func (e *interp) rootOr(t *chart.Template) *chart.Template {
	if len(e.stack) > 0 {
		return e.stack[0].Template
	}
	return t
}

// walk evaluates the body of a frame.
func (e *interp) walk(frame *Frame, body *parse.ListNode) {
	outer, caller := e.scope, e.At
	e.scope = scope{frame: frame, when: cond.True, dot: frame.Arg, vars: outer.vars[len(outer.vars):]}
	e.declare("$", frame.Arg)
	e.stack = append(e.stack, frame)
	frame.walking = true
	frame.Output = e.list(body)
	frame.walking = false
	e.stack = e.stack[:len(e.stack)-1]
	e.scope, e.At = outer, caller
	if frame.Output.Size() > maxOutput {
		frame.Output = e.Opaque(values.String)
		e.giveUp(frame.Template, fmt.Sprintf("prints more than %d pieces", maxOutput))
	}
}

// under runs f on the paths where c holds too, if there are any.
func (e *interp) under(c cond.Cond, f func()) bool {
	if c == cond.True {
		f()
		return true
	}
	when, outer := e.when, e.guard
	if e.when = e.Both(when, c); e.when != cond.False {
		e.guard = outer.Then(c)
		f()
	}
	ran := e.when != cond.False
	e.when, e.guard = when, outer
	return ran
}

// since returns the tests passed since the walk was at an earlier guard, or all of them for nil.
func (e *interp) since(earlier *cond.Guard) cond.Cond {
	return e.Simple(e.Conds.Since(e.guard, earlier))
}

// filePanic is a panic that knows which file was being analysed.
type filePanic struct {
	file  string
	cause string
}

func (p filePanic) File() string { return p.file }

func (p filePanic) String() string { return p.cause }

// NameFileOnPanic adds the template's file to a panic that passes through. It must be deferred.
func NameFileOnPanic(t *chart.Template) {
	if cause := recover(); cause != nil {
		panic(filePanic{t.File.Path, fmt.Sprint(cause)})
	}
}

// skip notes code that the walk does not enter here.
func (e *interp) skip(code parse.Node) {
	e.Skip(e.chartOf(), code, func(name string) *sym.Value {
		if name == "." {
			return e.dot
		}
		if found := e.variable(name); found != nil {
			return found.value
		}
		return nil
	})
}
