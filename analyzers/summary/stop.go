package summary

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
)

// Stop is a call of fail or required, for one argument of the helper that it is in.
type Stop struct {
	*flow.Call
	// when is the condition that it stops the render, whoever calls it.
	when   cond.Cond
	digest digest
	tested *concrete.Uses
}

func (s *Summary) findStops() {
	conds := s.Flow.Conds
	runs := map[*flow.Frame]cond.Cond{}
	var reached func(flow.Place) cond.Cond
	reached = func(at flow.Place) cond.Cond {
		when, done := runs[at.Frame]
		if !done {
			if runs[at.Frame] = cond.False; len(at.Frame.Callers) == 0 {
				when = at.Frame.Enabled
			}
			for _, call := range at.Frame.Callers {
				when = s.Flow.Simple(conds.Or(when, reached(call.Place)))
			}
			runs[at.Frame] = when
		}
		return s.Flow.Both(when, at.When)
	}
	for _, call := range slices.Concat(s.Flow.Calls["fail"], s.Flow.Calls["required"]) {
		when := reached(call.Place)
		if call.Func == "required" && len(call.Args) == 2 {
			when = conds.And(when, s.Flow.Truth(call.Args[1]).Not())
		} else if call.Func == "required" || len(call.Args) != 1 {
			continue
		}
		if when != cond.False {
			s.Stops = append(s.Stops, &Stop{Call: call, when: when, digest: s.digest.cond(when)})
		}
	}
}

// NewStops returns the stops whose condition none of the other version's has.
func (s *Summary) NewStops(other *Summary) []*Stop {
	return slices.DeleteFunc(slices.Clone(s.Stops), func(stop *Stop) bool {
		return slices.ContainsFunc(other.Stops, func(old *Stop) bool { return old.digest == stop.digest })
	})
}

// Stopped returns the stops that a release surely runs into.
func (s *Summary) Stopped(in concrete.Input) []*Stop {
	r := s.concrete.Under(in)
	return slices.DeleteFunc(slices.Clone(s.Stops), func(stop *Stop) bool { return !stop.refuses(r) })
}

// Fails reports whether a release surely runs into a stop, or reads a field of a section that is absent.
func (s *Summary) Fails(in concrete.Input) bool {
	r := s.concrete.Under(in)
	return slices.ContainsFunc(s.Stops, func(stop *Stop) bool { return stop.refuses(r) }) || slices.ContainsFunc(s.Flow.Reads, r.Breaks)
}

// Refuses reports whether a release surely runs into a stop.
func (s *Summary) Refuses(stop *Stop, in concrete.Input) bool {
	return stop.refuses(s.concrete.Under(in))
}

func (stop *Stop) refuses(r *concrete.Release) bool {
	holds, known := r.Holds(stop.when)
	return (holds || !known) && r.Refuses(stop.Call)
}

// Tests reports whether a stop depends on a path, or on one below it.
func (s *Summary) Tests(stop *Stop, n *values.Node) bool { return s.TestedBy(stop).Within(n) }

// TestedBy returns the paths that a stop depends on.
func (s *Summary) TestedBy(stop *Stop) *concrete.Uses {
	if stop.tested == nil {
		stop.tested = concrete.AllUses(s.Flow)
		stop.tested.AddCond(stop.when)
	}
	return stop.tested
}

// StopProbes returns values that may run into a stop, the nearest to the defaults first. An odd value, such as a
// mode that no template names, is tried only as each of the values that meant gives for its path.
func (s *Summary) StopProbes(stop *Stop, meant func(*values.Node) []any) []map[string]any {
	p := s.prober()
	p.add(probe{when: stop.when})
	p.vary(cond.True, stop.when)
	p.probes = slices.DeleteFunc(p.probes, func(each probe) bool { return each.path != nil || !p.conds.Implies(each.when, stop.when) })
	probes, _ := p.values(func(c cond.Cond) map[string]any {
		if given, odd := s.reach.Least(c); !odd {
			return given
		}
		return nil
	})
	tried := map[*values.Node]bool{nil: true}
	for _, atom := range p.conds.Atoms(stop.when) {
		tested := concrete.AllUses(s.Flow)
		tested.AddCond(p.conds.Is(atom))
		around, _ := s.reach.Least(p.conds.Hinges(stop.when, atom))
		for _, n := range tested.Sorted() {
			if tried[n] || n.InItem || n.Parent == nil || around == nil {
				continue
			}
			tried[n] = true
			for _, value := range meant(n) {
				given := values.Copy(around)
				values.Merge(given, values.Nest(n.Path(), value))
				probes = append(probes, given)
			}
		}
	}
	return probes[:min(len(probes), MaxProbes)]
}

// Remedies returns values of which one may get a release past a stop: each changes one path that the stop tests.
func (s *Summary) Remedies(stop *Stop) (remedies []map[string]any) {
	for _, n := range s.TestedBy(stop).Sorted() {
		if !n.InItem && n.Parent != nil && len(n.Children()) == 0 && len(remedies) < MaxProbes {
			remedies = append(remedies, values.Nest(n.Path(), otherValue(n)))
		}
	}
	return remedies
}

// Message returns what a stop says in a release, or "" if that is not known. Where one call prints the
// complaints of several helpers, the place is that of the longest text in it, and otherwise it is the call's.
func (s *Summary) Message(stop *Stop, in concrete.Input) (string, source.Span) {
	value, known := s.concrete.Under(in).Value(stop.Args[0])
	message, _ := value.(string)
	place, longest := stop.Span(), 0
	if !known {
		return "", place
	}
	stop.Args[0].Search(0, func(part *sym.Value) bool {
		if text := strings.TrimSpace(part.Name); part.Form == sym.Text && len(text) > longest && strings.Contains(message, text) {
			line, _, _ := strings.Cut(text, "\n")
			at := layout.Origin{Literal: part, Offset: int32(strings.Index(part.Name, line)), Length: int32(len(line))}
			if span := at.Span(); span.File != nil {
				place, longest = span, len(text)
			}
		}
		return true
	})
	return message, place
}
