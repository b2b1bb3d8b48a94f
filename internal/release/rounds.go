package release

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/setting"
)

const (
	// maxRounds bounds how often the keys that stop a template are set aside, to see what lies behind them.
	maxRounds = 25
	maxFaults = 500
)

// blameAll finds the cause of each fault. Where one stops a template, it sets the cause aside and looks again.
func (c *check) blameAll() {
	changes, seen := setting.Changes{}, map[string]int{}
	o := c.base
	for round := 0; o != nil; round++ {
		mended, hidden, wholly := changes, slices.Clone(o.Unrendered), false
		// A loop may meet one refusal for each of its items.
		met := map[string]int{}
		for _, f := range o.faults {
			if len(seen) == maxFaults {
				c.notify("only the first %d faults of the release are looked into", maxFaults)
				return
			}
			met[f.spot]++
			v, known := verdict{}, met[f.spot] <= seen[f.spot]
			if seen[f.spot] = max(seen[f.spot], met[f.spot]); !known || f.hides {
				v = c.blame(f, changes)
			}
			if !known && c.stands(v, changes) {
				c.verdicts = append(c.verdicts, v)
			}
			if further, ok := c.mend(v, mended); ok && f.hides {
				mended, hidden, wholly = further, append(hidden, f.template), wholly || f.template == ""
			}
		}
		if round == maxRounds && len(hidden) > 0 {
			c.notify("only the first faults of the templates that fail are reported")
		}
		if len(hidden) == 0 || round == maxRounds {
			return
		}
		if slices.Sort(hidden); wholly {
			hidden = nil
		}
		changes = mended
		o = c.outcomeFor(changes, slices.Compact(hidden), true)
	}
}

// mend returns changes that also take away the cause of a verdict, and whether that is known.
func (c *check) mend(v verdict, changes setting.Changes) (setting.Changes, bool) {
	switch {
	case v.isMissing():
		nearest, rest := c.root.Nearest(v.missing)
		return changes.Filling(nearest, rest, v.filler), true
	case v.node != nil:
		return changes.Without(v.node), true
	}
	return changes, false
}

// stands reports whether a verdict, which was reached under some changes, is to be reported.
func (c *check) stands(v verdict, changes setting.Changes) bool {
	isSwitch := v.node == nil || v.node.Kind() == values.Bool
	switch {
	case v.node == nil && v.ifCaused, v.excuse != nil && v.excuse(v, changes), c.isSubstituted(v):
		return false
	case c.Incomplete && (v.lacks || v.isMissing() || !v.resembles && (isSwitch || v.wanted != nil)):
		return false
	case v.isMissing():
		// What was set aside is missing through no fault of the user's.
		nearest, _ := c.root.Nearest(v.missing)
		return !changes.Drops(nearest) && (!v.followsRefusal || v.refused)
	case v.followsRefusal && v.lacks:
		return false
	case len(changes) == 0 && (!v.followsRefusal || v.refused):
		return true
	}
	// The values are no longer the user's alone, so only what plainly comes from one of them counts.
	for changed := range changes {
		if v.node != nil && v.node.Holds(changed) && (v.lacks || !v.ofShape) {
			return false
		}
	}
	return v.resembles || v.hides && !isSwitch
}

// isSubstituted reports whether a fault rests on text in which a variable is yet to be filled in.
func (c *check) isSubstituted(v verdict) bool {
	if !c.Substituted || v.isMissing() {
		return false
	}
	isVariable := func(n *setting.Node) bool {
		text, _ := n.Value.(string)
		return strings.Contains(n.Name, "${") || strings.Contains(text, "${") && v.rule != "unknown-field"
	}
	if strings.Contains(v.reason, "${") || v.node != nil && isVariable(v.node) {
		c.notify("values that hold a ${VARIABLE} are not checked, since it is filled in later")
		return true
	}
	return false
}
