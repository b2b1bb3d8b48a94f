package template

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

// checkBuiltinArgs checks the arguments that are built-in objects, whose types are not those of values. f is nil for range.
func checkBuiltinArgs(p *lint.Pass, f *funcs.Func, call *flow.Call) {
	takesApart := call.Func == "range" || call.Func == "index" || call.Func == "len"
	for i, arg := range call.Args {
		var param funcs.Param
		if f != nil {
			param = f.ParamOf(i, len(call.Args))
		}
		if param.Kinds != values.Map && param.Kinds != values.String && (!takesApart || i > 0) || !arg.Kinds.May(values.Map|values.Object) {
			continue
		}
		p.Flow.Arms(arg, call.When, func(arm *sym.Value, when cond.Cond) {
			got := p.Flow.GoTypeOf(arm)
			if got == "" || takesApart && got != sym.Struct || param.Kinds == values.String && got != sym.Bytes {
				return
			}
			fault := lint.Fault{At: p.Under(call.Place, when), Culprit: arm, Predicts: lint.RenderFails("")}
			fault.Message = fmt.Sprintf("%s fails on %s, which is %s", call.Func, call.ArgNode(i), got)
			if arm.Name == sym.ChartName {
				fault.Message += " in Helm 3"
			}
			fault.Help = builtinHelp(call.Func, got)
			p.ReportFault(fault)
		})
	}
}

func builtinHelp(function string, got sym.GoType) string {
	switch {
	case got == sym.Bytes:
		return "convert it with toString"
	case got == sym.Struct:
		return "read its fields by name"
	case function == "hasKey" || function == "get" || function == "dig":
		return "read the key with index, which gives nothing where it is absent"
	case got == sym.FileMap:
		return "go through the files with range"
	}
	return "convert it with toYaml | fromYaml"
}
