package layout_test

import (
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// analysis is the layout of a chart, with what the tests need of the analyzers below it.
type analysis struct {
	*layout.Facts
	conds *cond.Table
	twins func(*layout.Manifest) []layout.Twin
}

func analyze(c *chart.Chart) analysis {
	below := flow.Analyze(c, values.Analyze(c, nil), flow.Options{})
	return analysis{layout.Analyze(below), below.Conds, func(m *layout.Manifest) []layout.Twin { return m.Twins(below) }}
}
