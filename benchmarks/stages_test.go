//go:build unix

package benchmarks

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/rules/lint"
)

func TestMain(m *testing.M) {
	if prove.IsChild() {
		prove.Child()
	}
	os.Exit(m.Run())
}

// BenchmarkLoad loads and parses the charts of CHARTLINT_CHARTS.
func BenchmarkLoad(b *testing.B) {
	paths := charts(b, "CHARTLINT_CHARTS")
	b.ReportAllocs()
	for b.Loop() {
		loader := chart.NewLoader()
		for _, path := range paths {
			c, err := loader.Load(path)
			charttest.Must(b, err)
			for _, t := range c.TemplatesInOrder() {
				t.Tree()
			}
		}
	}
}

// BenchmarkRefute tries 30 claims on each chart of CHARTLINT_CHART. It is the dearest case for
// proofs: no two claims share their values, and none holds, so each is rendered again to be refuted.
func BenchmarkRefute(b *testing.B) {
	for _, path := range charts(b, "CHARTLINT_CHART") {
		b.Run(filepath.Base(path), func(b *testing.B) {
			findings := falseClaims(charttest.Load(b, path), 30)
			for b.Loop() {
				charttest.Must(b, new(prove.Prover).Prove(b.Context(), path, findings))
			}
			if !slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Proof.Verdict == lint.Refuted }) {
				b.Fatalf("the chart did not render: %s", findings[0].Proof.Observed)
			}
		})
	}
}

func falseClaims(c *chart.Chart, claims int) []lint.Finding {
	var findings []lint.Finding
	for i := range claims {
		template := c.Templates[i*len(c.Templates)/claims]
		place := template.File.Span(0, 1)
		findings = append(findings, lint.Finding{Span: place, Claim: &lint.Claim{
			Stage: lint.StageYAML, Template: template.Name, Place: place,
			Witnesses: []reach.Witness{{Values: map[string]any{"global": map[string]any{"witness": i}}}},
		}})
	}
	return findings
}
