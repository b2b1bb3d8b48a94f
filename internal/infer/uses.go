package infer

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

// manner is the way in which a value gets into a field.
type manner uint8

const (
	// spliced keeps the value's type, as toYaml does.
	spliced manner = iota
	// bare prints it as text, which YAML then reads.
	bare
	// quoted makes it a string.
	quoted
)

// landing is a field of an object that a value is all of.
type landing struct {
	field
	manner manner
	when   cond.Cond
	// without are the value's keys that never get there.
	without []string
}

// field is a place in an object.
type field struct {
	*kubetypes.Type
	// key is its own name, or that of the map or list which it is an entry of.
	key string
}

// below returns the field under a key, or "[]". Its Type is nil if there is none.
func (f field) below(key string) field {
	if key == "[]" || f.Shape == kubetypes.Map {
		return field{f.Elem(), f.key}
	}
	return field{f.Field(key), key}
}

// demand is what a function takes as an argument.
type demand struct {
	kinds values.Kind
	when  cond.Cond
}

// uses is all that the templates do with one path.
type uses struct {
	landings []landing
	demands  []demand
	// printed holds the conditions under which it shows in a manifest at all, in a field or within other text.
	printed []cond.Cond
	// typeTests holds, for each test of its type, the kinds that the test tells from the others.
	typeTests []values.Kind
	// handedOn is set when it is tested or given to a function, and not only read from.
	handedOn bool
}

// survey holds the uses of each path of a release.
type survey struct {
	*lint.Facts
	byPath map[*values.Node]*uses
}

func newSurvey(facts *lint.Facts) *survey {
	s := &survey{facts, map[*values.Node]*uses{}}
	for _, at := range facts.Kube.Values {
		s.addPlacement(at)
	}
	search := facts.Flow.SearchPrints(func(n *values.Node) bool { return s.byPath[n] != nil })
	for _, m := range facts.Layout.Manifests {
		for _, printing := range search.In(m.Frame.Output) {
			u := s.of(printing.Node)
			u.printed = append(u.printed, printing.When)
		}
	}
	for _, name := range facts.Flow.Funcs() {
		for _, call := range facts.Flow.Calls[name] {
			s.addCall(call)
		}
	}
	for _, branch := range facts.Flow.Branches {
		s.of(branch.Tested.Node).handedOn = true
	}
	return s
}

func (s *survey) of(n *values.Node) *uses {
	if s.byPath[n] == nil {
		s.byPath[n] = &uses{}
	}
	return s.byPath[n]
}

func (s *survey) addPlacement(at kube.Placement) {
	n, when := at.Node, s.Kube.When(at)
	if at.Type == nil || at.Type.Shape == kubetypes.Any {
		return
	}
	place := field{at.Type, keyOf(at.Resource, n.Parent)}
	switch {
	case n.Kind == layout.Splice:
		s.addSplices(n.Value, place, when)
	case n.Kind != layout.Scalar:
	case n.Style == layout.Encoded:
		s.addSplices(n.Printed(), place, when)
	case n.Style == layout.Plain || n.Style == layout.Quoted:
		for _, form := range n.Text.Forms(s.Flow.Conds, when) {
			if part, sole := form.Sole(); sole {
				s.addPrinted(part.Value, landing{place, bare, form.When, nil}, n.Style == layout.Quoted)
			}
		}
	}
}

// keyOf returns the name of the field that a node's value is, or is an entry of.
func keyOf(r *kube.Resource, n *layout.Node) string {
	for ; n != nil; n = n.Parent {
		if owner := r.TypeAt(n.Parent); n.Kind == layout.Key && (owner == nil || owner.Shape != kubetypes.Map) {
			return n.Key
		}
	}
	return ""
}

func (s *survey) addSplices(v *sym.Value, into field, when cond.Cond) {
	s.Flow.Splices(v, when, func(splice sym.Splice) {
		place := into
		for _, key := range splice.Inside {
			if place = place.below(key); place.Type == nil {
				return
			}
		}
		u := s.of(splice.Node)
		u.landings = append(u.landings, landing{place, spliced, splice.When, splice.Without})
	})
}

func (s *survey) addPrinted(v *sym.Value, l landing, inQuotes bool) {
	printed := v.Unquoted()
	if inQuotes || printed != v.Bare() {
		l.manner = quoted
	}
	s.Flow.Arms(printed, l.when, func(arm *sym.Value, when cond.Cond) {
		if arm = arm.Bare(); arm.IsPath() {
			u := s.of(arm.Node)
			l.when = when
			u.landings = append(u.landings, l)
		}
	})
}

func (s *survey) addCall(call *flow.Call) {
	tells, isTypeTest := s.Flow.TellsApart(call)
	for i, arg := range call.Args {
		if !arg.Has(sym.Variable) {
			continue
		}
		takes := takenBy(call, i)
		s.Flow.Arms(arg, call.When, func(arm *sym.Value, when cond.Cond) {
			if !arm.IsPath() {
				return
			}
			u := s.of(arm.Node)
			u.handedOn = true
			if isTypeTest && !slices.Contains(u.typeTests, tells) {
				u.typeTests = append(u.typeTests, tells)
			} else if takes|values.Nil|values.Object != values.Any {
				u.demands = append(u.demands, demand{takes, when})
			}
		})
	}
}

// takenBy returns the kinds that a call takes as one of its arguments.
func takenBy(call *flow.Call, i int) values.Kind {
	if call.Func == "range" {
		return values.Collection | values.Int
	}
	if f := funcs.Lookup(call.Func); f != nil && f.Accepts(len(call.Args)) {
		return f.ParamOf(i, len(call.Args)).Kinds
	}
	return values.Any
}
