package chart_test

import (
	"os"
	"testing"

	"github.com/chartlint/chartlint/internal/chart"
)

// BenchmarkLoad loads and parses every chart in the folder that CHARTLINT_CHARTS names.
func BenchmarkLoad(b *testing.B) {
	dir := os.Getenv("CHARTLINT_CHARTS")
	if dir == "" {
		b.Skip("set CHARTLINT_CHARTS to a folder of charts")
	}
	paths, errs := chart.Find([]string{dir})
	if len(errs) > 0 {
		b.Fatal(errs)
	}
	b.ReportAllocs()
	for b.Loop() {
		loader := chart.NewLoader()
		for _, path := range paths {
			c, err := loader.Load(path)
			if err != nil {
				b.Fatal(err)
			}
			c.Namespace()
		}
	}
}
