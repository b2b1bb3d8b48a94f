package flow

import (
	"maps"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// context is the root that a chart's templates get, and the condition that they are rendered.
type context struct {
	root    *sym.Value
	enabled cond.Cond
}

func (e *interp) buildContexts(c *chart.Chart, enabled cond.Cond) *sym.Value {
	if e.release == nil {
		upgrade := e.NewUpgrade()
		e.release = e.Object(".Release", values.Map,
			sym.Field{Key: "Name", Value: e.Part(sym.ReleaseName, values.String, "release-name")},
			sym.Field{Key: "Namespace", Value: e.Part(sym.ReleaseNamespace, values.String, "default")},
			sym.Field{Key: "Service", Value: e.Constant("Helm")},
			sym.Field{Key: "Revision", Value: e.Part(sym.ReleaseRevision, values.Int, 1)},
			sym.Field{Key: "IsUpgrade", Value: e.Boolean(upgrade)},
			sym.Field{Key: "IsInstall", Value: e.Boolean(upgrade.Not())})
		e.capabilities = e.buildCapabilities()
	}
	var subcharts []sym.Field
	for _, sub := range c.Subcharts {
		on := e.switchedOn(c, sub.Dependency)
		subcharts = append(subcharts, sym.Field{Key: sub.Name, Value: e.buildContexts(sub, e.Conds.And(enabled, on)), Unless: on.Not()})
	}
	for _, absent := range c.Absent {
		subcharts = append(subcharts, sym.Field{Key: chart.NameOf(absent), Value: e.Opaque(values.Map)})
		e.switchedOn(c, absent)
		e.Consume(e.Ref(e.Values.Of(c).Child("global"))) // the dependency may read any of them
	}
	root := e.Object(sym.RootName, values.Map,
		sym.Field{Key: "Values", Value: e.Ref(e.Values.Of(c))},
		sym.Field{Key: "Release", Value: e.release},
		sym.Field{Key: "Chart", Value: e.buildChart(c)},
		sym.Field{Key: "Capabilities", Value: e.capabilities},
		sym.Field{Key: "Files", Value: e.newFiles(c, slices.Sorted(maps.Keys(c.Files)))},
		sym.Field{Key: "Template", Value: e.Object(".Template", values.Map,
			sym.Field{Key: "Name", Value: e.Opaque(values.String)},
			sym.Field{Key: "BasePath", Value: e.Constant(c.FullName + "/templates")})},
		sym.Field{Key: "Subcharts", Value: e.Object(sym.SubchartsName, values.Map, subcharts...)})
	e.contexts[c] = context{root, enabled}
	return root
}

// method returns the result of calling a method of a built-in object.
func (e *interp) method(call *Call, method *sym.Value) *sym.Value {
	if len(call.Args) != 1 {
		return e.unknownCall("", values.Any, call.Args)
	}
	e.Consume(call.Args[0])
	return e.OverCases(e.Cases(call.Args[0]), func(c sym.Case) *sym.Value {
		if method.Name == HasAPI {
			return e.hasAPI(c.Value)
		}
		return e.filesMethod(call, method, c)
	})
}
