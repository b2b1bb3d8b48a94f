package flow

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// buildChart returns .Chart. Helm 3 makes it a struct that embeds the chart's Metadata, and Helm 4 a map.
func (e *interp) buildChart(c *chart.Chart) *sym.Value {
	meta := c.Meta
	annotations := map[string]any{}
	for key, text := range meta.Annotations {
		annotations[key] = text
	}
	fields := []sym.Field{
		{Key: "Deprecated", Value: e.Constant(meta.Deprecated)},
		{Key: "Annotations", Value: e.Typed(e.Lift(annotations), sym.StringMap)},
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
	own := slices.Concat([]sym.Field{{Key: "IsRoot", Value: e.Constant(c.Parent == nil)}}, fields)
	object := e.Object(sym.ChartName, values.Object|values.Map, own...)
	switch e.Values.Helm {
	case 4:
		return object
	case 3:
		metadata := e.Typed(e.Object(sym.ChartName+".Metadata", values.Object, fields...), sym.Struct)
		object = e.Object(sym.ChartName, values.Object|values.Map, append(own, sym.Field{Key: "Metadata", Value: metadata})...)
	}
	return e.Typed(object, sym.Struct)
}
