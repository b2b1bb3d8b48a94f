package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&Rule{
	Name:     "unknown-override",
	Group:    Types,
	Severity: lint.Warning,
	Summary:  "A key in `-f`, `--set` or `ci/` values that the chart never reads",
	Doc: `Helm takes any key without a word, so a misspelt or outdated override leaves the default in force.
The finding is at the outermost such key and names the nearest one that the chart reads. A key from
` + "`--set`" + ` has no line, so its finding is at that nearest key, or else at the top of ` + "`values.yaml`" + `.

The rule stays quiet on keys in a map that is spliced whole, on keys that an alias or a ` + "`tpl`" + ` string
uses, on the values of an absent dependency, and on a global with no near miss, which may be meant for another chart.`,
	Wrong: `-- values.yaml --
replicas: 1
-- ci/scale-values.yaml --
replica: 3
-- templates/NOTES.txt --
{{ .Values.replicas }} pods
`,
	Right: `-- values.yaml --
replicas: 1
-- ci/scale-values.yaml --
replicas: 3
-- templates/NOTES.txt --
{{ .Values.replicas }} pods
`,
	Check: checkUnknownOverride,
})

func isOverride(k values.Known) bool { return k.Origin == values.FromUser || k.Origin == values.FromCI }

func checkUnknownOverride(p *Pass) {
	if !slices.ContainsFunc(p.Chart.Linted(), func(c *chart.Chart) bool { return slices.ContainsFunc(p.Values.Of(c).Known, isOverride) }) {
		return
	}
	p.eachUnread(func(n *values.Node) bool {
		switch {
		case n.IsItem || n.Anchored || !slices.ContainsFunc(n.Known, isOverride):
		case p.chartAt(n) != nil, anyBelow(n, func(m *values.Node) bool { return m.Anchored }):
			return true
		default:
			reportOverride(p, n)
		}
		return false
	})
}

func reportOverride(p *Pass, n *values.Node) {
	isNamed := func(m *values.Node) bool { return (isOffered(m) || p.Flow.Reach(m) != flow.Unread) && p.isRead(m) }
	meant := misspelt(n, isNamed)
	if meant == nil && p.isGlobal(n) {
		return
	}
	f := lint.Finding{Message: fmt.Sprintf("the chart never reads %s, so setting it does nothing", n), Help: "remove it"}
	fallback := cmp.Or(p.Chart.Values, p.Chart.Manifest).Line(1)
	if meant = cmp.Or(meant, misplaced(n, isNamed)); meant != nil {
		f.Help, f.Related = fmt.Sprintf("did you mean %s?", meant), relateValue(meant)
		if meant.Parent.Parent == nil && meant.Key == n.Key {
			f.Help = fmt.Sprintf("did you mean %s at the top level?", meant)
		}
		if p.owns(meant.Place()) {
			fallback = meant.Place()
		}
	}
	var places []source.Span
	for _, known := range n.Known {
		place := cmp.Or(known.Key, fallback)
		if isOverride(known) && !slices.Contains(places, place) && p.owns(place) {
			places = append(places, place)
			f.Span = place
			p.Report(f)
		}
	}
}
