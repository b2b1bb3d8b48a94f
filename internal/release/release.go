// Package release judges one install of a chart under given values, as Helm's render and then an
// API server would, and finds for each fault the key of the user's that causes it.
package release

import (
	"context"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// Release is one install to judge.
type Release struct {
	// Chart is the absolute path of a folder or archive.
	Chart           string
	Name, Namespace string
	// Layers are the user's values. A later one wins.
	Layers []*setting.Layer
	// At is where a fault of no key stands. When it is zero, such a fault stands in its template.
	At source.Span
	// Defaults says what becomes of the values.yaml of the chart itself.
	Defaults Defaults

	// Incomplete is set when more values come from elsewhere, so that nothing is known to be missing.
	Incomplete bool
	// Substituted is set when ${NAME} in a value stands for text that is filled in later.
	Substituted bool
	// Applied is set when the output is applied as plain manifests, in the order that their kinds need, and its tests are not run.
	Applied bool
	// SkipSchema is set when Helm is told not to check the values against the chart's schema.
	SkipSchema bool
	// KubeVersion and APIVersions, where they are set, win over the Options.
	KubeVersion string
	APIVersions []string
}

// Defaults is the role of a chart's own values.yaml in a release.
type Defaults uint8

// The roles.
const (
	// OfAuthor is a file that the user does not edit.
	OfAuthor Defaults = iota
	// OfWrapper is the user's first file if the chart is a wrapper, and else OfAuthor.
	OfWrapper
	// Replaced is a file that the release leaves out.
	Replaced
)

// Options are the settings under which a release is judged.
type Options struct {
	lint.Options
	// CRDs, which may be nil, defines custom kinds besides those of the chart.
	CRDs *kubetypes.Definitions
	// Runs reports whether the findings of a rule are wanted.
	Runs func(rule string) bool
}

// Chart is a loaded chart, with the work that its releases share. Several may be checked at once.
type Chart struct {
	*chart.Chart
	templates map[string]*chart.Template
	schemas   *kubetypes.Schemas
	facts     *facts
	// hasManifests is set when the chart writes out objects of its own, and not only calls a library.
	hasManifests bool
	// answers holds what the API server says of each document, as an *answer by its question.
	answers sync.Map
}

// Open prepares a chart for its releases. Its static analysis starts at once, beside the first render.
func Open(c *chart.Chart) *Chart {
	opened := &Chart{Chart: c, templates: map[string]*chart.Template{}, schemas: kubetypes.NewSchemas(c), facts: analyze(c)}
	for _, t := range c.TemplatesInOrder() {
		opened.templates[t.Name] = t
		opened.hasManifests = opened.hasManifests || t.Chart == c && strings.Contains(t.File.Text, "kind:")
	}
	return opened
}

// IsWrapper reports whether a chart is a folder that installs others, so that its values.yaml is there to configure them.
func IsWrapper(c *chart.Chart) bool {
	return !c.Manifest.Archived && !c.IsLibrary() && len(c.Subcharts)+len(c.Absent) > 0
}

// Check returns the findings of a release of the chart, and notices of what it had to leave out.
// The error says why the release could not be judged at all.
func (c *Chart) Check(ctx context.Context, r Release, o Options, renderer *prove.Renderer) ([]lint.Finding, []string, error) {
	k := &check{
		chart: c, Release: r, options: o, outcomes: map[probe]*outcome{},
		render: func(asked prove.Release) (*prove.Rendering, error) { return renderer.Render(ctx, asked) },
	}
	err := k.run()
	return k.findings, k.notices, err
}
