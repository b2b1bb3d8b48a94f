package release

import (
	"cmp"
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/setting"
)

// maxSuspects is how many keys that resemble a fault are tried, one by one, before all are searched.
const maxSuspects = 8

// trial is the search for the cause of one fault.
type trial struct {
	*check
	fault *fault
	// start are the changes under which the fault showed, count times with its like.
	start setting.Changes
	count int
	// others holds the names of the other objects that have its like.
	others map[string]bool
	// taken holds the keys on which its like has been blamed already.
	taken map[*setting.Node]bool
	// only lists the templates to render.
	only []string
}

// blame finds the key that causes a fault which shows under some changes.
func (c *check) blame(f *fault, start setting.Changes) verdict {
	t, v := c.newTrial(f, start), verdict{fault: f}
	if v.missing, v.filler = t.missing(); v.isMissing() {
		if v.node, _ = c.root.Nearest(v.missing); v.node == c.root {
			v.node = t.byHalves()
		}
	} else if v.node = t.suspect(); v.node != nil {
		v.resembles = true
	} else {
		v.node = t.byHalves()
	}
	return v
}

func (c *check) newTrial(f *fault, start setting.Changes) *trial {
	t := &trial{check: c, fault: f, start: start, taken: map[*setting.Node]bool{}}
	for _, v := range c.verdicts {
		t.taken[v.node] = t.taken[v.node] || v.id == f.id
	}
	// A template run alone lacks what the others do to the values.
	if f.template != "" {
		t.only = []string{f.template}
		t.begin()
	}
	if t.count == 0 {
		t.only = nil
		t.begin()
	}
	return t
}

// blameDefaults looks for the cause of a fault in the values.yaml of a wrapper, where that is not among the user's files.
func (c *check) blameDefaults(v verdict) *setting.Node {
	if v.resembles || v.isMissing() || v.resemblance == nil || c.own != nil || c.Defaults == Replaced || c.chart.Values == nil || !IsWrapper(c.chart.Chart) {
		return nil
	}
	if c.withOwn == nil {
		c.withOwn = &check{Release: c.Release, chart: c.chart, options: c.options, render: c.render, base: c.base, outcomes: map[probe]*outcome{}}
		c.withOwn.Defaults = OfWrapper
		if _, err := c.withOwn.merge(); err != nil {
			c.withOwn.root = &setting.Node{} // The file is past a limit.
		}
	}
	if t := c.withOwn.newTrial(v.fault, nil); t.count > 0 {
		if n := t.suspect(); n != nil && n.Layer == c.withOwn.own {
			return n
		}
	}
	return nil
}

// begin takes stock of the fault and its like before anything is changed.
func (t *trial) begin() {
	o := t.outcomeOf(t.start, t.only...)
	t.others = map[string]bool{}
	isOwn := func(f *fault) bool { return f.id == t.fault.id && f.owner == t.fault.owner }
	// A random name is another in each render.
	if o != nil && slices.ContainsFunc(o.faults, isOwn) {
		for _, f := range o.faults {
			t.others[f.owner] = f.owner != t.fault.owner && (t.others[f.owner] || f.id == t.fault.id)
		}
	}
	t.count, _ = t.sight(o)
}

// sight returns how often an outcome, which may be nil, has the fault or its like, and whether it has it at the same spot.
func (t *trial) sight(o *outcome) (count int, atSpot bool) {
	if o == nil {
		return 0, false
	}
	for _, f := range o.faults {
		if f.id == t.fault.id && !t.others[f.owner] {
			count, atSpot = count+1, atSpot || f.spot == t.fault.spot
		}
	}
	return count, atSpot
}

// persists reports whether the fault, and each of its like, is still there under changes. Without a render it is taken to be.
func (t *trial) persists(changes setting.Changes) bool {
	o := t.outcomeOf(changes, t.only...)
	count, _ := t.sight(o)
	return o == nil || count >= t.count
}

// isMasked reports whether changes bring a fault of their own that hides this one.
func (t *trial) isMasked(changes setting.Changes) bool {
	o := t.outcomeOf(changes, t.only...)
	return o != nil && o.hides(t.fault.template) && !t.fault.hides
}

// suspect tries the keys that resemble the fault, and returns the first with which it goes.
func (t *trial) suspect() *setting.Node {
	suspects := t.suspects()
	var masked *setting.Node
	for _, n := range suspects[:min(len(suspects), maxSuspects)] {
		without := t.start.Without(n)
		o := t.outcomeOf(without, t.only...)
		switch count, atSpot := t.sight(o); {
		case o == nil || t.count == 0:
			return n // Nothing can be tried, as when the fault holds random text.
		case count >= t.count, atSpot && !n.IsItem() && t.fault.spot != t.fault.id:
		case t.isMasked(without):
			masked = cmp.Or(masked, n)
		default:
			return t.within(n)
		}
	}
	return masked
}

// suspects returns the keys that resemble the fault, the likeliest first.
func (t *trial) suspects() []*setting.Node {
	if t.fault.resemblance == nil {
		return nil
	}
	scores := map[*setting.Node]int{}
	var suspects []*setting.Node
	for n := range t.root.All() {
		if score := t.fault.resemblance(n); score > 0 && !t.start.Drops(n) {
			if scores[n], suspects = 2*score, append(suspects, n); t.taken[n] {
				scores[n]--
			}
		}
	}
	slices.SortStableFunc(suspects, func(a, b *setting.Node) int { return scores[b] - scores[a] })
	return suspects
}

// within narrows a map or a list down to the one key in it that causes the fault, if there is one.
func (t *trial) within(n *setting.Node) *setting.Node {
	if t.fault.lacks || t.fault.ofShape && !t.fault.hides || t.fault.hides && t.isMisshapen(n) {
		return n
	}
	inner := n.Needed(t.start, t.persists)
	// An action may name a map, hand it to a helper, and fail on what that takes from it.
	isOffender := func(n *setting.Node) bool { return t.isMisshapen(n) || namedBy(t.fault.reason, n) >= quotesValue }
	switch {
	case t.fault.hides && slices.ContainsFunc(inner, isOffender):
		return inner[slices.IndexFunc(inner, isOffender)]
	case !t.fault.hides && len(inner) == 1:
		return t.widened(inner[0], n)
	}
	return n
}

// byHalves returns the likeliest of the keys that the fault cannot do without. The others only open the way to it.
func (t *trial) byHalves() *setting.Node {
	if t.count == 0 {
		return nil
	}
	needed := t.root.Needed(t.start, t.persists)
	if len(needed) == 0 {
		return nil
	}
	rank := map[*setting.Node]int{}
	for _, n := range needed {
		for _, speaksFor := range []bool{!t.isMasked(t.start.Without(n)), !t.taken[n], n.Kind() != values.Bool, t.isMisshapen(n), n.Layer != t.own} {
			rank[n] = 2*rank[n] + score(speaksFor)
		}
	}
	// Of switches, the innermost is the last to open.
	slices.Reverse(needed)
	return t.widened(slices.MaxFunc(needed, func(a, b *setting.Node) int {
		return cmp.Or(rank[a]-rank[b], len(a.Path())-len(b.Path()))
	}), t.root)
}

// widened goes up from a key that was needed only as the last one left in its map, to the map, but not past a limit.
func (t *trial) widened(n, limit *setting.Node) *setting.Node {
	if t.fault.resemblance != nil && t.fault.resemblance(n) > 0 {
		return n
	}
	for above := n; above != t.root; above = above.Parent {
		if above == limit || !t.persists(t.start.Without(above)) {
			return above
		}
	}
	return n
}
