package chart

import (
	"fmt"
	"slices"
	"strconv"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "stale-dependency",
	Group:    lint.Charts,
	Severity: lint.Warning,
	Summary:  "A chart in `charts/` that is not the one asked for",
	Doc: `Helm installs whatever is in ` + "`charts/`" + ` and checks only its name. After a version is changed in
` + "`Chart.yaml` or `Chart.lock`" + `, or a ` + "`file://`" + ` dependency is edited, the old copy stays in use
until someone fetches it again. A copy of the wrong version also loses its alias.

A dependency that is not in ` + "`charts/`" + ` at all gives a notice instead.`,
	Wrong: `-- Chart.yaml --
apiVersion: v2
name: demo
version: 0.1.0
dependencies:
  - name: cache
    version: 2.0.0
-- charts/cache/Chart.yaml --
apiVersion: v2
name: cache
version: 1.4.0
`,
	Right: `-- Chart.yaml --
apiVersion: v2
name: demo
version: 0.1.0
dependencies:
  - name: cache
    version: 2.0.0
-- charts/cache/Chart.yaml --
apiVersion: v2
name: cache
version: 2.0.0
`,
	Check: checkStaleDependency,
})

func checkStaleDependency(p *lint.Pass) {
	for _, c := range p.Chart.Linted() {
		seen := map[string]bool{}
		for _, sub := range slices.Concat(c.Subcharts, c.Shadowed) {
			// A chart that Helm refuses is chart-metadata's.
			if seen[sub.Path] || len(sub.Problems) > 0 {
				continue
			}
			seen[sub.Path] = true
			if f, stale := staleness(c, sub); stale {
				f.Related = []lint.Related{lint.Relate(chart.Locate(sub.Manifest, "version"), "the copy in charts/")}
				p.Report(f)
			}
		}
	}
}

// staleness returns the first way in which a subchart differs from what its parent asks for.
func staleness(parent, sub *chart.Chart) (lint.Finding, bool) {
	holds := fmt.Sprintf("charts/ holds %s %s", sub.Meta.Name, sub.Meta.Version)
	if i, ok := unmetVersion(parent.Meta.Dependencies, sub); ok {
		return lint.Finding{
			Span:    parent.DependencyField(i, "version"),
			Message: holds + ", but this asks for " + parent.Meta.Dependencies[i].Version,
			Help:    "run helm dependency update",
		}, true
	}
	if parent.Locked != nil {
		if i, ok := unmetVersion(parent.Locked.Dependencies, sub); ok {
			return lint.Finding{
				Span:    chart.Locate(parent.Lock, "dependencies", strconv.Itoa(i), "version"),
				Message: holds + ", but the lock has " + parent.Locked.Dependencies[i].Version,
				Help:    "run helm dependency build to follow the lock, or helm dependency update to renew it",
			}, true
		}
	}
	if name, ok := sub.DiffersFromSource(); ok {
		return lint.Finding{
			Span:    parent.DependencyField(slices.Index(parent.Meta.Dependencies, sub.Dependency), "repository"),
			Message: fmt.Sprintf("the copy of %s in charts/ differs from %s in %s", sub.Meta.Name, sub.Dependency.Repository, name),
			Help:    "run helm dependency update",
		}, true
	}
	return lint.Finding{}, false
}

// unmetVersion returns the first entry that names the chart, if none that does allows its version.
func unmetVersion(entries []*helmchart.Dependency, sub *chart.Chart) (int, bool) {
	names := func(d *helmchart.Dependency) bool { return d != nil && d.Name == sub.Meta.Name }
	allows := func(d *helmchart.Dependency) bool {
		return names(d) && (d.Version == "" || chartutil.IsCompatibleRange(d.Version, sub.Meta.Version))
	}
	i := slices.IndexFunc(entries, names)
	return i, i >= 0 && !slices.ContainsFunc(entries, allows)
}
