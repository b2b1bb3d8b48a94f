package compare

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

// checkReleaseKeys reports the user's keys that stop working, and the defaults that change under them.
func (c *comparison) checkReleaseKeys(s scenario) {
	before, after := c.old.PrintedUnder(c.input(s, false)), c.next.PrintedUnder(c.input(s, true))
	for _, change := range c.changes.removed {
		for _, key := range keysAt(c.Given, change.old.Path()) {
			f := c.removedValue(change, c.readOf(change.old))
			if !before.Touches(change.old) {
				f.Severity, f.Help = lint.Info, "remove it: it has no effect on this release today either"
			} else if c.Claims && !change.old.InItem {
				f.Proof = c.proveIgnored(summary.Effect{Without: c.Given.Values(setting.Changes{}.Without(key)), With: s.values})
			}
			c.reportToUser(upgrade.RemovedValue, f, key)
		}
	}
	for _, change := range c.changes.defaults {
		// Only a map of the user's lets defaults through.
		if nearest, _ := c.Given.Nearest(change.next.Path()); nearest.Kind() == values.Map && (before.Touches(change.old) || after.Touches(change.next)) {
			f := c.changedDefault(change)
			f.Help = fmt.Sprintf("to keep the old one, set %s", change.next)
			c.reportToUser(upgrade.ChangedDefault, f, nearest)
		}
	}
}

// keysAt returns the user's keys at a path, in which "[]" stands for each item.
func keysAt(n *setting.Node, path []string) (keys []*setting.Node) {
	if len(path) == 0 {
		return []*setting.Node{n}
	}
	for _, part := range n.Parts {
		if path[0] == "[]" || path[0] == part.Name {
			keys = append(keys, keysAt(part, path[1:])...)
		}
	}
	return keys
}
