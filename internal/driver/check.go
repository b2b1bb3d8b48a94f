// Package driver takes charts through the analyzers, the rules and everything
// that may hide a finding.
package driver

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/scope"
	"github.com/chartlint/chartlint/analyzers/specimen"
	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/rules/lint"
)

// Options say how one chart is checked.
type Options struct {
	// Rules are the rules to run. Nil means the default ones.
	Rules []*lint.Rule
	lint.Options
	// Given holds the values of -f and --set. It may be nil.
	Given *values.Given
	// CRDs holds the custom kinds of --crds. It may be nil.
	CRDs *kubetypes.Definitions

	// command is the one whose own rules run too. It is empty for linting.
	command string
}

// gather runs the analyzers over a chart.
func gather(c *chart.Chart, o Options) (*lint.Facts, []lint.Notice) {
	schemas := kubetypes.NewSchemas(c).With(o.CRDs)
	go prepare(c, schemas)
	facts := &lint.Facts{Chart: c, Values: values.AnalyzeFor(o.Helm, c, o.Given)}
	facts.Flow = flow.Analyze(c, facts.Values, flow.Options{
		KubeVersion: o.KubeVersion, APIVersions: o.APIVersions, NewestMinor: kubetypes.NewestMinor,
	})
	facts.Reach, facts.Scope, facts.Usage = reach.Of(facts.Flow), scope.Of(facts.Flow), usage.Of(c, facts.Flow)
	facts.Layout = layout.Analyze(facts.Flow)
	facts.Kube = kube.Analyze(schemas, facts.Flow, facts.Layout)
	var validated specimen.Facts
	if slices.ContainsFunc(o.Rules, func(r *lint.Rule) bool { return r.Validates }) {
		server := apiserver.Server{Schemas: schemas, Minor: facts.Flow.Kube.Usual, ServerSide: o.Helm != 3}
		validated = specimen.Analyze(server, facts.Reach, facts.Kube)
	}
	facts.Refusals = validated.Refusals
	return facts, noticesOf(c, slices.Concat(c.Notices(), facts.Values.Notices, facts.Flow.Notices, facts.Layout.Notices, validated.Notices, lint.Silences(o.Rules, facts)))
}

// prepare does on another processor what the analyzers will ask for, in the order in which they
// will. One chart is often all that a run has, and its analysis cannot be split.
func prepare(c *chart.Chart, schemas *kubetypes.Schemas) {
	defer func() { _ = recover() }() // the same panic reaches the analyzer that asks
	c.Namespace()
	for _, t := range c.TemplatesInOrder() {
		t.Tree()
	}
	schemas.Index()
	apiserver.Prepare()
}

func noticesOf(c *chart.Chart, messages []string) []lint.Notice {
	notices := make([]lint.Notice, len(messages))
	for i, message := range messages {
		notices[i] = lint.Notice{Chart: c.Path, Message: message}
	}
	return notices
}

// Check returns the sorted findings of one chart, less those that its comments
// hide. A panic in the analysis comes back as an error.
func Check(c *chart.Chart, o Options) ([]lint.Finding, []lint.Notice, error) {
	j := newJob(c.Path, o)
	err := guard(c.Path, func() error {
		j.analyze(c)
		compare([]*job{j})
		j.suppress()
		j.findings = lint.JoinRepeats(j.findings)
		return nil
	})
	return j.findings, j.notices, err
}
