package compare

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/summary"
)

// trial is a scenario under which to compare the objects of some kinds, or of all for nil.
type trial struct {
	scenario
	kinds []string
}

// trials returns those with the fewest values first.
func (c *comparison) trials() []trial {
	var trials []trial
	for _, pair := range [][2]side{{c.old, c.next}, {c.next, c.old}} {
		own, other := pair[0], pair[1]
		for _, d := range own.unlike {
			if own.Summary == c.next.Summary && !slices.ContainsFunc(c.old.unlike, func(old *summary.Document) bool { return old.MayBe(d.Kinds) }) {
				continue
			}
			probes, all := own.Probes(d, other.documents)
			if !all {
				c.notify("%s has too many ways through it: it was compared under %d sets of values", d.Root.Template.Name, summary.MaxProbes)
			}
			for i, probe := range probes {
				s, ok := c.installed(other.WithWholeItems(own.WithWholeItems(probe)), c.old.names)
				if ok {
					trials = append(trials, trial{s, d.Kinds})
				}
				if ok && i == 0 {
					// Charts shorten their names for a release that is named after them.
					trials = append(trials, trial{scenario{s.values, c.old.Chart.Name}, d.Kinds})
				}
			}
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return c.distance(a.scenario) - c.distance(b.scenario) })
	return trials
}

// distance counts the ways in which a scenario departs from the defaults.
func (c *comparison) distance(s scenario) (n int) {
	if s.release != c.Name {
		n++
	}
	for _, value := range s.values {
		if table, ok := value.(map[string]any); ok && len(table) > 0 {
			n += c.distance(scenario{table, c.Name})
		} else {
			n++
		}
	}
	return n
}
