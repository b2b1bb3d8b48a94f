package values

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "unknown-override",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "A key in `-f`, `--set` or `ci/` values that the chart never reads",
	Doc: `Helm takes any key without a word, so a misspelt or outdated override leaves the default in force.
The finding is at the outermost such key and names the nearest one that the chart reads. A key from
` + "`--set`" + ` has no line, so its finding is at that nearest key, or else at the top of ` + "`values.yaml`" + `.

The rule stays quiet on keys in a map that is spliced whole, on keys that an alias or a ` + "`tpl`" + ` string
uses, on the values of an absent dependency, and on a global with no near miss, which may be meant for another chart.
In a file of ` + "`ci/`" + `, the keys of one top-level section that have no near miss are one finding.

The unsafe fix corrects the key's name, or moves it to its level.`,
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
	Check:    checkUnknownOverride,
	Silences: func(u *usage.Facts) []usage.Silence { return u.UnknownReads(values.Known.IsOverride) },
})

func checkUnknownOverride(p *lint.Pass) {
	if !slices.ContainsFunc(p.Chart.Linted(), func(c *chart.Chart) bool { return slices.ContainsFunc(p.Values.Of(c).Known, values.Known.IsOverride) }) {
		return
	}
	p.Usage.EachUnread(func(n *values.Node) bool {
		switch {
		case n.IsItem || n.Anchored || !slices.ContainsFunc(n.Known, values.Known.IsOverride):
		case p.Usage.ChartAt(n) != nil, n.AnyBelow(func(m *values.Node) bool { return m.Anchored }):
			return true
		default:
			reportOverride(p, n)
		}
		return false
	})
}

// UnreadOverride returns, with no place, the finding for a key of some name at a path. What it was meant to be may be nil.
func UnreadOverride(name string, n, meant *values.Node) lint.Finding {
	f := lint.Finding{Message: fmt.Sprintf("the chart never reads %s, so setting it does nothing", name), Help: "remove it"}
	if meant != nil {
		f.Help, f.Related = fmt.Sprintf("did you mean %s?", meant), lint.RelateValue(meant)
		if meant.Parent.Parent == nil && meant.Key == n.Key {
			f.Help = fmt.Sprintf("did you mean %s at the top level?", meant)
		}
	}
	return f
}

func reportOverride(p *lint.Pass, n *values.Node) {
	meant, isMistake := p.Usage.MeantByOverride(n)
	if !isMistake {
		return
	}
	f := UnreadOverride(n.String(), n, meant)
	fallback := cmp.Or(p.Chart.Values, p.Chart.Manifest).Line(1)
	if meant != nil && p.Chart.Owns(meant.Place()) {
		fallback = meant.Place()
	}
	var places []source.Span
	for _, known := range n.Known {
		place := cmp.Or(known.Key, fallback)
		if known.IsOverride() && !slices.Contains(places, place) && p.Chart.Owns(place) {
			places = append(places, place)
			f.Span, f.Fix = place, redirect(known.Key, n, meant)
			p.ReportRepeat(f, staleSection(known, n, meant))
		}
	}
}

// staleSection names the top-level section of a file in ci/ that has outlived its templates. It is zero for a slip, and for the user's own values.
func staleSection(known values.Known, n, meant *values.Node) lint.Repeat {
	if known.Origin != values.FromCI || meant != nil {
		return lint.Repeat{}
	}
	return lint.Repeat{Of: source.Span{File: known.Key.File}, Name: n.Path()[0]}
}
