package flow

import (
	"slices"

	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// switchedOn is the condition that a dependency's condition and tags leave it in the release. Helm itself reads those paths.
func (e *interp) switchedOn(parent *chart.Chart, dependency *helmchart.Dependency) cond.Cond {
	conditions, tags := e.Values.Switches(parent, dependency)
	for _, n := range slices.Concat(conditions, tags) {
		e.Consume(e.Ref(n))
	}
	if i := slices.IndexFunc(conditions, hasBooleanDefault); i >= 0 {
		conditions, tags = conditions[:i+1], nil
	}
	someTrue, someFalse := cond.False, cond.False
	for _, n := range tags {
		isTrue, isFalse := e.asSwitch(n)
		someTrue, someFalse = e.Conds.Or(someTrue, isTrue), e.Conds.Or(someFalse, isFalse)
	}
	on := e.Conds.Or(someTrue, someFalse.Not())
	for _, n := range slices.Backward(conditions) {
		isTrue, isFalse := e.asSwitch(n)
		on = e.Conds.Or(isTrue, e.Conds.And(isFalse.Not(), on))
	}
	return on
}

func hasBooleanDefault(n *values.Node) bool { return values.KindOf(n.Default) == values.Bool }

// asSwitch returns the conditions that a path is true and that it is false. Helm passes over one that is no boolean.
func (e *interp) asSwitch(n *values.Node) (isTrue, isFalse cond.Cond) {
	if n.Kinds != values.Bool && !hasBooleanDefault(n) {
		return cond.False, cond.False
	}
	isTrue = e.PathTruth(n)
	return isTrue, e.Conds.And(isTrue.Not(), e.PathPresent(n))
}

// includes is the condition that one of the charts is part of the release. It is True where the walk can only be if so.
func (e *interp) includes(charts ...*chart.Chart) cond.Cond {
	on := cond.False
	for _, c := range charts {
		on = e.Conds.Or(on, e.contexts[c].enabled)
	}
	if on == cond.True || e.Conds.Implies(e.Both(e.when, e.stack[0].Enabled), on) {
		return cond.True
	}
	return on
}

// enterWhileLoaded calls a define, which Helm knows only while one of the charts that have it is on.
func (e *interp) enterWhileLoaded(call *Call, define *chart.Define, arg *sym.Value) *sym.Value {
	loaded := cond.True
	if owner := define.Template.Chart; e.Includes != nil && owner != nil && e.contexts[owner].enabled != cond.True && !e.names.Open(define.Name) {
		loaded = e.includes(e.names.Owners(define)...)
	}
	if loaded == cond.True {
		return e.enter(call, Frame{Template: define.Template, Define: define, Arg: arg}, define.Body)
	}
	e.under(loaded.Not(), func() {
		vain := e.fork(call)
		vain.Undefined, vain.Unloaded = define.Name, define
		e.finish(vain, e.Opaque(values.String))
	})
	var out *sym.Value
	if !e.under(loaded, func() {
		call.When = e.when
		out = e.enter(call, Frame{Template: define.Template, Define: define, Arg: e.Narrow(arg, e.when)}, define.Body)
	}) {
		e.skip(define.Body)
		return e.Opaque(values.String)
	}
	return out
}
