//go:build unix

package benchmarks

import (
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkBreaking compares each chart of CHARTLINT_CHART with the one at the same index of CHARTLINT_OLD, beside linting it.
func BenchmarkBreaking(b *testing.B) {
	paths, olds := filepath.SplitList(os.Getenv("CHARTLINT_CHART")), filepath.SplitList(os.Getenv("CHARTLINT_OLD"))
	if len(olds) == 0 || len(olds) != len(paths) {
		b.Skip("set CHARTLINT_CHART to charts, and CHARTLINT_OLD to an old version of each")
	}
	binary := build(b)
	for i, path := range paths {
		b.Run(filepath.Base(path), func(b *testing.B) {
			var own, linting usage
			for b.Loop() {
				own.run(b, binary, "breaking", "--against", olds[i], path)
				b.StopTimer()
				linting.run(b, binary, path)
				b.StartTimer()
			}
			b.ReportMetric(own.time.Seconds()/linting.time.Seconds(), "time/lint")
			b.ReportMetric(own.cpu.Seconds()/linting.cpu.Seconds(), "cpu/lint")
			b.ReportMetric(float64(own.memory)/float64(linting.memory), "memory/lint")
		})
	}
}
