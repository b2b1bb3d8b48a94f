package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// IsMethod reports whether a Call's Func names a method of a built-in object.
func IsMethod(name string) bool { return strings.HasPrefix(name, ".") }

// context is the root that a chart's templates get, and the condition that they are rendered.
type context struct {
	root    *sym.Value
	enabled cond.Cond
}

func (e *interp) buildContexts(c *chart.Chart, enabled cond.Cond, into map[*chart.Chart]context) *sym.Value {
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
		subcharts = append(subcharts, sym.Field{Key: sub.Name, Value: e.buildContexts(sub, e.Conds.And(enabled, e.isEnabled(sub)), into)})
	}
	for _, absent := range c.Absent {
		subcharts = append(subcharts, sym.Field{Key: chart.NameOf(absent), Value: e.Opaque(values.Map)})
		e.readSwitches(c, absent.Condition, absent.Tags)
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
	into[c] = context{root, enabled}
	return root
}

// isEnabled is the condition that a subchart's condition or tags switch it on.
func (e *interp) isEnabled(sub *chart.Chart) cond.Cond {
	if sub.Dependency == nil {
		return cond.True
	}
	switches := e.readSwitches(sub.Parent, sub.Dependency.Condition, sub.Dependency.Tags)
	for _, n := range switches {
		if n.Default != nil {
			return e.PathTruth(n)
		}
	}
	return cond.True
}

// readSwitches returns the paths of a dependency's condition and tags, which Helm itself reads.
func (e *interp) readSwitches(parent *chart.Chart, condition string, tags []string) []*values.Node {
	var switches []*values.Node
	for path := range strings.SplitSeq(condition, ",") {
		if path = strings.TrimSpace(path); path != "" {
			n := e.Values.Of(parent)
			for key := range strings.SplitSeq(path, ".") {
				n = n.Child(key)
			}
			switches = append(switches, n)
		}
	}
	for _, tag := range tags {
		switches = append(switches, e.Values.Root.Child("tags").Child(tag))
	}
	for _, n := range switches {
		e.Consume(e.Ref(n))
	}
	return switches
}

func (e *interp) buildChart(c *chart.Chart) *sym.Value {
	meta := c.Meta
	annotations := map[string]any{}
	for key, text := range meta.Annotations {
		annotations[key] = text
	}
	fields := []sym.Field{
		{Key: "IsRoot", Value: e.Constant(c.Parent == nil)},
		{Key: "Deprecated", Value: e.Constant(meta.Deprecated)},
		{Key: "Annotations", Value: e.Lift(annotations)},
		{Key: "Validate", Value: e.Opaque(values.Any)},
	}
	for _, name := range []string{"Sources", "Keywords", "Maintainers", "Dependencies"} {
		fields = append(fields, sym.Field{Key: name, Value: e.Opaque(values.List)})
	}
	for _, text := range [][2]string{
		{"Name", c.Name}, {"Version", meta.Version}, {"AppVersion", meta.AppVersion}, {"APIVersion", meta.APIVersion},
		{"Description", meta.Description}, {"Home", meta.Home}, {"Icon", meta.Icon}, {"Type", meta.Type},
		{"KubeVersion", meta.KubeVersion}, {"Condition", meta.Condition}, {"Tags", meta.Tags},
	} {
		fields = append(fields, sym.Field{Key: text[0], Value: e.Constant(text[1])})
	}
	// Helm 3 makes it a struct and Helm 4 a map.
	return e.Object(sym.ChartName, values.Object|values.Map, fields...)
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
