package release

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
	rules "github.com/chartlint/chartlint/rules/values"
)

// checkUnread reports the keys that no template reads. The analysis names them, and a render without them confirms it.
func (c *check) checkUnread() {
	const rule = "unknown-override"
	keys := c.keysFor(rule, func(*setting.Node) bool { return true })
	if len(keys) == 0 {
		return
	}
	findings := c.unreadKeys(keys)
	keys = slices.DeleteFunc(keys, func(n *setting.Node) bool { return findings[n].Message == "" })
	c.unread = setting.Idle(keys, nil, func(*setting.Node) any { return setting.Removed }, c.isIdle)
	for _, n := range c.unread {
		c.warn(n, rule, findings[n])
	}
}

// unreadKeys returns a finding for each outermost key that the analysis sees no use of.
func (c *check) unreadKeys(keys []*setting.Node) map[*setting.Node]lint.Finding {
	facts := c.chart.facts
	defer facts.hold()()
	given := map[*values.Node][]*setting.Node{}
	var templated strings.Builder
	for _, n := range keys {
		given[facts.nodeOf(n)] = append(given[facts.nodeOf(n)], n)
		if text, _ := n.Value.(string); strings.Contains(text, "{{") {
			templated.WriteString(text)
		}
	}
	// An alias or a tpl string of the user's may be what the key is there for.
	hasUse := func(n *setting.Node) bool {
		return n.Anchored || strings.Contains(templated.String(), "."+n.Name) || strings.Contains(templated.String(), `"`+n.Name+`"`)
	}
	findings := map[*setting.Node]lint.Finding{}
	propose := func(path *values.Node) {
		meant, isMistake := facts.usage.MeantByOverride(path)
		for _, n := range given[path] {
			if isMistake && !hasUse(n) && (n.Layer != c.own || n.Name != "exports") {
				findings[n] = rules.UnreadOverride(c.name(n), path, meant)
			}
		}
	}
	facts.usage.EachUnread(func(path *values.Node) bool {
		holdsAnchor := func(n *setting.Node) bool {
			return slices.ContainsFunc(slices.Collect(n.All()), func(inner *setting.Node) bool { return inner.Anchored })
		}
		switch {
		case path.IsItem || given[path] == nil:
		case facts.usage.ChartAt(path) != nil, slices.ContainsFunc(given[path], holdsAnchor):
			return true
		default:
			propose(path)
		}
		return false
	})
	// Where a chart takes its values whole, only a slip for a key that it offers is worth a render.
	isSlip := func(path *values.Node) bool {
		meant, _ := facts.usage.MeantByOverride(path)
		return meant != nil && meant.Parent == path.Parent && c.isOffered(meant)
	}
	for path, nodes := range given {
		if n := nodes[0]; !n.IsItem() && !path.Foreign && !c.isOffered(path) && (n.Parent == c.root || c.isOffered(path.Parent)) &&
			!facts.usage.IsNamed(path) && findings[n.Parent].Message == "" && isSlip(path) {
			propose(path)
		}
	}
	return findings
}
