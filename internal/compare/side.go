package compare

import (
	"maps"
	"slices"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// side is one of the two versions.
type side struct {
	*summary.Summary
	// documents are those of the templates that differ, and unlike those of them whose objects may.
	documents, unlike []*summary.Document
}

func summarize(c *chart.Chart, o Options) *summary.Summary {
	tree := values.AnalyzeFor(o.Helm, c, nil)
	return summary.Of(c, flow.Analyze(c, tree, flow.Options{
		KubeVersion: o.KubeVersion, APIVersions: o.APIVersions, NewestMinor: kubetypes.NewestMinor,
	}))
}

// unparsed returns a place that Helm cannot read, or none.
func (s side) unparsed() source.Span {
	for _, problem := range s.Flow.Values.Problems {
		if problem.Span.File == s.Chart.Values {
			return problem.Span
		}
	}
	if s.Chart.Unreadable {
		return s.Chart.Requirements.Line(1)
	}
	for _, t := range s.Chart.TemplatesInOrder() {
		if problems := t.Tree().Problems; len(problems) > 0 {
			return t.Span(problems[0].Range)
		}
	}
	return source.Span{}
}

// names reports whether a version declares, documents or reads a key by its name, or takes any key in its place.
func (s side) names(n *values.Node) bool {
	return n.IsOffered() || s.Printed().Within(n) || s.Mentioned().Within(n) || n.Key == summary.Sample || n.Parent.FindItem() != nil
}

// knows also holds for a key that a version passes on with the map that holds it.
func (s side) knows(n *values.Node) bool {
	if s.names(n) {
		return true
	}
	// A section that is taken apart may also pass through a helper whole.
	return s.Printed().Touches(n) && (!values.Truth(n.Parent.Default) || !s.Usage.IsTakenApart(n.Parent))
}

// placeIn returns the rest of a line in the template that Helm knows by a name, or the top of Chart.yaml.
func (s side) placeIn(template string, offset int) source.Span {
	for _, t := range s.Chart.TemplatesInOrder() {
		if t.Name == template {
			return t.File.Span(offset, t.File.Line(t.File.Position(offset).Line).End)
		}
	}
	return s.Chart.Manifest.Line(1)
}

// sameFiles reports whether two versions hold the same text, wherever they are kept.
func sameFiles(a, b *chart.Chart) bool {
	same := func(a, b *source.File) bool { return a == b || a != nil && b != nil && a.Text == b.Text }
	return same(a.Manifest, b.Manifest) && same(a.Requirements, b.Requirements) && same(a.Values, b.Values) && same(a.Schema, b.Schema) &&
		maps.EqualFunc(a.Files, b.Files, same) && slices.EqualFunc(a.Subcharts, b.Subcharts, sameFiles) &&
		slices.EqualFunc(a.Templates, b.Templates, func(a, b *chart.Template) bool { return a.Name == b.Name && same(a.File, b.File) })
}
