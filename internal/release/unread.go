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
	keys := c.keysFor(rule, func(n *setting.Node) bool { return !c.isPlaceholder(n) })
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

// isPlaceholder reports whether a key is an empty default of the chart itself, which asks for nothing.
func (c *check) isPlaceholder(n *setting.Node) bool {
	return values.IsEmpty(n.Value) && n.Key.File != nil && c.chart.Values != nil && n.Key.File.Path == c.chart.Values.Path
}

// mayMean reports whether a key could be moved to a path: one that takes its shape, and that the user does not set already.
func (c *check) mayMean(n *setting.Node, path *values.Node) bool {
	_, rest := c.root.Nearest(path.Path())
	return rest != nil && !slices.ContainsFunc(path.Known, func(known values.Known) bool {
		return known.Origin == values.FromDefaults && differInShape(known.Value, n.Value)
	})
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
			switch {
			case !isMistake || hasUse(n) || n.Layer == c.own && n.Name == "exports":
			case meant != nil && meant.Key == path.Key && !c.mayMean(n, meant):
				findings[n] = rules.UnreadOverride(c.name(n), path, nil)
			default:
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
