package specimen

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
)

// maxSettings bounds the settings of one resource.
const maxSettings = 32

// trial is a setting, and the way to build its specimen.
type trial struct {
	setting cond.Setting
	variation
}

// plan is the settings of a resource, while they are chosen.
type plan struct {
	goals
	settings []trial
}

// settings returns a few settings under which the resource is printed: the nearest to the defaults, then
// others until all that validation can judge has been printed, and with it every two siblings that may clash.
func (s *study) settings() []trial {
	if !s.Conds.Possible(s.resource.When) {
		return nil
	}
	p := &plan{goals: goals{study: s, byCond: map[cond.Cond]*goal{}, seen: map[layout.Origin]bool{}}}
	p.collect(s.resource.Node)
	p.inLabels = false
	p.adopt(s.Conds.Solve(s.resource.When))
	// Odd values would bring faults of their own into every setting, and what only they reach is not reported.
	p.list = slices.DeleteFunc(p.list, func(g *goal) bool {
		isUsual := true
		if g.met == 0 {
			g.when, isUsual = s.Usual(g.when)
		}
		return !isUsual
	})
	p.meetGoals()
	for _, pair := range p.pairs {
		if a, b := pair[0], pair[1]; a.met&b.met == 0 && a.met != 0 && b.met != 0 {
			p.aim(s.Conds.And(a.when, b.when), content)
		}
	}
	p.meetGoals()
	return p.settings
}

// meetGoals adds settings, each with as many of the open goals as fit together. A field whose value
// is the user's comes along where it fits, and earns a setting of its own only if there is no other.
func (p *plan) meetGoals() {
	for _, w := range []worth{content, presence} {
		for _, first := range p.list {
			if first.met != 0 || first.worth != w || w == presence && len(p.settings) > 1 {
				continue
			}
			both := p.Conds.And(p.resource.When, first.when)
			if !p.Conds.Possible(both) {
				continue
			} else if len(p.settings) == maxSettings {
				p.isSpent = true
				return
			}
			p.adopt(p.extended(p.Conds.Solve(both)))
		}
	}
}

func (p *plan) extended(setting cond.Setting) cond.Setting {
	for _, w := range []worth{content, presence} {
		for _, g := range p.list {
			if g.met == 0 && g.worth == w {
				p.Conds.Extend(setting, g.when)
			}
		}
	}
	return setting
}

func (p *plan) adopt(setting cond.Setting) {
	next := trial{setting, variation{unlabelled: p.settings != nil}}
	for _, g := range p.list {
		if p.Conds.Holds(g.when, setting) {
			next.unlabelled = next.unlabelled && (g.met != 0 || !g.isLabel)
			g.met |= 1 << len(p.settings)
		}
	}
	p.settings = append(p.settings, next)
}
