package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

const (
	// MaxProbes is the most sets of values under which one document or one stop is tried.
	MaxProbes = 200
	// maxTests bounds the tests within one condition that are each tried both ways.
	maxTests = 64
)

// probe is a condition to meet, with perhaps a value for a path that is printed under it.
type probe struct {
	when  cond.Cond
	path  *values.Node
	value any
	// field is where the path is printed. rival, unless nil, is another path for that field, which gets Sample.
	field string
	rival *values.Node
}

// prober finds the probes that between them take each branch of some output, make each of its tests
// decide once each way, and change each value that it prints.
type prober struct {
	*Summary
	conds  *cond.Table
	probes []probe
	tried  map[[2]cond.Cond]bool
	paired map[[2]*values.Node]bool
	// reached has the cheapest condition under which each value was met so far.
	reached map[*sym.Value]cond.Cost
}

func (s *Summary) prober() *prober {
	return &prober{
		Summary: s, conds: s.Flow.Conds,
		tried: map[[2]cond.Cond]bool{}, paired: map[[2]*values.Node]bool{}, reached: map[*sym.Value]cond.Cost{},
	}
}

// Probes returns the values under which to compare a document with the other version, the nearest to the defaults
// first. They vary only the fields that none of the other version's documents has. all is false past MaxProbes.
func (s *Summary) Probes(d *Document, others []*Document) (probes []map[string]any, all bool) {
	p := s.prober()
	p.add(probe{when: d.when})
	if !slices.ContainsFunc(others, func(other *Document) bool { return other.digestOfWhen == d.digestOfWhen && other.MayBe(d.Kinds) }) {
		p.vary(cond.True, d.when)
	}
	for _, f := range d.fields {
		// Annotations decide whether any change counts.
		if f.node.Key == "annotations" || !slices.ContainsFunc(others, f.isIn) {
			p.node(d.when, f.node)
		}
	}
	return p.values(s.reach.LeastAccepted)
}

func (f field) isIn(d *Document) bool {
	return slices.ContainsFunc(d.fields, func(other field) bool { return other.digest == f.digest })
}

// values solves the probes, and leaves out those that solve gives nil for.
func (p *prober) values(solve func(cond.Cond) map[string]any) (found []map[string]any, all bool) {
	cost := func(each probe) cond.Cost {
		return p.conds.Cost(each.when) + cond.Cost(cond.Of(each.path != nil)) + cond.Cost(cond.Of(each.rival != nil))
	}
	slices.SortStableFunc(p.probes, func(a, b probe) int { return cmp.Compare(cost(a), cost(b)) })
	for _, each := range p.probes[:min(len(p.probes), MaxProbes)] {
		given := solve(each.when)
		if given == nil {
			continue
		}
		if each.rival != nil {
			given = put(given, each.rival, Sample)
		}
		if each.path != nil {
			given = put(given, each.path, each.value)
		}
		found = append(found, given)
	}
	return found, len(p.probes) <= MaxProbes
}

func (p *prober) add(each probe) {
	if p.conds.Possible(each.when) && (each.path != nil || !slices.ContainsFunc(p.probes, func(other probe) bool { return other.path == nil && other.when == each.when })) {
		p.probes = append(p.probes, each)
	}
}

// vary tries each test of c both ways where it decides, on the paths where within holds.
func (p *prober) vary(within, c cond.Cond) {
	key := [2]cond.Cond{within, c &^ 1}
	if c <= cond.True || c == within || p.tried[key] || len(p.probes) > 4*MaxProbes {
		return
	}
	p.tried[key] = true
	atoms := p.conds.Atoms(c)
	for _, atom := range atoms[:min(len(atoms), maxTests)] {
		decides := p.conds.And(within, p.conds.Hinges(c, atom))
		on, off := p.conds.And(decides, p.conds.Is(atom)), p.conds.And(decides, p.conds.Is(atom).Not())
		switch about := p.Flow.TopicOf(atom); {
		case !p.conds.Possible(on) || !p.conds.Possible(off):
		case about.Widened:
			p.vary(decides, about.Whole)
		case about.Value != nil:
			p.value(decides, about.Value, nil)
		case about.Node != nil:
			p.add(probe{when: on})
			p.add(probe{when: off})
		}
	}
}

func (p *prober) node(within cond.Cond, n *layout.Node) {
	p.vary(within, n.When)
	within = p.conds.And(within, n.When)
	if n.Value != nil {
		p.value(within, n.Value, n)
	}
	for _, form := range n.Text.Forms(p.conds, within) {
		p.vary(within, form.When)
		for _, part := range form.Parts {
			if part.Value != nil {
				p.value(form.When, part.Value, n)
			}
		}
	}
	for child := range n.Children() {
		p.node(within, child)
	}
}

// value adds the probes of a value that is printed at a node, or that is only tested for nil.
func (p *prober) value(within cond.Cond, v *sym.Value, at *layout.Node) {
	cost, met := p.reached[v]
	if met && cost <= p.conds.Cost(within) && v.Form != sym.Ref || !v.Has(sym.Variable|sym.Branching) || !p.conds.Possible(within) || v.Form == sym.Dict && v.Name != "" {
		return
	}
	p.reached[v] = p.conds.Cost(within)
	if v.Form == sym.Ref {
		p.fill(within, v.Node, at)
		return
	}
	p.vary(within, v.Cond)
	for i, arg := range v.Args {
		if v.Form == sym.Choice {
			p.value(p.Flow.Both(within, v.Cond^cond.Cond(i)), arg, at)
		} else {
			p.value(within, arg, at)
		}
	}
	for _, entry := range v.Entries {
		p.vary(within, entry.When)
		p.value(p.Flow.Both(within, entry.When), entry.Value, at)
	}
}

// fill adds the probes that give a path another value than its default.
func (p *prober) fill(within cond.Cond, n *values.Node, at *layout.Node) {
	within = p.conds.And(within, p.Flow.PathTruth(n))
	if n.IsItem || n.Parent == nil || slices.ContainsFunc(p.probes, func(other probe) bool { return other.path == n && other.when == within }) {
		return
	}
	field := strings.Join(at.Path(), ".")
	for _, value := range otherValues(n, at) {
		if value == Sample && at != nil {
			p.contest(probe{when: within, path: n, value: OtherSample, field: field})
		}
		if value == Sample && n.InItem {
			value = OtherSample // The other keys of its item are Sample.
		}
		p.add(probe{when: within, path: n, value: value, field: field})
	}
}

// contest adds the probe once beside each other path that its field may print, which shows which of the two wins.
func (p *prober) contest(each probe) {
	for _, other := range p.probes {
		if pair := [2]*values.Node{each.path, other.path}; other.field == each.field && other.value == Sample && other.path != each.path && !p.paired[pair] {
			p.paired[pair], p.paired[[2]*values.Node{other.path, each.path}] = true, true
			each.rival = other.path
			p.add(each)
		}
	}
}
