package driver

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/suppress"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

// job is one chart on its way through a run. It never holds the chart or its
// facts, so a run's memory does not grow with the charts that are done.
type job struct {
	path    string
	options Options
	setup   *setup
	// err says why the chart could not be linted, and lateErr what failed after it was.
	err, lateErr error

	findings   []lint.Finding
	notices    []lint.Notice
	digests    map[*lint.Rule]lint.Digest
	comments   *suppress.Set
	suppressed int
	refuted    []lint.Finding
	// dropped are the faults that the judge left out, and beforeBaseline the findings that the baseline was asked about.
	dropped, beforeBaseline []lint.Finding
	// unfetched names the dependencies that Helm would miss in charts/.
	unfetched []string
}

func newJob(path string, o Options) *job {
	if o.Rules == nil {
		o.Rules = rules.Defaults()
	}
	o.Rules = slices.DeleteFunc(slices.Clone(o.Rules), func(r *lint.Rule) bool { return r.Command != "" && r.Command != o.command })
	return &job{path: path, options: o, digests: map[*lint.Rule]lint.Digest{}}
}

// analyze runs the analyzers and the rules.
func (j *job) analyze(c *chart.Chart) *lint.Facts {
	facts, notices := gather(c, j.options)
	for _, rule := range j.options.Rules {
		if rule.Across != nil {
			j.digests[rule] = rule.Digest(facts, j.options.Options)
		}
	}
	j.findings, j.dropped = lint.Run(j.options.Rules, facts, j.options.Options)
	j.notices = notices
	j.comments = suppress.Read(c)
	j.unfetched = c.Unfetched()
	return facts
}

// compare runs the rules that look at all the charts together.
func compare(jobs []*job) {
	var order []*lint.Rule
	parties := map[*lint.Rule][]*job{}
	for _, j := range jobs {
		for _, rule := range j.options.Rules {
			if rule.Across == nil {
				continue
			}
			if parties[rule] == nil {
				order = append(order, rule)
			}
			parties[rule] = append(parties[rule], j)
		}
	}
	for _, rule := range order {
		var digests []lint.Digest
		for _, j := range parties[rule] {
			digests = append(digests, j.digests[rule])
		}
		for i, found := range rule.Compare(digests) {
			j := parties[rule][i]
			j.findings = append(j.findings, found...)
		}
	}
}

// suppress sorts the findings, drops those that comments hide, and adds the comments that hide nothing.
func (j *job) suppress() {
	j.findings = distinct(j.findings)
	j.hide(j.comments.Hides)
	j.comments.Spare(j.dropped)
	if unused := j.comments.Unused(j.options.Rules); len(unused) > 0 {
		j.findings = distinct(append(j.findings, unused...))
		j.hide(j.comments.Hides)
	}
}

// configure applies the configuration and the baseline to the findings.
func (j *job) configure() {
	j.hide(j.setup.config.Ignores)
	if known := j.setup.baseline; known != nil {
		fresh := known.New(j.findings)
		j.suppressed += len(j.findings) - len(fresh)
		j.beforeBaseline, j.findings = j.findings, fresh
	}
	j.setSeverities(j.findings)
	j.findings = lint.JoinRepeats(j.findings)
}

// setSeverities gives findings the severities that the configuration has for their rules.
func (j *job) setSeverities(findings []lint.Finding) {
	for i, f := range findings {
		findings[i].Severity = cmp.Or(j.setup.config.Severity[f.Rule], f.Severity)
	}
}

func (j *job) hide(hidden func(lint.Finding) bool) {
	before := len(j.findings)
	j.findings = slices.DeleteFunc(j.findings, hidden)
	j.suppressed += before - len(j.findings)
}

// distinct sorts findings. Of those that say the same at the same place, it keeps the most severe.
func distinct(findings []lint.Finding) []lint.Finding {
	slices.SortStableFunc(findings, func(a, b lint.Finding) int {
		return cmp.Or(lint.Compare(a, b), cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.When, b.When))
	})
	return slices.CompactFunc(findings, func(a, b lint.Finding) bool { return lint.Compare(a, b) == 0 })
}

// guard turns a panic into an error, so that one chart cannot lose the findings of the others.
func guard(subject string, work func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ File() string }:
			err = fmt.Errorf("%s: internal error while checking %s: %v", subject, cause.File(), cause)
		default:
			err = fmt.Errorf("%s: internal error: %v", subject, cause)
		}
	}()
	return work()
}
