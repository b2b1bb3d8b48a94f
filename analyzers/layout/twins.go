package layout

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// maxRepeats bounds the earlier places of one key that a later one is compared with.
const maxRepeats = 16

// Twin is two nodes that give one mapping the same key under When.
type Twin struct {
	First, Second *Node
	When          cond.Cond
	// Key is the key, or else Source is the map that both print the entries of.
	Key    string
	Source *sym.Value
}

// At returns the place to edit. A helper that prints the second is right for its other callers, so that is the line which brings it in.
func (t Twin) At() Origin {
	if call := t.Second.At.Trail.Beyond(t.First.At.Trail); call != nil {
		return Origin{Trail: call}
	}
	return t.Second.At
}

// claim is a key, or a whole map of the user's, that a node puts in its mapping.
type claim struct {
	key    string
	source *sym.Value
	node   *Node
	when   cond.Cond
}

type twinFinder struct {
	*flow.Facts
	claims []claim
	twins  []Twin
}

// Twins returns the repeated keys of a manifest.
func (m *Manifest) Twins(f *flow.Facts) []Twin {
	finder := &twinFinder{Facts: f}
	for _, doc := range m.Documents {
		finder.visit(doc)
	}
	return finder.twins
}

func (t *twinFinder) visit(parent *Node) {
	if parent.Again || len(t.twins) >= maxFaults {
		return
	}
	if parent.first != parent.last {
		t.claims = t.claims[:0]
		for n := range parent.Children() {
			t.collect(n)
		}
		t.compare()
	}
	for n := range parent.Children() {
		t.visit(n)
	}
}

func (t *twinFinder) collect(n *Node) {
	switch {
	case n.Kind == Key && n.Text == nil && n.Key != "<<":
		t.claims = append(t.claims, claim{key: n.Key, node: n, when: n.When})
	case n.Kind == Key && !n.Again:
		if key := n.Text.Hole(); key != nil && key.Bare().IsResultOf(sym.KeyName) {
			t.collectSources(n, key.Bare().Args[0])
		}
	case n.Kind == Splice && n.Value.Kinds.Is(values.Map) && n.InMapping && (!n.Again || !n.Value.Has(sym.PerItem)):
		for _, m := range t.Members(n.Value) {
			if m.Value.Form != sym.Ref || m.Value.Node.Declared {
				t.claims = append(t.claims, claim{key: m.Key, node: n, when: t.Conds.And(n.When, m.When)})
			}
		}
		t.collectSources(n, n.Value)
	}
}

func (t *twinFinder) collectSources(n *Node, v *sym.Value) {
	for _, spread := range t.Spreads(v) {
		if source := spread.Value; source.Form == sym.Ref && source.Kinds.Is(values.Map) && (n.Kind == Key || !values.Truth(source.Node.Default)) {
			when := t.Conds.And(n.When, t.Conds.And(spread.When, t.Truth(source)))
			t.claims = append(t.claims, claim{key: "\x00" + source.Node.String(), source: source, node: n, when: when})
		}
	}
}

func (t *twinFinder) compare() {
	slices.SortStableFunc(t.claims, func(a, b claim) int { return strings.Compare(a.key, b.key) })
	for i, second := range t.claims {
		for j := i - 1; j >= max(0, i-maxRepeats) && t.claims[j].key == second.key; j-- {
			first := t.claims[j]
			if len(t.twins) >= maxFaults {
				return
			}
			both := t.Conds.And(first.when, second.when)
			if first.node == second.node || !t.Conds.Possible(both) || first.node.Again {
				continue
			}
			// Entries differ, so a test of the entry may hold for just one of them.
			if second.node.Again && (t.DependsOnItem(both) || second.node.At.Literal == nil && second.node.Kind == Key) {
				continue
			}
			t.twins = append(t.twins, Twin{first.node, second.node, both, second.key, second.source})
		}
	}
}
