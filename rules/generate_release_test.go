package rules_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

// numbers has one number on each limit that a generated release compares with, and one on each side of it.
var numbers = []float64{-3, -2, -1.5, -1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3}

const releaseFiles = `-- Chart.yaml --
apiVersion: v2
name: demo
version: 0.1.0
annotations: {category: web}
dependencies:
  - {name: cache, version: 0.1.0, %s, import-values: [{child: shared, parent: taken}]}
-- values.yaml --
a: false
count: %v
global: {zone: {name: north}}
tags: {extra: %t}
cache: {enabled: %[3]t, auth: {user: web}}
-- ci/odd-values.yaml --
count: -0.5
-- charts/cache/Chart.yaml --
{apiVersion: v2, name: cache, version: 0.1.0}
-- charts/cache/values.yaml --
global: {zone: {disk: {size: 1}}, image: {registry: example.com}}
auth: {secret: {name: cache}}
service: {port: 6379}
shared: {tls: {mode: none}}
-- charts/cache/templates/_helpers.tpl --
{{- define "cache.host" }}{{ .Release.Name }}-cache{{ end }}
-- charts/cache/templates/NOTES.txt --
{{ .Values.global.image.registry }} {{ .Values.global.zone.disk.size }} {{ .Values.global.zone.name }} {{ .Values.service.port }}
`

// generatedRelease is a chart with a dependency and a Deployment, which has one piece that may fail under tests of
// numbers and switches. With one piece, a finding and a failure of Helm can only be about the same thing.
func generatedRelease() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		g := &generator{t: t}
		return fmt.Sprintf(releaseFiles, g.oneOf("condition: cache.enabled", "tags: [extra]", `condition: "cache.on,cache.enabled", tags: [extra]`),
			g.oneOf("1", "-1", "0", "0.5", "3"), g.pick(2) == 0) + `-- templates/web.yaml --
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example/web:1.4.2
` + g.piece() + "\n"
	})
}

func (g *generator) oneOf(options ...string) string { return options[g.pick(len(options))] }

// piece returns fields of a container.
func (g *generator) piece() string {
	const pad = "          "
	switch g.pick(5) {
	case 0:
		return g.tested(pad+"tty: true") + "\n" + g.tested(pad+"tty: false")
	case 1:
		return g.tested(pad + g.oneOf("replicas: 1", "tty: maybe", "ports: {http: 80}", "stdin: true", "args: [{{ int .Values.count }}]"))
	}
	return g.tested(pad + "workingDir: /{{ " + g.oneOf(
		".Values.missing.key", ".Values.cache.service.port", ".Values.cache.auth.user", ".Values.cache.auth.secret.name",
		`index .Values.cache.service "port"`, `(.Values.cache.service).port`, `index .Values "cache" "service" "port"`, ".Values.taken.tls.mode",
		".Values.global.image.registry", ".Values.global.zone.name", ".Values.global.zone.disk.size",
		`include "cache.host" .`, `template "cache.host" .`, ".Subcharts.cache.Values.service.port", `include "cache.host" .Subcharts.cache`,
		`hasKey .Chart.Annotations "category"`, `index .Chart.Annotations "other" | b64enc`, "$late = 1",
	) + " }}")
}

// tested puts a line under a few tests, in the first arm of each or in its else.
func (g *generator) tested(line string) string {
	for range 1 + g.pick(3) {
		line = "{{- if " + g.test(1) + " }}" + g.oneOf("", "", "{{- else }}") + "\n" + line + "\n{{- end }}"
	}
	return line
}

func (g *generator) test(depth int) string {
	switch choice := g.pick(10); {
	case choice == 0 && depth > 0:
		return fmt.Sprintf("%s (%s) (%s)", g.oneOf("and", "or"), g.test(depth-1), g.test(depth-1))
	case choice <= 3:
		return g.oneOf(".Values.a", ".Values.count", "int .Values.count", ".Values.cache.enabled", ".Values.tags.extra",
			".Values.cache.service", `hasKey .Values.cache "service"`, ".Subcharts.cache", ".Values.taken")
	}
	operands := []string{"(int .Values.count)", g.oneOf("-2", "-1", "0", "1", "2")}
	if g.pick(2) == 0 {
		operands = []string{"(float64 .Values.count)", g.oneOf("-1.0", "-0.5", "0.0", "0.5", "1.0", "1.5")}
	}
	if g.pick(4) == 0 {
		slices.Reverse(operands)
	}
	return g.oneOf("eq", "ne", "lt", "le", "gt", "ge") + " " + strings.Join(operands, " ")
}

// failureOf returns why Helm or the API server refuses a generated release under some setting, or nil.
func failureOf(f *fixture, counts []float64) error {
	for bits := range 8 {
		for _, count := range counts {
			setting := map[string]any{
				"a": bits&1 != 0, "count": count,
				"cache": map[string]any{"enabled": bits&2 != 0}, "tags": map[string]any{"extra": bits&4 != 0},
			}
			files, err := f.render(setting)
			if err == nil {
				err = refusalOf(apiserver.Server{}, files["demo/templates/web.yaml"], false)
			}
			if err != nil {
				return fmt.Errorf("under %v: %w", setting, err)
			}
		}
	}
	return nil
}

// An error means that some setting fails, and a setting that fails means a finding.
func TestReleasesAgreeWithHelm(t *testing.T) {
	t.Parallel()
	for seed := range *seeds / 8 {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			archive := generatedRelease().Example(seed)
			f := newFixture(t, txtar.Parse([]byte(archive)).Files)
			found := inTemplates(f.findings(t, rules.Defaults()))
			isError := slices.IndexFunc(found, func(f lint.Finding) bool { return f.Severity == lint.Error })
			if isError >= 0 && failureOf(f, numbers) == nil {
				t.Errorf("every setting renders, but there is an error at %s: %s\n%s", f.place(found[isError]), words(found[isError]), archive)
			}
			if len(found) > 0 {
				return
			}
			// A zero in the stead of another default is an odd value, which the judge does not count on.
			usual := slices.DeleteFunc(slices.Clone(numbers), func(n float64) bool { return n == 0 && !strings.Contains(archive, "count: 0\n") })
			if err := failureOf(f, usual); err != nil {
				t.Errorf("nothing is reported, but Helm fails %v\n%s", err, archive)
			}
		})
	}
}
