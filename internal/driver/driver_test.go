package driver

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/rules/lint"
)

func TestMain(m *testing.M) {
	if prove.IsChild() {
		prove.Child()
	}
	os.Exit(m.Run())
}

// newChart writes a chart with one template, and returns its path.
func newChart(t *testing.T, dir, name, template string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	charttest.WriteFile(t, filepath.Join(path, "Chart.yaml"), "apiVersion: v2\nversion: 1.0.0\nname: "+name)
	charttest.WriteFile(t, filepath.Join(path, "templates", "t.yaml"), template)
	return path
}

// linterWith returns a linter that runs one rule, which need not be registered.
func linterWith(rule *lint.Rule, given *values.Given) *Linter {
	rule.Severity = lint.Error
	return &Linter{setups: map[string]*setup{"": {options: Options{Rules: []*lint.Rule{rule}}}}, given: []givenValues{{values: given}}}
}

func find(file *source.File, text string) (source.Span, bool) {
	at := strings.Index(file.Text, text)
	return file.Span(at, at+len(text)), at >= 0
}

type filePanic struct{}

func (filePanic) File() string { return "templates/t.yaml" }

func (filePanic) String() string { return "boom" }

func TestPanicLosesOnlyItsChart(t *testing.T) {
	dir := t.TempDir()
	charts := []string{newChart(t, dir, "a", ""), newChart(t, dir, "b", ""), newChart(t, dir, "c", "")}
	result := linterWith(&lint.Rule{Check: func(p *lint.Pass) {
		switch p.Chart.Name {
		case "a":
			panic(filePanic{})
		case "c":
			panic("bang")
		}
		p.Report(lint.Finding{Span: p.Chart.Manifest.Line(1)})
	}}, nil).Run(t.Context(), charts)
	want := charts[0] + ": internal error while checking templates/t.yaml: boom\n" + charts[2] + ": internal error: bang"
	if got := fmt.Sprint(errors.Join(result.Errors...)); got != want {
		t.Errorf("errors:\n%s\nwant:\n%s", got, want)
	}
	if len(result.Findings) != 1 || !slices.Equal(result.Charts, charts[1:2]) || !result.Failed {
		t.Errorf("got %+v", result)
	}
}

func TestAcrossSeesEveryChartInOrder(t *testing.T) {
	dir := t.TempDir()
	charts := []string{newChart(t, dir, "a", ""), newChart(t, dir, "b", "# chartlint:ignore odd"), newChart(t, dir, "c", "")}
	charttest.WriteFile(t, filepath.Join(charts[2], "values.yaml"), "# "+strings.Repeat("the largest starts first ", 999))
	var seen []string
	result := linterWith(&lint.Rule{Name: "odd", Across: &lint.Across{
		Digest: func(p *lint.Pass) lint.Digest { return p.Chart.Templates[0].File },
		Compare: func(digests []lint.Digest, report func(int, lint.Finding)) {
			for i, digest := range digests {
				file := digest.(*source.File)
				seen = append(seen, filepath.Dir(filepath.Dir(file.Path)))
				report(i, lint.Finding{Span: file.Line(1)})
			}
		},
	}}, nil).Run(t.Context(), charts)
	if !slices.Equal(seen, charts) || len(result.Findings) != 2 || result.Suppressed != 1 || result.Findings[0].Rule != "odd" {
		t.Errorf("saw %v, and got %+v", seen, result)
	}
}

func TestPanicInAComparisonLosesNoFinding(t *testing.T) {
	dir := t.TempDir()
	result := linterWith(&lint.Rule{
		Check: func(p *lint.Pass) { p.Report(lint.Finding{Span: p.Chart.Manifest.Line(1)}) },
		Across: &lint.Across{
			Digest:  func(*lint.Pass) lint.Digest { return nil },
			Compare: func([]lint.Digest, func(int, lint.Finding)) { panic("boom") },
		},
	}, nil).Run(t.Context(), []string{newChart(t, dir, "a", ""), newChart(t, dir, "b", "")})
	if len(result.Findings) != 2 || len(result.Errors) != 1 {
		t.Errorf("got %+v", result)
	}
}

