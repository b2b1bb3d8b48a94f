package prove

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/chartlint/chartlint/internal/chart"
	"github.com/chartlint/chartlint/internal/finding"
)

// BenchmarkProve tries claims on the chart that CHARTLINT_CHART names, and gives the
// time in runs of helm lint when helm is on the PATH. It takes the dearest case: no two
// claims share their values, and none holds, so each is rendered again to be refuted.
func BenchmarkProve(b *testing.B) {
	const claims = 30
	dir := os.Getenv("CHARTLINT_CHART")
	if dir == "" {
		b.Skip("set CHARTLINT_CHART to a chart's folder")
	}
	c, err := chart.NewLoader().Load(dir)
	if err != nil {
		b.Fatal(err)
	}
	var findings []finding.Finding
	for i := range claims {
		template := c.Templates[i*len(c.Templates)/claims]
		place := template.File.Span(0, 1)
		findings = append(findings, finding.Finding{Span: place, Claim: &finding.Claim{
			Stage: finding.StageYAML, Template: template.Name, Place: place,
			Witnesses: []finding.Witness{{Values: map[string]any{"global": map[string]any{"witness": i}}}},
		}})
	}
	for b.Loop() {
		if err := new(Prover).Prove(b.Context(), dir, findings); err != nil {
			b.Fatal(err)
		}
	}
	if !slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Proof.Verdict == finding.Refuted }) {
		b.Fatalf("the chart did not render: %s", findings[0].Proof.Observed)
	}
	start := time.Now()
	// A lint that finds faults has still done its work.
	if err := exec.CommandContext(b.Context(), "helm", "lint", dir).Run(); !errors.Is(err, exec.ErrNotFound) {
		b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/time.Since(start).Seconds(), "lints/op")
	}
}
