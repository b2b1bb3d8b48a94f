package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "dependency-lock",
	Group:    lint.Charts,
	Severity: lint.Info,
	Summary:  "A dependency's version range with no `Chart.lock`",
	Doc: `With a range and no lock, ` + "`helm dependency build`" + ` takes the newest version that matches, so two
builds of one commit can install different things.

An exact version needs no lock.`,
	Wrong: `-- Chart.yaml --
apiVersion: v2
name: demo
version: 0.1.0
dependencies:
  - name: cache
    version: ^2.0.0
    repository: https://charts.example.com
`,
	Right: `-- Chart.yaml --
apiVersion: v2
name: demo
version: 0.1.0
dependencies:
  - name: cache
    version: 2.0.3
    repository: https://charts.example.com
`,
	Check: checkDependencyLock,
})

func checkDependencyLock(p *lint.Pass) {
	for _, c := range p.Chart.Linted() {
		// Some charts commit the lock and keep it out of the package.
		if c.Lock != nil || slices.Contains(c.Hidden, "Chart.lock") || slices.Contains(c.Hidden, "requirements.lock") {
			continue
		}
		for i, dep := range c.Meta.Dependencies {
			if dep != nil && isVersionRange(dep.Version) {
				p.Report(lint.Finding{
					Span:    c.DependencyField(i, "version"),
					Message: fmt.Sprintf("%s may be any version in %s, and no lock file says which", dep.Name, dep.Version),
					Help:    "run helm dependency update and commit the lock file, or name one version",
				})
			}
		}
	}
}

// isVersionRange counts 1.2 as a range, since Helm reads it as 1.2.x.
func isVersionRange(text string) bool {
	_, notExact := semver.StrictNewVersion(strings.TrimLeft(text, "=v "))
	_, notRange := semver.NewConstraint(text)
	return notExact != nil && notRange == nil
}
