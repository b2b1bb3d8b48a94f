package kube

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/refs"
)

// linkSelector checks that a selector picks an object of the chart, and that what it picks has the ports it names.
func (l *linker) linkSelector(r *Resource, s refs.Selection) {
	selector, targets := l.Labels(r.Node, s.Selector...), l.pods
	if s.Services {
		targets = l.services
	}
	selects := cond.False
	for _, key := range selector.Keys {
		for _, value := range selector.Get(key).List {
			selects = l.conds.Or(selects, value.When)
		}
	}
	selects = l.conds.And(selects, r.When)
	var ports []Name
	if s.Ports != nil {
		ports = l.own(r.Node, s.Ports...)
	}
	var picks []pick
	if ports == nil && !s.Services && l.picksLikelyPod(selector, selects) {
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
	} else if s.Services || !l.spawnsPods() {
		l.explainMiss(r, r.Node.Find(s.Selector...), selector, targets, selects)
	}
}

// linkOwnPods checks that the pods of a workload have each label of its selector.
func (l *linker) linkOwnPods(pod Pod) {
	r := pod.Resource
	for _, mapping := range r.Node.Find("spec", "selector", "matchLabels") {
		selector, labels := l.Labels(mapping), l.LabelsOf(pod.Node)
		printed := l.conds.And(l.conds.And(r.When, pod.Node.When), r.Manifest.Unknown.Not())
		before := len(l.found)
		for _, key := range selector.Keys {
			for _, value := range selector.Get(key).List {
				if len(l.found) == before && !value.User && value.Known {
					reached := l.conds.And(printed, value.When)
					when := l.conds.And(l.Lacks(labels.Get(key), value.Spelling, reached), labels.Open.Not())
					if l.conds.Cost(when) < cond.Guess {
						l.add(Dangling{From: r, To: r, Name: value, When: when, Reached: reached, Cause: refs.NoMatch, Key: key, Selector: mapping, Owner: "pod"})
					}
				}
			}
		}
	}
}

// explainMiss reports a selector that matches no target on any path, if it is known
// to miss each of them and is plainly meant for one.
func (l *linker) explainMiss(r *Resource, mappings []*layout.Node, selector *Labels, targets []target, selects cond.Cond) {
	if mappings == nil {
		return
	}
	var nearest Dangling
	at := mappings[0]
	when, fewest := selects, len(selector.Keys)+1
	for _, t := range targets {
		labels, both := l.LabelsOf(t.Node), l.conds.And(selects, l.printed(t))
		if !l.conds.Possible(both) {
			continue
		}
		var missed []string
		misses := cond.False
		for _, key := range selector.Keys {
			if here := l.misses(selector, labels, key, both); l.conds.Cost(here) < cond.Guess {
				missed, misses = append(missed, key), l.conds.Or(misses, here)
			}
		}
		if missed == nil {
			return
		}
		when = l.conds.And(when, l.conds.Or(misses, both.Not()))
		when = l.conds.And(when, t.Resource.Manifest.Unknown.Not())
		count := len(missed)
		// A hook's pod is no stand-in for a workload.
		isMeant := isMeantFor(selector, labels, missed) && t.Resource.IsHook() == r.IsHook()
		if !t.Resource.Is("Service") {
			if missed = slices.DeleteFunc(missed, func(key string) bool { return maySetLater(labels, key) }); len(missed) == 0 {
				return
			}
		}
		if count < fewest && isMeant {
			fewest = count
			nearest = Dangling{From: r, Reached: both, Cause: refs.NoMatch, Selector: at, Key: missed[0], To: t.Resource, Owner: t.owner}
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
// operator or of another release: it misses on one key of several, asks for more labels
// than the object has, or has the right values under other keys.
func isMeantFor(selector, labels *Labels, missed []string) bool {
	isExtra := !slices.ContainsFunc(missed, func(key string) bool { return labels.Get(key).List != nil })
	if matched := len(selector.Keys) - len(missed); len(missed) == 1 && matched > 0 || isExtra && matched > 1 {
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

// maySetLater reports whether a controller may add a key to a running pod, as it
// does to mark a leader. The keys that name an application are always the chart's to set.
func maySetLater(labels *Labels, key string) bool {
	return labels.Get(key).List == nil && !naming.Says(key, naming.ChartLabel)
}

// spawnsPods reports whether the release may have pods that no template shows:
// it may create them itself, or it has a custom resource that an operator may run.
func (l *linker) spawnsPods() bool {
	g := l.Graph()
	return slices.ContainsFunc(l.Resources, func(r *Resource) bool {
		return refs.MayRunPods(r.Group(), r.Kind) || g.mayCreate(r, refs.PodResources()...)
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
