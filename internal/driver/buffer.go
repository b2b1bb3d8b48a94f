package driver

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// LintValues returns the findings that stand in a values file when it is the one that the chart at path is given.
func LintValues(loader *chart.Loader, path string, file *source.File) Result {
	j := new(Linter).job(path)
	if j.err == nil {
		j.options.Given, j.err = values.ReadGiven(values.Flags{Files: []string{file.Path}, Piped: map[string][]byte{file.Path: []byte(file.Text)}})
		j.options.Given = j.options.Given.For(j.options.Helm)
	}
	j.load(loader)
	settle([]*job{j})
	result := collect([]*job{j})
	result.Findings = slices.DeleteFunc(result.Findings, func(f lint.Finding) bool { return f.Span.File.Path != file.Path })
	return result
}
