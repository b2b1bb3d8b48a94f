package kube

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
)

// linkSelector checks that a selector picks an object of the chart, and that what it picks has the ports it names.
func (l *linker) linkSelector(r *Resource, s selection) {
	selector, targets := l.Labels(r.Node, s.selector...), l.pods
	if s.services {
		targets = l.services
	} else if r.IsWorkload() {
		targets = slices.DeleteFunc(slices.Clone(targets), func(t target) bool { return t.Resource != r })
	}
	selects := cond.False
	for _, key := range selector.Keys {
		for _, value := range selector.Get(key).List {
			selects = l.conds.Or(selects, value.When)
		}
	}
	selects = l.conds.And(selects, r.When)
	var ports []Name
	if s.ports != nil {
		ports = l.own(r.Node, s.ports...)
	}
	var picks []pick
	for _, t := range targets {
		if when := l.Matches(selector, l.LabelsOf(t.Node), l.conds.And(selects, l.printed(t))); l.conds.Cost(when) < cond.Guess {
			if picks = append(picks, pick{t, when}); ports == nil {
				return
			}
		}
	}
	if picks != nil {
		l.linkPorts(r, ports, picks)
	} else {
		l.explainMiss(r, selector, targets, selects)
	}
}

// explainMiss reports a selector that matches no target on any path, if it is known
// to miss each of them and is plainly meant for one.
func (l *linker) explainMiss(r *Resource, selector *Labels, targets []target, selects cond.Cond) {
	var nearest Dangling
	when, fewest := selects, len(selector.Keys)+1
	for _, t := range targets {
		labels, both := l.LabelsOf(t.Node), l.conds.And(selects, l.printed(t))
		if !l.conds.Possible(both) {
			continue
		}
		var missed []string
		misses := cond.False
		for _, key := range selector.Keys {
			if here := l.Misses(selector, labels, key, both); l.conds.Cost(here) < cond.Guess {
				missed, misses = append(missed, key), l.conds.Or(misses, here)
			}
		}
		if missed == nil {
			return
		}
		when = l.conds.And(when, l.conds.Or(misses, both.Not()))
		when = l.conds.And(when, t.Resource.Manifest.Unknown.Not())
		if len(missed) < fewest && (t.Resource == r || isMeantFor(selector, labels, missed)) {
			fewest = len(missed)
			nearest = Dangling{From: r, Reached: both, What: "label", Key: missed[0], To: t.Resource, Owner: t.owner}
		}
	}
	if nearest.From == nil {
		return
	}
	for _, value := range selector.Get(nearest.Key).List {
		if !value.User && value.Known {
			nearest.Name, nearest.When = value, l.conds.And(l.conds.And(when, value.When), nearest.Reached)
			l.add(nearest)
		}
	}
}

// isMeantFor tells a selector that is out of step with an object from one that picks the pods of an
// operator or of another release: it misses on one key of several, or has the right values under other keys.
func isMeantFor(selector, labels *Labels, missed []string) bool {
	if len(missed) == 1 && len(selector.Keys) > 1 {
		return true
	}
	return !slices.ContainsFunc(missed, func(key string) bool {
		return !slices.ContainsFunc(selector.Get(key).List, func(value Name) bool { return value.OfRelease || labels.holds(value.Text) })
	})
}

// holds reports whether some key has a text under the defaults.
func (l *Labels) holds(text string) bool {
	return slices.ContainsFunc(l.Keys, func(key string) bool {
		return slices.ContainsFunc(l.Get(key).List, func(value Name) bool { return value.Known && value.Text == text })
	})
}
