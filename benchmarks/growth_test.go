//go:build unix

package benchmarks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/internal/driver"
)

// repeated returns n copies of a text, with each # replaced by the copy's number.
func repeated(n int, text string) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

const (
	configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}-#\ndata:\n"
	workload  = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-#
spec:
  selector:
    matchLabels: {app: app#}
  template:
    metadata:
      labels: {app: app#}
    spec:
      containers:
        - name: app
          {{- with .Values.env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-#
spec:
  selector: {app: app#}
`
)

func withTemplates(n int) string {
	return "-- values.yaml --\nenv: []\n" + repeated(n, "-- templates/app#.yaml --\n"+workload)
}

// withSwitches has n values, each with an if of its own in one template.
func withSwitches(n int) string {
	return "-- values.yaml --\n" + repeated(n, "switch#: false\n") + "-- templates/x.yaml --\n" + repeated(1, configMap) +
		repeated(n, "  {{- if .Values.switch# }}\n  key#: one\n  {{- end }}\n")
}

func withHelpers(n int) string {
	return "-- templates/_helpers.tpl --\n" + repeated(n, "{{- define \"demo.h#\" -}}\nkey#: {{ .Release.Name | quote }}\n{{- end }}\n") +
		"-- templates/x.yaml --\n" + repeated(1, configMap) + repeated(n, "  {{- include \"demo.h#\" . | nindent 2 }}\n")
}

func withCharts(n int) string {
	return "-- Chart.yaml --\n" + repeated(n, "-- all/c#/Chart.yaml --\napiVersion: v2\nname: c#\nversion: 0.1.0\n"+
		strings.ReplaceAll(withTemplates(10), "-- ", "-- all/c#/"))
}

// withAliases has one chart under n aliases. Its objects have one name under each, and it refuses some values.
func withAliases(n int) string {
	const shared = `{{- if .Values.switch# }}
{{- if .Values.old# }}{{ fail "old# is gone" }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "part.name" . }}-#
{{- end }}
`
	return "-- Chart.yaml --\napiVersion: v2\nname: all\nversion: 0.1.0\ndependencies:\n" + repeated(n, "  - {name: part, version: 0.1.0, alias: part#}\n") +
		"-- charts/part/Chart.yaml --\napiVersion: v2\nname: part\nversion: 0.1.0\n" +
		"-- charts/part/values.yaml --\nname: shared\nenv: []\n" + repeated(100, "switch#: false\nold#: false\n") +
		"-- charts/part/templates/_helpers.tpl --\n{{- define \"part.name\" }}{{ .Values.name }}{{ end }}\n" +
		repeated(100, "-- charts/part/templates/shared#.yaml --\n"+shared+"-- charts/part/templates/app#.yaml --\n"+workload)
}

// BenchmarkGrowth gives the time and memory of a process for an input, over those for a tenth of it.
func BenchmarkGrowth(b *testing.B) {
	binary := build(b)
	for _, input := range []struct {
		name, folder string
		size         int
		chart        func(int) string
	}{
		{"templates", "", 200, withTemplates}, {"values", "", 2000, withSwitches},
		{"helpers", "", 2000, withHelpers}, {"charts", "/all", 100, withCharts}, {"aliases", "", 4, withAliases},
	} {
		b.Run(input.name, func(b *testing.B) {
			tenth, whole := charttest.Write(b, input.chart(input.size)), charttest.Write(b, input.chart(10*input.size))
			var small, large usage
			for b.Loop() {
				small.run(b, binary, tenth+input.folder)
				large.run(b, binary, whole+input.folder)
			}
			b.ReportMetric(large.time.Seconds()/small.time.Seconds(), "time/tenth")
			b.ReportMetric(float64(large.memory)/float64(small.memory), "memory/tenth")
		})
	}
}

// BenchmarkBranches checks a template with 400 independent if blocks, and so 2^400 paths.
func BenchmarkBranches(b *testing.B) {
	dir := charttest.Write(b, withSwitches(400))
	for b.Loop() {
		c := charttest.Load(b, dir)
		if found, notices, err := driver.Check(c, driver.Options{}); err != nil || len(found)+len(notices) > 0 {
			b.Fatal(found, notices, err)
		}
	}
}

// BenchmarkInProcess lints the charts of CHARTLINT_CHARTS where -cpuprofile and -memprofile can see it.
func BenchmarkInProcess(b *testing.B) {
	paths := charts(b, "CHARTLINT_CHARTS")
	b.ReportAllocs()
	for b.Loop() {
		if result := new(driver.Linter).Run(b.Context(), paths); len(result.Errors) > 0 {
			b.Fatal(result.Errors)
		}
	}
}
