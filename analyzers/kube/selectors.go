package kube

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
)

// linkSelector checks that a selector picks an object of the chart, and that what it picks has the ports it names.
func (l *linker) linkSelector(r *Resource, s selection) {
	selector, targets := l.Labels(r.Node, s.selector...), l.pods
	if s.services {
		targets = l.services
	} else if r.IsWorkload() {
		targets = l.ownPods[r]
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
	if ports == nil && !s.services && !r.IsWorkload() && l.picksLikelyPod(selector, selects) {
		return
	}
	for _, t := range targets {
		if when := l.Matches(selector, l.LabelsOf(t.Node), l.conds.And(selects, l.printed(t))); l.conds.Cost(when) < cond.Guess {
			if picks = append(picks, pick{t, when}); ports == nil {
				return
			}
		}
	}
	if picks != nil {
		l.linkPorts(r, ports, picks)
	} else if s.services || r.IsWorkload() || !l.spawnsPods() {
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
		if len(missed) < fewest && (t.Resource == r || isMeantFor(selector, labels, missed) && (t.Resource.Is("Service") || !anySetLater(labels, missed))) {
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

// anySetLater reports whether a controller may add one of the keys to a running pod, as it
// does to mark a leader. The keys that name an application are always the chart's to set.
func anySetLater(labels *Labels, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return labels.Get(key).List == nil && !naming.Says(key, naming.ChartLabel)
	})
}

// spawnsPods reports whether the release may have pods that no template shows:
// it may create them itself, or it has a custom resource that an operator may run.
func (l *linker) spawnsPods() bool {
	grants := func(rule *layout.Node, field string, words ...string) bool {
		return slices.ContainsFunc(l.Names(rule, field, "[]").List, func(name Name) bool { return name.Text == "*" || slices.Contains(words, name.Text) })
	}
	return slices.ContainsFunc(l.Resources, func(r *Resource) bool {
		if r.Kind == "Role" || r.Kind == "ClusterRole" {
			return slices.ContainsFunc(r.Node.Find("rules", "[]"), func(rule *layout.Node) bool {
				return grants(rule, "verbs", "create") && grants(rule, "resources", "pods", "deployments", "statefulsets", "daemonsets", "jobs")
			})
		}
		return strings.Contains(r.Group(), ".") && !naming.Says(r.Group(), naming.Podless) && !naming.Says(r.Kind, naming.Podless)
	})
}

type label struct{ key, text string }

func (l *linker) indexLabels(t target) {
	labels := l.LabelsOf(t.Node)
	for _, key := range labels.Keys {
		if list := labels.Get(key).List; len(list) > 0 {
			l.holders[label{key, list[0].Text}] = append(l.holders[label{key, list[0].Text}], t)
		}
	}
}

// picksLikelyPod tries the pods that have the last label of a selector, which spares most selectors a look at every pod.
func (l *linker) picksLikelyPod(selector *Labels, selects cond.Cond) bool {
	if len(selector.Keys) == 0 {
		return false
	}
	key := selector.Keys[len(selector.Keys)-1]
	list := selector.Get(key).List
	return len(list) > 0 && slices.ContainsFunc(l.holders[label{key, list[0].Text}], func(t target) bool {
		return l.conds.Cost(l.Matches(selector, l.LabelsOf(t.Node), l.conds.And(selects, l.printed(t)))) < cond.Guess
	})
}
