package reach

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// Witnesses returns values and flags under which Helm should take the route: the least first,
// then ones that also supply what the chart may stumble on before it gets there. Where they can,
// they stay off the routes to the chart's other failures.
func (f *Facts) Witnesses(route Route, failures []Route, sample Sampler, assignments ...sym.Assignment) []Witness {
	var witnesses []Witness
	steered := f.avoiding(route.passing, failures)
	alone := steered
	for _, on := range f.absentSwitches() {
		if f.affords(alone, on.Not()) {
			alone = f.Conds.And(alone, on.Not())
		}
	}
	for i, c := range []cond.Cond{steered, steered, alone, route.passing} {
		s := f.solve(c, assignments)
		s.sample, s.generous = sample, i == 1 || i == 2
		s.passPartTests()
		if s.generous {
			s.supplySections(route.Root)
		}
		if w := s.witness(c); !slices.ContainsFunc(witnesses, func(other Witness) bool { return reflect.DeepEqual(w, other) }) {
			witnesses = append(witnesses, w)
		}
	}
	return witnesses
}

// avoiding narrows a condition so that none of the routes is taken, as far as invited values allow.
func (f *Facts) avoiding(c cond.Cond, routes []Route) cond.Cond {
	routes = slices.Clone(routes)
	for range maxDetours {
		setting := f.Conds.Solve(c)
		i := slices.IndexFunc(routes, func(r Route) bool { return f.Conds.Holds(r.When, setting) })
		if i < 0 {
			break
		}
		if around, ok := f.passable(Route{When: f.Conds.And(c, routes[i].When.Not())}); ok && f.affords(c, around.passing) {
			c = around.passing
		}
		routes = slices.Delete(routes, i, i+1)
	}
	return c
}

// supplySections gives an empty map to each absent section that a root reads through on the
// way, where the setting does not need it absent, so that the render gets past that other fault.
func (s *solution) supplySections(root *flow.Frame) {
	for _, read := range s.Reads {
		n := read.Result.Node
		if read.Frame != root || len(read.Rest) == 0 || n == nil || n.InItem || n.Default != nil || !s.holds(read.When) {
			continue
		}
		if !s.changesAt(n) && s.mayFill(n) && !n.Foreign {
			s.force(n, s.skeleton(n))
		}
	}
}

// absentSwitches returns the conditions that the dependencies which are not in charts/ are switched on.
func (f *Facts) absentSwitches() []cond.Cond {
	var switches []cond.Cond
	for _, section := range f.Values.Root.Children() {
		if on := section.Find("enabled"); section.Foreign && on != nil && on.Declared {
			switches = append(switches, f.PathTruth(on))
		}
	}
	return switches
}

func (s *solution) witness(c cond.Cond) Witness {
	var w Witness
	w.Values, _ = s.build(s.Values.Root, nil).(map[string]any)
	if s.Conds.Mentions(c, func(atom cond.Atom) bool { return s.TopicOf(atom).Version }) || s.Kube.Newest != s.Kube.Latest {
		w.Args = append(w.Args, "--kube-version", cmp.Or(strings.TrimPrefix(s.Kube.Target, "v"), fmt.Sprintf("1.%d.0", s.KubeUnder(s.setting))))
	}
	for _, atom := range s.others {
		if about := s.TopicOf(atom); about.Upgrade {
			w.Args = append(w.Args, "--is-upgrade")
		} else if about.API != "" && s.setting[atom] {
			w.Args = append(w.Args, "--api-versions", about.API)
		}
	}
	return w
}

// Witness is a way to run Helm that should reach a fault.
type Witness struct {
	// Values are laid over the chart's defaults.
	Values map[string]any
	// Args are extra flags for helm template: --kube-version, --api-versions, --is-upgrade, --set.
	Args []string
}
