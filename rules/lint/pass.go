package lint

import (
	"cmp"
	"slices"
	"sync"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/scope"
	"github.com/chartlint/chartlint/analyzers/specimen"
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
	// Refusals is what the API server refuses once the objects are decoded.
	Refusals []specimen.Refusal
}

// Pass is one rule's run over one chart.
type Pass struct {
	*Facts
	Options

	rule    *Rule
	entries []*entry
	placed  map[reportKey]*entry
}

// entry is a fault with what has become of it. One that depends on no path has no verdict.
type entry struct {
	Fault
	verdict reach.Verdict
	cost    cond.Cost
	// into is the entry that has absorbed this one.
	into *entry
}

// mayStand reports whether the entry is reported as a finding of its own, or will be if a proof confirms it.
func (e *entry) mayStand() bool { return e.verdict.Confidence != reach.Dismissed && e.into == nil }

// stands reports whether the entry is reported as a finding of its own.
func (e *entry) stands() bool { return e.Dropped == "" && e.into == nil }

// compare puts the surest fault first, then the worst, and then the nearest to the defaults.
func (e *entry) compare(other *entry) int {
	return cmp.Or(cmp.Compare(other.verdict.Confidence, e.verdict.Confidence), cmp.Compare(other.Severity, e.Severity), cmp.Compare(e.cost, other.cost))
}

// A rule reports once at a place, however many paths and callers get there.
type reportKey struct {
	rule string
	span source.Span
}

// Run checks the facts with each of the rules. It returns the findings, and the faults that the judge dropped.
// The findings are yet to go through JoinRepeats.
func Run(rules []*Rule, facts *Facts, options Options) (findings, dropped []Finding) {
	aside := sync.OnceValue(func() *Pass { return check(rules, true, &Facts{Chart: facts.Chart}, options) })
	go func() {
		defer func() { _ = recover() }() // the same panic reaches the call below
		aside()
	}()
	pass := check(rules, false, facts, options)
	pass.entries = append(pass.entries, aside().entries...)
	oneForEachSection(pass.entries)
	oneForEachOutermost(pass.entries)
	oneForEachCause(pass.entries, facts.Flow.Conds)
	oneForEachMistake(pass.entries)
	if options.Claims {
		pass.makeClaims()
	}
	for _, e := range pass.entries {
		if e.repeats = (repetition{e.Repeats, e.cost}); e.stands() {
			findings = append(findings, e.Finding)
		} else {
			dropped = append(dropped, e.Finding)
		}
	}
	return findings, dropped
}

// check runs the rules that are FilesOnly, or those that are not.
func check(rules []*Rule, filesOnly bool, facts *Facts, options Options) *Pass {
	pass := &Pass{Facts: facts, Options: options, placed: map[reportKey]*entry{}}
	for _, pass.rule = range rules {
		if pass.rule.Check != nil && pass.rule.FilesOnly == filesOnly {
			pass.rule.Check(pass)
		}
	}
	return pass
}

// Report records a finding of the running rule that does not depend on a path.
func (p *Pass) Report(f Finding) { p.ReportRepeat(f, Repeat{}) }

// complete fills in what a finding takes from the running rule. It leaves out a related
// place in text that has no file, such as a value that tpl runs.
func (p *Pass) complete(f *Finding) {
	f.Rule, f.Cause, f.Severity = p.rule.Name, p.rule.Cause, cmp.Or(f.Severity, p.rule.Severity)
	f.Related = slices.DeleteFunc(slices.Clone(f.Related), func(r Related) bool { return r.Span.File == nil })
}

// keep records a fault, and tells whether it did. Of a rule's faults at one place it keeps the first in order.
func (p *Pass) keep(e *entry) bool {
	key := reportKey{e.Rule, e.Span}
	if old := p.placed[key]; old != nil {
		better := e.compare(old) < 0
		if better {
			p.entries[slices.Index(p.entries, old)], p.placed[key] = e, e
		}
		return better
	}
	p.entries, p.placed[key] = append(p.entries, e), e
	return true
}
