//go:build unix

package benchmarks

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
)

// environment is a values file of the keys that most charts have. No two are alike, so neither are their renders.
const environment = `fullnameOverride: shop-%d
podAnnotations:
  team: shop
resources:
  limits:
    memory: %[1]d28Mi
`

// BenchmarkValues judges one release, and then 30, of each chart of CHARTLINT_CHART, beside a run of helm template for each.
func BenchmarkValues(b *testing.B) {
	paths := charts(b, "CHARTLINT_CHART")
	binary := build(b)
	for _, count := range []int{1, 30} {
		dir := b.TempDir()
		var files []string
		for i := range count {
			files = append(files, filepath.Join(dir, fmt.Sprintf("%d.yaml", i)))
			charttest.WriteFile(b, files[i], fmt.Sprintf(environment, i+1))
		}
		for _, path := range paths {
			b.Run(fmt.Sprintf("%s/%d", filepath.Base(path), count), func(b *testing.B) { besideTemplate(b, binary, path, files) })
		}
	}
}

func besideTemplate(b *testing.B, binary, path string, files []string) {
	b.Helper()
	programs := filepath.SplitList(cmp.Or(os.Getenv("CHARTLINT_HELM"), "helm"))
	var own usage
	helms := make([]usage, len(programs))
	for b.Loop() {
		own.run(b, binary, "values", "--each", filepath.Join(filepath.Dir(files[0]), "*.yaml"), path)
		b.StopTimer()
		for i, program := range programs {
			for _, file := range files {
				helms[i].run(b, program, "template", "-f", file, path)
			}
		}
		b.StartTimer()
	}
	fastest := slices.MinFunc(helms, func(a, b usage) int { return cmp.Compare(a.time, b.time) })
	b.ReportMetric(own.time.Seconds()/fastest.time.Seconds(), "time/helm")
	b.ReportMetric(own.cpu.Seconds()/fastest.cpu.Seconds(), "cpu/helm")
}
