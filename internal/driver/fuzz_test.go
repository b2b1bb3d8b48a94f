package driver

import (
	"os"
	"slices"
	"testing"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/internal/fix"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

// FuzzCheck runs every rule, and then every fix. No chart may panic, or give a place outside its files.
func FuzzCheck(f *testing.F) {
	charttest.Fuzz(f, "../../testdata/cases/*/*.txtar", func(t *testing.T, loader *chart.Loader, dir string) {
		first := checkAll(t, loader, dir)
		if !slices.ContainsFunc(first, func(f lint.Finding) bool { return f.Fix != nil }) {
			return
		}
		// The fixer edits only what it finds on disk.
		for path, content := range loader.Overlay {
			if err := os.WriteFile(path, content, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		var last []lint.Finding
		fixed, err := fix.Run(func(overlay map[string][]byte) ([]lint.Finding, error) {
			if last = first; len(overlay) > 0 {
				last = checkAll(t, chart.NewLoader().With(overlay, nil), dir)
			}
			return last, nil
		}, true)
		if err != nil {
			t.Fatal(err)
		}
		isSyntax := func(f lint.Finding) bool { return f.Rule == "syntax" }
		if slices.ContainsFunc(last, isSyntax) && !slices.ContainsFunc(first, isSyntax) {
			t.Fatalf("the fixes break a template:\n%s", fixed.Patch(dir))
		}
	})
}

func checkAll(t *testing.T, loader *chart.Loader, dir string) []lint.Finding {
	c, err := loader.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	findings, _, err := Check(c, Options{Rules: rules.All(), Options: lint.Options{Claims: true}})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range findings {
		if f.Span.File == nil || f.Message == "" {
			t.Fatalf("a finding has no place or no message: %+v", f)
		}
		charttest.CheckSpan(t, f.Span)
		// Span clamps, so the positions are taken as they stand.
		for _, r := range f.Related {
			charttest.CheckSpan(t, r.Span)
		}
		if f.Fix != nil {
			for _, e := range f.Fix.Edits {
				charttest.CheckSpan(t, e.Span)
			}
		}
		if slices.ContainsFunc(f.Related, func(r lint.Related) bool { return r.Span.File == nil }) {
			t.Fatalf("a related place has no file: %+v", f)
		}
	}
	return findings
}
