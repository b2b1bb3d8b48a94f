package chart

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "define-collision",
	Group:    lint.Core,
	Severity: lint.Warning,
	Cause:    lint.RivalDefine,
	Summary:  "One template name defined twice, with different bodies",
	Doc: `A chart, its subcharts and its libraries share one set of template names. Of two defines with one
name, Helm silently keeps the one whose path is shallowest and then first in the alphabet, and every
caller gets that one.

The finding is at the define that loses. When that one is inside a packaged dependency, it is at the
define that wins or, if both are packaged, at the dependency in ` + "`Chart.yaml`" + `. Equal bodies and empty
defines are fine, and two versions of one chart give one finding. That is an info if the one that wins is a later release of the same major version.`,
	Wrong: `-- templates/_api.tpl --
{{- define "demo.name" }}{{ .Release.Name }}-api{{ end }}
-- templates/_worker.tpl --
{{- define "demo.name" }}{{ .Release.Name }}-worker{{ end }}
`,
	Right: `-- templates/_api.tpl --
{{- define "demo.api.name" }}{{ .Release.Name }}-api{{ end }}
-- templates/_worker.tpl --
{{- define "demo.worker.name" }}{{ .Release.Name }}-worker{{ end }}
`,
	Check: checkDefineCollision,
})

func checkDefineCollision(p *lint.Pass) {
	names := p.Chart.Namespace()
	twoVersions := map[string]bool{}
	for _, loser := range names.Overridden() {
		winner := names.Lookup(loser.Name)
		lost, won := loser.Template.Chart, winner.Template.Chart
		// What collides within one package is for its own author to mend.
		if pack := packageOf(lost); pack != nil && pack == packageOf(won) || loser.IsEmpty() || sameBody(loser, winner) {
			continue
		}
		f := lint.Finding{
			Message: fmt.Sprintf("the define %q of %s is never used: the different one in %s wins", loser.Name, loser.Template.Name, winner.Template.Name),
			Help:    "give each its own name, starting with the name of its chart",
		}
		if lost.Path != won.Path && lost.Meta.Name == won.Meta.Name {
			if twoVersions[lost.Meta.Name] {
				continue
			}
			twoVersions[lost.Meta.Name] = true
			f.Message = fmt.Sprintf("two copies of %s differ, as in %q: the defines of %s (%s) replace those of %s (%s)",
				lost.Meta.Name, loser.Name, won.FullName, won.Meta.Version, lost.FullName, lost.Meta.Version)
			f.Help = "update the dependencies until they agree on one version"
			if isCompatible(won, lost) {
				f.Severity = lint.Info
			}
		}
		placeCollision(&f, loser, winner)
		p.ReportRepeat(f, lint.Repeat{Of: f.Span, Name: loser.Name})
	}
}

// isCompatible reports whether one copy of a chart is a later version of another that promises to stand in for it.
func isCompatible(later, earlier *chart.Chart) bool {
	version, badVersion := semver.NewVersion(later.Meta.Version)
	promise, badPromise := semver.NewConstraint("^" + earlier.Meta.Version)
	return badVersion == nil && badPromise == nil && later.Meta.Version != earlier.Meta.Version && promise.Check(version)
}

func placeCollision(f *lint.Finding, loser, winner *chart.Define) {
	header := func(d *chart.Define) source.Span { return d.Template.Span(d.Header) }
	loses, wins := lint.Relate(header(loser), "this define loses"), lint.Relate(header(winner), "this define wins")
	switch pack := packageOf(loser.Template.Chart); {
	case pack == nil:
		f.Span, f.Related = header(loser), []lint.Related{wins}
	case !winner.Template.Chart.Vendored:
		f.Span, f.Related = header(winner), []lint.Related{loses}
	default:
		entry := slices.Index(pack.Parent.Meta.Dependencies, pack.Dependency)
		f.Span, f.Related = pack.Parent.DependencyField(entry, "name"), []lint.Related{loses, wins}
	}
}

// packageOf returns the outermost packaged dependency that c is, or is inside of, or nil.
func packageOf(c *chart.Chart) *chart.Chart {
	if !c.Vendored {
		return nil
	}
	for c.Parent.Vendored {
		c = c.Parent
	}
	return c
}

var templateComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\{\{/\*.*?\*/\}\}`) })

// sameBody compares two defines as the parser sees them, so that comments and the spacing of code do not count.
func sameBody(a, b *chart.Define) bool {
	if a.Body == b.Body || a.Body == nil || b.Body == nil {
		return true
	}
	code := func(d *chart.Define) string { return templateComment().ReplaceAllString(d.Body.String(), "") }
	return code(a) == code(b)
}
