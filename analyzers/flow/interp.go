package flow

import (
	"fmt"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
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
