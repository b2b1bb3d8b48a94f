// Package compare says what a new version of a chart breaks for the releases of an old one. It compares the
// summaries of the two on every branch, or their renders under a user's values.
package compare

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

// The name and the namespace of a release that is given none, as in helm template.
const (
	DefaultName      = "release-name"
	DefaultNamespace = "default"
)

// Options say how two versions are compared. With Claims, the findings are tried on Helm's engine.
type Options struct {
	lint.Options
	// Name and Namespace are those of the release.
	Name, Namespace string
	// Given, unless nil, holds a user's values: the comparison is then of that release alone.
	Given *setting.Node
	// Top is line 1 of the last values file, if there is one.
	Top source.Span
	// Charts are the folders from which the versions have borrowed dependencies.
	Charts []string
}

// Result is the outcome of a comparison.
type Result struct {
	Findings []lint.Finding
	// Notices say what could not be compared.
	Notices []string
}

type comparison struct {
	Options
	Result
	old, next side
	server    apiserver.Server
	served    []string
	engine    *engine
	// changes are those to the values that the charts read.
	changes changes
	added   func() []profile
	// updates remembers the server's answers, and unread the templates whose objects could not be identified.
	updates map[string][]apiserver.Refusal
	unread  []string
}

// Versions compares two versions of a chart. Chart code runs only for Given values and for proofs, in a child
// process that the program's main must serve, as for package prove.
func Versions(ctx context.Context, old, next *chart.Chart, o Options) (Result, error) {
	if next.IsLibrary() || old.IsLibrary() || sameFiles(old, next) {
		return Result{}, nil
	}
	c := &comparison{Options: o, updates: map[string][]apiserver.Refusal{}}
	both(func() { c.old.Summary = summarize(old, o) }, func() { c.next.Summary = summarize(next, o) })
	if !c.isReadable() {
		return c.Result, nil
	}
	c.findDocuments()
	minor := min(c.old.Flow.Kube.Usual, c.next.Flow.Kube.Usual)
	c.server = apiserver.Server{Minor: minor, ServerSide: o.Helm == 4, Namespace: o.Namespace}
	c.served = slices.Concat(kubetypes.Served(minor), o.APIVersions)
	c.engine = newEngine(ctx, c)
	defer c.engine.close()
	c.changes, c.added = c.findChanges(), sync.OnceValue(c.addedKeys)
	if o.Given != nil {
		c.checkRelease()
	} else {
		c.checkObjects()
		c.checkRemovedValues()
		c.checkRequirements()
		c.checkDefaults()
	}
	return c.Result, c.engine.err()
}

func (c *comparison) findDocuments() {
	var oldNotices, notices []string
	both(
		func() { c.old.documents, oldNotices = c.old.Documents(c.next.Summary) },
		func() { c.next.documents, notices = c.next.Documents(c.old.Summary) },
	)
	c.old.unlike, c.next.unlike = summary.Unlike(c.old.documents, c.next.documents), summary.Unlike(c.next.documents, c.old.documents)
	notices = slices.Concat(c.next.Chart.Notices(), c.next.Flow.Notices, notices)
	c.Notices = append(c.Notices, notices...)
	for _, notice := range slices.Concat(c.old.Chart.Notices(), c.old.Flow.Notices, oldNotices) {
		if !slices.Contains(notices, notice) {
			c.notify("in the old version, %s", notice)
		}
	}
}

// isReadable reports whether Helm can load and parse both versions. What one lacks otherwise is no change.
func (c *comparison) isReadable() bool {
	if broken := c.old.unparsed(); broken.File != nil {
		c.notify("nothing was compared: %s of the old version does not parse", source.Relative(c.old.Chart.Path, broken.File.Path))
		return false
	}
	broken := c.next.unparsed()
	if problems := c.next.Chart.Problems; len(problems) > 0 && len(c.old.Chart.Problems) == 0 {
		broken = problems[0].Span
	}
	if broken.File != nil {
		c.report(upgrade.NewRequirement, lint.Finding{
			Span: broken, Message: "Helm cannot read this, so the new version refuses all values", Help: "lint the chart for the cause: nothing else was compared",
		})
	}
	return broken.File == nil
}

// input returns what a scenario gives either version.
func (c *comparison) input(s scenario, upgrade bool) concrete.Input {
	return concrete.Input{Values: s.values, Name: s.release, Namespace: c.Namespace, Upgrade: upgrade, Minor: c.server.Minor, APIVersions: c.served}
}

func (c *comparison) notify(format string, args ...any) {
	if notice := fmt.Sprintf(format, args...); !slices.Contains(c.Notices, notice) {
		c.Notices = append(c.Notices, notice)
	}
}

// report records a finding of a rule. One in a vendored chart moves to the line that names the dependency.
func (c *comparison) report(rule *lint.Rule, f lint.Finding) {
	if f.Rule = rule.Name; f.Severity == 0 {
		f.Severity = rule.Severity
	}
	if line, vendored := c.dependencyLine(f.Span); vendored {
		f.Span, f.Related = line, slices.Insert(f.Related, 0, lint.Relate(f.Span, "the dependency changes here"))
	}
	c.Findings = append(c.Findings, f)
}

// both runs two functions side by side. A panic in either reaches the caller.
func both(first, second func()) {
	aside := sync.OnceFunc(first)
	go func() {
		defer func() { _ = recover() }() // the same panic reaches the call below
		aside()
	}()
	second()
	aside()
}
