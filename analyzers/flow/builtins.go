package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// The Names of the built-in objects that others ask for.
const (
	RootName      = "the root context"
	ChartName     = ".Chart"
	SubchartsName = ".Subcharts"
	// ReleaseName and ReleaseNamespace are Builtin strings.
	ReleaseName      = ".Release.Name"
	ReleaseNamespace = ".Release.Namespace"
)

// IsRootKey reports whether the key names a built-in object of the root context.
func IsRootKey(key string) bool {
	switch key {
	case "Values", "Release", "Chart", "Capabilities", "Files", "Template":
		return true
	}
	return false
}

// IsMethod reports whether a Call's Func names a method of a built-in object.
func IsMethod(name string) bool { return strings.HasPrefix(name, ".") }

// Fields returns the names of the fields and methods of a built-in object.
func (v *Value) Fields() []string {
	switch v.Name {
	case filesName:
		return []string{"Get", "GetBytes", "Lines", "Glob", "AsConfig", "AsSecrets"}
	case apiVersionsName:
		return []string{"Has"}
	}
	var names []string
	for _, entry := range v.Entries {
		if !entry.Spread {
			names = append(names, entry.Key)
		}
	}
	return names
}

// context is the root that a chart's templates get, and the condition that they are rendered.
type context struct {
	root    *Value
	enabled cond.Cond
}

type field struct {
	key   string
	value *Value
}

func (e *interp) object(name string, kinds values.Kind, fields ...field) *Value {
	entries := make([]Entry, len(fields))
	for i, f := range fields {
		if entries[i] = (Entry{Key: f.key, Value: f.value, When: cond.True}); f.value.Form == Const && f.value.Name == "" {
			f.value.Name = name + "." + f.key
		}
	}
	v := e.collection(Dict, entries)
	v.Name, v.Kinds, v.Traits, v.size, v.cell = name, kinds, Variable|Collection, 1, &cell{}
	return v
}

// builtin returns a part of a built-in object. sample is what helm template gives it.
func (e *interp) builtin(name string, kinds values.Kind, sample ...any) *Value {
	v := e.node(Builtin, kinds)
	v.Name, v.Traits, v.hash = name, Variable, e.hashOf(name)+1
	if len(sample) > 0 {
		v.Const = sample[0]
	}
	return v
}

func (e *interp) buildContexts(c *chart.Chart, enabled cond.Cond, into map[*chart.Chart]context) *Value {
	if e.release == nil {
		upgrade := e.atom(subject{upgrade: true}, false, cond.Change)
		e.release = e.object(".Release", values.Map,
			field{"Name", e.builtin(ReleaseName, values.String, "release-name")},
			field{"Namespace", e.builtin(ReleaseNamespace, values.String, "default")},
			field{"Service", e.constant("Helm")},
			field{"Revision", e.builtin(".Release.Revision", values.Int, 1)},
			field{"IsUpgrade", e.test(upgrade)},
			field{"IsInstall", e.test(upgrade.Not())})
		e.capabilities = e.buildCapabilities()
	}
	var subcharts []field
	for _, sub := range c.Subcharts {
		subcharts = append(subcharts, field{sub.Name, e.buildContexts(sub, e.Conds.And(enabled, e.isEnabled(sub)), into)})
	}
	for _, absent := range c.Absent {
		subcharts = append(subcharts, field{chart.NameOf(absent), e.opaque(values.Map)})
		e.readSwitches(c, absent.Condition, absent.Tags)
	}
	root := e.object(RootName, values.Map,
		field{"Values", e.Ref(e.tree.Of(c))},
		field{"Release", e.release},
		field{"Chart", e.buildChart(c)},
		field{"Capabilities", e.capabilities},
		field{"Files", e.newFiles(c, slices.Sorted(maps.Keys(c.Files)))},
		field{"Template", e.object(".Template", values.Map,
			field{"Name", e.opaque(values.String)},
			field{"BasePath", e.constant(c.FullName + "/templates")})},
		field{"Subcharts", e.object(SubchartsName, values.Map, subcharts...)})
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
			return e.pathTruth(n)
		}
	}
	return cond.True
}

// readSwitches returns the paths of a dependency's condition and tags, which Helm itself reads.
func (e *interp) readSwitches(parent *chart.Chart, condition string, tags []string) []*values.Node {
	var switches []*values.Node
	for path := range strings.SplitSeq(condition, ",") {
		if path = strings.TrimSpace(path); path != "" {
			n := e.tree.Of(parent)
			for key := range strings.SplitSeq(path, ".") {
				n = n.Child(key)
			}
			switches = append(switches, n)
		}
	}
	for _, tag := range tags {
		switches = append(switches, e.tree.Root.Child("tags").Child(tag))
	}
	for _, n := range switches {
		e.consume(e.Ref(n))
	}
	return switches
}

func (e *interp) buildChart(c *chart.Chart) *Value {
	meta := c.Meta
	annotations := map[string]any{}
	for key, text := range meta.Annotations {
		annotations[key] = text
	}
	fields := []field{
		{"IsRoot", e.constant(c.Parent == nil)},
		{"Deprecated", e.constant(meta.Deprecated)},
		{"Annotations", e.lift(annotations)},
		{"Validate", e.opaque(values.Any)},
	}
	for _, name := range []string{"Sources", "Keywords", "Maintainers", "Dependencies"} {
		fields = append(fields, field{name, e.opaque(values.List)})
	}
	for _, text := range [][2]string{
		{"Name", c.Name}, {"Version", meta.Version}, {"AppVersion", meta.AppVersion}, {"APIVersion", meta.APIVersion},
		{"Description", meta.Description}, {"Home", meta.Home}, {"Icon", meta.Icon}, {"Type", meta.Type},
		{"KubeVersion", meta.KubeVersion}, {"Condition", meta.Condition}, {"Tags", meta.Tags},
	} {
		fields = append(fields, field{text[0], e.constant(text[1])})
	}
	// Helm 3 makes it a struct and Helm 4 a map.
	return e.object(ChartName, values.Object|values.Map, fields...)
}

// method returns the result of calling a method of a built-in object.
func (e *interp) method(call *Call, method *Value) *Value {
	if len(call.Args) != 1 {
		return e.unknownCall("", values.Any, call.Args)
	}
	e.consume(call.Args[0])
	return e.overCases(e.Cases(call.Args[0]), func(c Case) *Value {
		if method.Name == HasAPI {
			return e.hasAPI(c.Value)
		}
		return e.filesMethod(call, method, c)
	})
}
