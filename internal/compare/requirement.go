package compare

import (
	"fmt"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

const requirementHelp = "give it a default that keeps these releases working, or say in the notes of a breaking version what to set"

func (c *comparison) checkRequirements() {
	c.checkStops()
	c.checkSchema()
	c.checkForms()
	c.checkKubeVersion()
}

// checkKubeVersion reports a new version that refuses the cluster which the user has named.
func (c *comparison) checkKubeVersion() {
	allows := func(of side) bool {
		return of.Chart.Meta.KubeVersion == "" || chartutil.IsCompatibleRange(of.Chart.Meta.KubeVersion, c.KubeVersion)
	}
	if c.KubeVersion == "" || allows(c.next) || !allows(c.old) {
		return
	}
	f := lint.Finding{
		Span:    chart.Locate(c.next.Chart.Manifest, "kubeVersion"),
		Message: fmt.Sprintf("the new version refuses Kubernetes %s, which the old one installed on", c.KubeVersion),
		Help:    "widen kubeVersion, or make this a breaking version",
	}
	if c.Claims {
		f.Proof = c.proveRefusal(c.completed(scenario{release: c.Name}))
	}
	c.report(upgrade.NewRequirement, f)
}

// checkStops looks for values that the old version takes and that run into a new fail or required.
func (c *comparison) checkStops() {
	tried, reported := map[string]bool{}, map[source.Span]bool{}
	for _, stop := range c.next.NewStops(c.old.Summary) {
		for _, probe := range c.next.StopProbes(stop, c.meantValues) {
			s, fits := c.installed(probe, c.old.knows)
			key := fmt.Sprintf("%p%s", stop, s.key())
			if !fits || tried[key] {
				continue
			}
			tried[key] = true
			// The old version may have had requirements of its own.
			s = scenario{c.old.Accepted(), s.release}.with(s.values)
			isNew := func(s scenario) bool {
				return c.next.Refuses(stop, c.input(s, true)) && !c.old.Fails(c.input(s, false)) && !c.old.Fails(c.input(s, true))
			}
			if !isNew(s) {
				continue
			}
			least, when := c.least(s, isNew)
			message, at := c.next.Message(stop, c.input(least, true))
			if !reported[at] && at.File != nil && !c.setsRemovedKey(least, stop) && !c.wasInvalid(least, stop) {
				reported[at] = true
				c.reportStop(stop, least, lint.Finding{Span: at, When: when, Message: refusalMessage(message), Help: requirementHelp})
			}
		}
	}
}

func (c *comparison) reportStop(stop *summary.Stop, s scenario, f lint.Finding) {
	if !c.next.Chart.Owns(f.Span) {
		// A library's check is switched on by the call of it.
		for frame := stop.Frame; len(frame.Callers) > 0 && !c.next.Chart.Owns(f.Span); frame = frame.Callers[0].Frame {
			if call := frame.Callers[0].Span(); c.next.Chart.Owns(call) {
				f.Span, f.Related = call, []lint.Related{lint.Relate(f.Span, "it is refused here")}
			}
		}
	}
	if c.Claims {
		f.Proof = c.proveRefusal(s)
	}
	c.report(upgrade.NewRequirement, f)
}

func refusalMessage(complaint string) string {
	const maxComplaint = 200
	message := "the new version refuses values that the old one installed"
	if complaint = strings.Join(strings.Fields(complaint), " "); complaint != "" {
		message += ": " + phrase.Shorten(complaint, maxComplaint)
	}
	return message
}

// setsRemovedKey reports whether a stop is how the new version tells of a key that is gone, which has its own finding.
func (c *comparison) setsRemovedKey(s scenario, stop *summary.Stop) bool {
	return slices.ContainsFunc(c.changes.removed, func(change valueChange) bool {
		return values.Has(s.values, change.old.Path()) && c.next.Tests(stop, change.next)
	})
}

// meantValues returns what the old version invites for a path of the new one.
func (c *comparison) meantValues(n *values.Node) []any {
	return c.old.Meant(c.old.Flow.Values.Root.At(n.Path()))
}
