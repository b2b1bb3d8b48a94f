package driver

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/rules/lint"
)

func TestCrashCostsOnlyItsTemplate(t *testing.T) {
	path := newChart(t, t.TempDir(), "a", `{{ upper "t" }}`)
	for name, text := range map[string]string{
		"_helpers.tpl": `{{ define "bad" }}{{ lower .Release.Name }}{{ end }}`,
		"a.yaml":       `{{ upper "a" }}`,
		"b.yaml":       `{{ upper "b" }}{{ lower .Release.Name }}`,
		"c.yaml":       `{{ upper "c" }}`,
		"d.yaml":       `{{ upper "d" }}{{ include "bad" . }}`,
	} {
		charttest.WriteFile(t, filepath.Join(path, "templates", name), text)
	}
	result := linterWith(&lint.Rule{Check: func(p *lint.Pass) {
		if len(p.Flow.Calls["lower"]) > 0 {
			panic("boom")
		}
		for _, call := range p.Flow.Calls["upper"] {
			p.Report(lint.Finding{Span: call.Span()})
		}
	}}, nil).Run(t.Context(), []string{path})
	var got []string
	for _, f := range result.Findings {
		got = append(got, filepath.Base(f.Span.File.Path))
	}
	if !slices.Equal(got, []string{"a.yaml", "c.yaml", "t.yaml"}) || len(result.Errors) > 0 {
		t.Errorf("findings in %v, and the errors %v", got, result.Errors)
	}
	for _, name := range []string{"b.yaml", "d.yaml"} {
		want := lint.Notice{Chart: path, Message: "templates/" + name + " was not checked, because of a bug in chartlint: internal error: boom"}
		if !slices.Contains(result.Notices, want) {
			t.Errorf("no notice for %s in %v", name, result.Notices)
		}
	}
}
