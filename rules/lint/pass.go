package lint

import (
	"sync"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/scope"
	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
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
	Flow   *flow.Facts
	Reach  *reach.Facts
	Scope  *scope.Facts
	Usage  *usage.Facts
	Layout *layout.Facts
	Kube   *kube.Facts
}

// Pass is one rule's run over one chart.
type Pass struct {
	*Facts
	Options

	rule     *Rule
	findings []Finding
	// predictions has an entry, which may be nil, for each finding.
	predictions []*prediction
	reported    map[reportKey]report
}

// A rule reports once at a place, however many paths and callers get there.
type reportKey struct {
	rule string
	span source.Span
}

type report struct {
	index int
	cost  cond.Cost
}

// Run checks the facts with each of the rules.
func Run(rules []*Rule, facts *Facts, options Options) []Finding {
	aside := sync.OnceValue(func() []Finding { return check(rules, true, &Facts{Chart: facts.Chart}, options) })
	go func() {
		defer func() { _ = recover() }() // the same panic reaches the call below
		aside()
	}()
	findings := check(rules, false, facts, options)
	return oneForEachCause(append(findings, aside()...))
}

// check runs the rules that are FilesOnly, or those that are not.
func check(rules []*Rule, filesOnly bool, facts *Facts, options Options) []Finding {
	pass := &Pass{Facts: facts, Options: options, reported: map[reportKey]report{}}
	for _, pass.rule = range rules {
		if pass.rule.Check != nil && pass.rule.FilesOnly == filesOnly {
			pass.rule.Check(pass)
		}
	}
	if options.Claims && !filesOnly {
		pass.makeClaims()
	}
	return pass.findings
}

// Report records a finding of the running rule that does not depend on a path.
func (p *Pass) Report(f Finding) {
	f.Rule, f.Cause = p.rule.Name, p.rule.Cause
	if f.Severity == 0 {
		f.Severity = p.rule.Severity
	}
	p.findings, p.predictions = append(p.findings, f), append(p.predictions, nil)
}

// improves reports whether a finding is new at its place, or worse or nearer to the defaults than the one there.
func (p *Pass) improves(f Finding, cost cond.Cost) bool {
	old, ok := p.reported[reportKey{p.rule.Name, f.Span}]
	if !ok {
		return true
	}
	severity := p.findings[old.index].Severity
	return f.Severity > severity || f.Severity == severity && cost < old.cost
}

// keep records a finding in the stead of any other of the running rule at its place.
func (p *Pass) keep(f Finding, cost cond.Cost, predicted *prediction) {
	f.Rule, f.Cause = p.rule.Name, p.rule.Cause
	key := reportKey{f.Rule, f.Span}
	old, ok := p.reported[key]
	if !ok {
		old.index = len(p.findings)
		p.Report(f)
	}
	p.findings[old.index], p.predictions[old.index], p.reported[key] = f, predicted, report{old.index, cost}
}
