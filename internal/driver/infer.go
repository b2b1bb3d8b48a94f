package driver

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/infer"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

// Infer returns the schema of a chart's values, with the notices of what it could not cover.
// A chart that does not parse gets no schema: the result has failed, and its findings say why.
func Infer(c *chart.Chart, strict bool) (schema string, result Result, err error) {
	err = guard(c.Path, func() (err error) {
		facts, notices := gather(c, Options{})
		result = Result{Charts: []string{c.Path}, Notices: notices, Failed: !parses(facts)}
		if strict {
			for _, s := range facts.Usage.UnknownReads(func(values.Known) bool { return true }) {
				result.Notices = append(result.Notices, lint.Notice{Chart: c.Path, Message: "--strict does not refuse keys among " + s.Reach + ": " + s.Cause})
			}
		}
		if !result.Failed {
			schema, err = infer.Schema(facts, strict)
			return err
		}
		found, _ := lint.Run(rules.Defaults(), facts, lint.Options{})
		result.Findings = distinct(slices.DeleteFunc(found, func(f lint.Finding) bool { return f.Severity != lint.Error }))
		return nil
	})
	return schema, result, err
}

// parses reports whether Helm can read the chart's metadata, its values and all its templates.
func parses(facts *lint.Facts) bool {
	return len(facts.Values.Problems) == 0 && !slices.ContainsFunc(facts.Chart.All(), func(c *chart.Chart) bool {
		return len(c.Problems) > 0 || slices.ContainsFunc(c.Templates, func(t *chart.Template) bool { return len(t.Tree().Problems) > 0 })
	})
}
