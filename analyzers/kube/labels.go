package kube

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Labels is a mapping of strings: labels, annotations or a selector.
type Labels struct {
	// Keys are in the order of the output.
	Keys []string
	// Open is the condition that there may be other keys.
	Open   cond.Cond
	values map[string]*Names
}

// Get returns the values that a key may have.
func (l *Labels) Get(key string) Names {
	if names := l.values[key]; names != nil {
		return *names
	}
	return Names{}
}

func (l *Labels) entry(key string) *Names {
	if l.values[key] == nil {
		l.Keys, l.values[key] = append(l.Keys, key), &Names{}
	}
	return l.values[key]
}

// Labels returns the mapping at a path below a node. A map of the user's counts with its default entries.
func (r *Reader) Labels(n *layout.Node, path ...string) *Labels {
	l := &Labels{values: map[string]*Names{}}
	r.descend(n, path, &l.Open, func(owner *layout.Node) {
		for child := range owner.Children() {
			switch {
			case child.Kind == layout.Splice:
				r.addSplice(l, child)
			case hidesEntries(child):
				l.Open = r.conds.Or(l.Open, child.When)
			case child.Kind == layout.Key:
				r.Collect(l.entry(child.Key), child)
			}
		}
	})
	return l
}

// LabelsOf returns the labels of an object or of a pod template.
func (r *Reader) LabelsOf(n *layout.Node) *Labels {
	if r.labels[n] == nil {
		r.labels[n] = r.Labels(n, "metadata", "labels")
	}
	return r.labels[n]
}

func (r *Reader) addSplice(l *Labels, n *layout.Node) {
	for _, member := range r.flow.Members(n.Value) {
		names, when := l.entry(member.Key), r.conds.And(n.When, member.When)
		for _, name := range r.namesOf(member.Value) {
			if name.When, name.At = r.conds.And(when, name.When), n; name.When != cond.False {
				names.List = append(names.List, name)
			}
		}
	}
	for _, spread := range r.flow.Spreads(n.Value) {
		if v := spread.Value; v.Form != sym.Ref || v.Node.InItem || !values.Truth(v.Node.Default) {
			l.Open = r.conds.Or(l.Open, r.conds.And(n.When, r.conds.And(spread.When, r.flow.Truth(v))))
		}
	}
}

// Matches narrows a condition to where a selector surely matches the labels.
func (r *Reader) Matches(selector, labels *Labels, when cond.Cond) cond.Cond {
	// The last key is the most likely to tell the objects of one chart apart.
	for _, key := range slices.Backward(selector.Keys) {
		wanted := selector.Get(key)
		when = r.conds.And(when, wanted.Open.Not())
		for _, value := range wanted.List {
			if when == cond.False {
				return when
			}
			when = r.conds.And(when, r.conds.Or(value.When.Not(), r.Has(labels.Get(key), value.Spelling)))
		}
	}
	return r.conds.And(when, selector.Open.Not())
}

// misses narrows a condition to where the labels surely lack what a selector asks for under a key.
func (r *Reader) misses(selector, labels *Labels, key string, when cond.Cond) cond.Cond {
	misses := cond.False
	for _, value := range selector.Get(key).List {
		misses = r.conds.Or(misses, r.Lacks(labels.Get(key), value.Spelling, r.conds.And(when, value.When)))
	}
	return r.conds.And(misses, labels.Open.Not())
}
