package release

import (
	"cmp"
	"slices"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// warn is reportAt for a warning.
func (c *check) warn(n *setting.Node, rule string, f lint.Finding, sites ...source.Span) {
	f.Severity = cmp.Or(f.Severity, lint.Warning)
	c.reportAt(n, rule, f, sites...)
}

// keysFor returns the user's keys that a test picks for a rule. Those at fault already are left out, and all if the rule is off.
func (c *check) keysFor(rule string, picks func(*setting.Node) bool) (keys []*setting.Node) {
	if !c.options.Runs(rule) || c.base.Refusal != "" {
		return nil
	}
	for n := range c.root.All() {
		if !c.isAuthors(n) && picks(n) && !c.isAtFault(n) {
			keys = append(keys, n)
		}
	}
	return keys
}

// isAuthors reports whether a key of a wrapper's own file is a default for its own manifests, which is for linting to judge.
func (c *check) isAuthors(n *setting.Node) bool {
	if n.Layer != c.own || n.Parent == c.root || !c.chart.hasManifests {
		return false
	}
	section := n.Path()[0]
	return !slices.ContainsFunc(c.chart.Subcharts, func(sub *chart.Chart) bool { return sub.Name == section })
}

func (c *check) isAtFault(n *setting.Node) bool {
	return slices.ContainsFunc(c.unread, func(unread *setting.Node) bool { return unread.Holds(n) }) || slices.ContainsFunc(c.verdicts, func(v verdict) bool {
		return v.node != nil && !v.isMissing() && (v.node == n || (v.resembles || v.hides) && v.node.Holds(n))
	})
}
