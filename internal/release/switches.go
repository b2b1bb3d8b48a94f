package release

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// checkSwitches reports the switches that the user turns on, to no effect, below another that is off.
func (c *check) checkSwitches() {
	const rule = "inert-value"
	keys := c.keysFor(rule, func(n *setting.Node) bool {
		return n.Value == true && c.offAbove(n) != nil && c.chart.facts.defaultOf(n, c.own) != true
	})
	if len(keys) == 0 || c.Incomplete || c.base.hides("") {
		return
	}
	for _, n := range setting.Idle(keys, nil, func(*setting.Node) any { return false }, c.isIdle) {
		nearest, rest := c.root.Nearest(c.offAbove(n))
		f := lint.Finding{
			Message: fmt.Sprintf("%s is on, but does nothing while %s is off", c.name(n), nearest.Join(rest...)),
			Help:    fmt.Sprintf("set %s to true as well, or remove this key", nearest.Join(rest...)),
		}
		switch {
		case rest != nil:
		case nearest.Layer != n.Layer:
			continue // One file prepares what another leaves off.
		default:
			f.Severity = lint.Info // The user has seen both.
		}
		c.warn(n, rule, f)
	}
}

// offAbove returns the path of the outermost switch that is off in a section around a key, or nil.
func (c *check) offAbove(n *setting.Node) []string {
	path := n.Path()
	if off := c.offDependency(path); off != nil {
		return off
	}
	section := map[string]any(c.base.Values)
	for depth, key := range path[:len(path)-1] {
		section, _ = section[key].(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(section)) {
			if section[name] == false && naming.Says(name, naming.Switch) {
				return append(path[:depth+1:depth+1], name)
			}
		}
	}
	return nil
}

// offDependency returns the condition or the tag that switches off the dependency whose values a path lies in, or nil.
func (c *check) offDependency(path []string) []string {
	owner := c.chart.Chart
	for _, key := range path {
		i := slices.IndexFunc(owner.Subcharts, func(sub *chart.Chart) bool { return sub.Name == key })
		if i < 0 {
			break
		}
		sub := owner.Subcharts[i]
		if slices.Contains(c.base.Charts, sub.FullName) || sub.Dependency == nil {
			owner = sub
			continue
		}
		var switches [][]string
		for condition := range strings.SplitSeq(sub.Dependency.Condition, ",") {
			switches = append(switches, fromRoot(owner, strings.Split(strings.TrimSpace(condition), ".")))
		}
		for _, tag := range sub.Dependency.Tags {
			switches = append(switches, []string{"tags", tag})
		}
		if i := slices.IndexFunc(switches, func(path []string) bool { return c.valueAt(path) == false }); i >= 0 {
			return switches[i]
		}
		break
	}
	return nil
}
