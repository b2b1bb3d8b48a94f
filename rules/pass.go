package rules

import (
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/chart"
	"github.com/chartlint/chartlint/internal/finding"
)

// Options are the settings that change what the rules report.
type Options struct {
	// Helm is 3 or 4, or 0 when the chart must work on both.
	Helm int
	// KubeVersion is the target cluster. When empty it is any that the chart allows.
	KubeVersion string
	APIVersions []string
	// MaxNesting is the limit of nesting-depth, or 0 for its default.
	MaxNesting int
	// Claims asks for findings to carry what a proof should observe.
	Claims bool
}

// Facts is what the analyzers know about one chart and its dependencies.
type Facts struct {
	Chart  *chart.Chart
	Values *values.Tree
}

// Pass is one rule's run over one chart.
type Pass struct {
	*Facts
	Options

	rule     *Rule
	findings []finding.Finding
}

// Run checks the facts with each of the rules.
func Run(rules []*Rule, facts *Facts, options Options) []finding.Finding {
	pass := &Pass{Facts: facts, Options: options}
	for _, pass.rule = range rules {
		pass.rule.Check(pass)
	}
	return pass.findings
}

// Report records a finding of the running rule.
func (p *Pass) Report(f finding.Finding) {
	f.Rule = p.rule.Name
	if f.Severity == 0 {
		f.Severity = p.rule.Severity
	}
	p.findings = append(p.findings, f)
}
