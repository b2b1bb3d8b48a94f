package flow

import (
	"fmt"
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

const (
	// maxSteps is the number of actions that one root may run, with all that it calls.
	maxSteps = 400_000
	// maxDepth bounds the calls within calls.
	maxDepth = 48
	// maxOutput is the size past which a helper's output counts as unknown.
	maxOutput = 1 << 20
)

// Analyze walks every template of a chart and of its dependencies.
func Analyze(c *chart.Chart, tree *values.Tree, options Options) *Facts {
	e := newInterp(c, tree, sym.NewDomain(versionsFor(c, tree.Helm, options)), options)
	e.Includes = e.includes
	e.run(c)
	e.Includes = nil
	return e.Facts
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
