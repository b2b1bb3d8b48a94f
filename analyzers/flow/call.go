package flow

import (
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/syntax"
)

// maxRefusals bounds the fail and required calls that one frame keeps track of.
const maxRefusals = 256

func (e *interp) newCall(name string, n parse.Node, pipe *parse.PipeNode) *Call {
	if len(e.calls) == 0 {
		e.calls = make([]Call, 64)
	}
	call := &e.calls[0]
	e.calls = e.calls[1:]
	call.Place, call.Func, call.Pipe = e.place(n), name, pipe
	return call
}

func (e *interp) finish(call *Call, result *sym.Value) *sym.Value {
	call.Result = result
	e.Calls[call.Func] = append(e.Calls[call.Func], call)
	return result
}

// apply returns the result of a function call.
func (e *interp) apply(call *Call) *sym.Value {
	f := funcs.Lookup(call.Func)
	if f == nil || !f.Accepts(len(call.Args)) {
		e.skip(call.Node)
		return e.unknownCall("", values.Any, call.Args)
	}
	for _, model := range [...]func(*interp, *Call) *sym.Value{
		(*interp).applyControl, (*interp).applyText, (*interp).applyCollection, (*interp).applyTest,
	} {
		if result := model(e, call); result != nil {
			return result
		}
	}
	result := e.applyPlain(f, call.Args)
	if f.Random {
		result.Traits, result.Site = result.Traits|sym.Random, call.Site()
		e.Distinguish(result)
	}
	return result
}

// applyControl models the functions that run templates, end a path or pick among their arguments.
func (e *interp) applyControl(call *Call) *sym.Value {
	args := call.Args
	switch call.Func {
	case "include":
		return e.include(call, args[0], args[1])
	case "tpl":
		return e.tpl(call)
	case "fail":
		e.Consume(args[0])
		e.refuse(cond.True)
		return e.Empty
	case "required":
		e.Consume(args[0])
		e.refuse(e.Conds.And(e.blank(args[1]), e.breaksOff(args[1], syntax.Keys(syntax.Operand(call.ArgNode(1)))).Not()))
		return args[1]
	case "default":
		if len(args) == 1 {
			return args[0]
		}
		return e.firstTrue(args[1], args[0])
	case "coalesce":
		result := e.Null
		for _, arg := range slices.Backward(args) {
			result = e.firstTrue(arg, result)
		}
		return result
	case "ternary":
		return e.Choose(e.Truth(args[2]), args[0], args[1])
	case "lookup":
		found := e.unknownCall("lookup", values.Map, args)
		found.Traits = found.Traits&^sym.Random | sym.Lookup
		return found
	}
	return nil
}

func (e *interp) firstTrue(v, fallback *sym.Value) *sym.Value {
	holds := e.Truth(v)
	return e.Choose(holds, e.Narrow(v, holds), fallback)
}

// blank is the condition that required refuses the value.
func (e *interp) blank(v *sym.Value) cond.Cond {
	blank := cond.False
	e.Arms(v, cond.True, func(arm *sym.Value, when cond.Cond) {
		refused := e.IsNil(arm)
		if arm.Kinds.Is(values.String) || arm.Form == sym.Ref && arm.Node.Default == nil {
			refused = e.Truth(arm).Not()
		}
		blank = e.Conds.Or(blank, e.Conds.And(when, refused))
	})
	return blank
}

// breaksOff is the condition that a chain of keys meets nil on its way to a path, and so gives no value at all.
func (e *interp) breaksOff(v *sym.Value, keys []string) cond.Cond {
	if v.Form != sym.Ref || len(keys) < 2 || v.Node.Parent == nil || v.Node.Key != keys[len(keys)-1] {
		return cond.False
	}
	start := v.Node
	for i := 0; i < len(keys) && start.Parent != nil; i++ {
		start = start.Parent
	}
	return e.Conds.And(e.Absent(v.Node.Parent), e.IsNil(e.Ref(start)).Not())
}

// refuse records that the chart stops the render here when c holds.
func (e *interp) refuse(c cond.Cond) {
	c = e.Conds.And(e.when, c)
	if refusals := e.frame.refusals; e.Conds.Cost(c) < cond.Guess && len(refusals) < maxRefusals && !slices.Contains(refusals, c) {
		e.frame.refusals = append(e.frame.refusals, c)
	}
}

// applyPlain folds a function on constants, and otherwise gives an unknown result of its type.
func (e *interp) applyPlain(f *funcs.Func, args []*sym.Value) *sym.Value {
	if f.Foldable && !slices.ContainsFunc(args, func(arg *sym.Value) bool { return arg.Current().Has(sym.Variable) }) {
		if folded := e.foldCases(f, slices.Clone(args), 0); folded != nil {
			return folded
		}
	}
	result := e.unknownCall(f.Name, f.Result, args)
	if subject := result.Subject(); subject != nil {
		result.Traits |= subject.Traits & sym.Newline
	}
	return result
}

// foldCases folds a function for each alternative of its arguments from i on. It returns nil if one does not fold.
func (e *interp) foldCases(f *funcs.Func, args []*sym.Value, i int) *sym.Value {
	if i == len(args) {
		return e.fold(f, args)
	}
	arg := args[i]
	if arg.Form == sym.Const || arg.Form == sym.Dict || arg.Form == sym.List {
		return e.foldCases(f, args, i+1)
	}
	failed := false
	result := e.OverCases(e.Cases(arg), func(c sym.Case) *sym.Value {
		var folded *sym.Value
		if args[i] = c.Value; !failed && c.Value.Form == sym.Const && e.steps < maxSteps {
			e.steps++
			folded = e.foldCases(f, args, i+1)
		}
		if folded == nil {
			failed = true
			return e.Null
		}
		return folded
	})
	if args[i] = arg; failed {
		return nil
	}
	return result
}

func (e *interp) fold(f *funcs.Func, args []*sym.Value) *sym.Value {
	plain := make([]any, len(args))
	traits := sym.Traits(0)
	for i, arg := range args {
		arg = e.snapshot(arg)
		var known bool
		if plain[i], known = e.Default(arg); !known || !sym.IsConstant(arg) {
			return nil
		}
		traits |= arg.Traits & (sym.FileText | sym.PerItem | sym.Versioned)
	}
	value, ok := f.Fold(plain)
	if !ok {
		return nil
	}
	result := e.Lift(value)
	if result.Traits |= traits; result.Form == sym.Const {
		result.Name = f.Name
	}
	return result
}

// unknownCall returns the result of a function that may read all of its arguments.
func (e *interp) unknownCall(name string, kinds values.Kind, args []*sym.Value) *sym.Value {
	if len(e.changed) > 0 {
		args = slices.Clone(args)
		for i, arg := range args {
			args[i] = e.snapshot(arg)
		}
	}
	result := e.Outcome(name, kinds, args...)
	e.Consume(result)
	return result
}