func TestSharedFindingIsReportedOnce(t *testing.T) {
	dir := t.TempDir()
	linter := linterWith(&lint.Rule{Check: func(p *lint.Pass) {
		shared := source.NewFile(filepath.Join(dir, "prod.yaml"), []byte("a: 1")).Line(1)
		p.Report(lint.Finding{Span: shared, Severity: lint.Warning})
		p.Report(lint.Finding{Span: shared})
	}}, nil)
	var progress []string
	linter.Progress = func(_ string, done, total int) { progress = append(progress, fmt.Sprint(done, total)) }
	result := linter.Run(t.Context(), []string{newChart(t, dir, "a", ""), newChart(t, dir, "b", "")})
	if len(result.Findings) != 1 || result.Findings[0].Severity != lint.Error {
		t.Errorf("got %+v", result.Findings)
	}
	if !slices.Equal(progress, []string{"0 2", "1 2", "2 2"}) {
		t.Errorf("progress went %q", progress)
	}
}

// claimsFailure says that two reads fail, one of them wrongly, and offers to replace each.
func claimsFailure(p *lint.Pass) {
	template := p.Chart.Templates[0]
	for read, witness := range map[string]map[string]any{".Values.a.b": nil, ".Release.Name": {"a": map[string]any{"b": 1.0}}} {
		if place, ok := find(template.File, read); ok {
			p.Report(lint.Finding{
				Span:  place,
				Fix:   &lint.Fix{Safe: true, Edits: []lint.Edit{lint.Replace(place, "1")}},
				Claim: &lint.Claim{Stage: lint.StageRender, Template: template.Name, Place: place, Witnesses: []reach.Witness{{Values: witness}}},
			})
		}
	}
}

func TestRefutedFindingIsHiddenAndNotFixed(t *testing.T) {
	dir := t.TempDir()
	charts := []string{newChart(t, dir, "a", "# {{ .Release.Name }}\n# {{ .Values.a.b }}\n")}
	linter := linterWith(&lint.Rule{Check: claimsFailure}, nil)
	linter.Prove = true
	patch, result := linter.Diff(t.Context(), charts, false, dir)
	if result.Refuted != 1 || len(result.Findings) != 1 || result.Findings[0].Proof.Verdict != lint.Confirmed {
		t.Errorf("got %+v", result)
	}
	if !strings.Contains(patch, "\n # {{ .Release.Name }}\n-# {{ .Values.a.b }}\n+# {{ 1 }}\n") {
		t.Errorf("patch:\n%s", patch)
	}
}

func TestProofUsesGivenValues(t *testing.T) {
	path := newChart(t, t.TempDir(), "a", "x: {{ .Values.a.b }}\n")
	charttest.WriteFile(t, filepath.Join(path, "values.yaml"), "a: {b: 1}")
	given, err := values.ReadGiven(values.Flags{Set: []string{"a=text"}})
	if err != nil {
		t.Fatal(err)
	}
	linter := linterWith(&lint.Rule{Check: claimsFailure}, given)
	linter.Prove = true
	found := linter.Run(t.Context(), []string{path}).Findings
	if len(found) != 1 || found[0].Proof.Verdict != lint.Confirmed || found[0].Proof.Values["a"] != "text" {
		t.Errorf("got %+v", found)
	}
}

func TestFixInAFileThatIsReadOnce(t *testing.T) {
	dir := t.TempDir()
	file := source.NewFile(filepath.Join(dir, "prod.yaml"), []byte("tag: 1.20\n"))
	charttest.WriteFile(t, file.Path, file.Text)
	place, _ := find(file, "1.20")
	result := linterWith(&lint.Rule{Check: func(p *lint.Pass) {
		p.Report(lint.Finding{Span: place, Fix: &lint.Fix{Safe: true, Edits: []lint.Edit{lint.Replace(place, `"1.20"`)}}})
	}}, nil).Fix(t.Context(), []string{newChart(t, dir, "a", "")}, false)
	if got, _ := os.ReadFile(file.Path); string(got) != "tag: \"1.20\"\n" || result.Fixed != 1 || len(result.Errors) > 0 {
		t.Errorf("the file has %q after %+v", got, result)
	}
}

func TestLintUsesOverlayAndConfiguration(t *testing.T) {
	dir := t.TempDir()
	path := newChart(t, dir, "a", "")
	charttest.WriteFile(t, filepath.Join(dir, ".chartlint.yaml"), "severity: {syntax: info}")
	loader := chart.NewLoader()
	loader.Overlay = map[string][]byte{filepath.Join(path, "templates", "t.yaml"): []byte("{{ end }}")}
	facts, result := Lint(loader, path)
	if facts == nil || len(result.Findings) != 1 || result.Findings[0].Severity != lint.Info || result.Failed {
		t.Errorf("got %+v", result)
	}
}
