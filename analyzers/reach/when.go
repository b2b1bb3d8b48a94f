package reach

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Describe says in words which changes to the defaults make a route happen. It is empty when none is needed.
func (f *Facts) Describe(route Route, assignments ...sym.Assignment) string {
	s := f.solve(route.When, assignments)
	var phrases []string
	for _, n := range s.paths {
		_, forced := s.forced[n]
		if forced || !s.changesBelow(n) && !s.hasPart(n) || s.size(n) > 1 {
			phrases = append(phrases, n.String()+" "+s.phrase(n))
		}
	}
	for _, atom := range s.others {
		// How a test of a failing read comes out is nothing that a user can set.
		if tested := s.TopicOf(atom).Value; tested == nil || !tested.Has(sym.Failed) {
			phrases = append(phrases, s.otherPhrase(atom))
		}
	}
	var distinct []string
	for _, phrase := range phrases {
		if phrase != "" {
			distinct = appendNew(distinct, phrase)
		}
	}
	return strings.Join(distinct, " and ")
}

func (s *solution) phrase(n *values.Node) string {
	value, exact := s.scalar(n)
	switch text, isText := value.(string); {
	case exact && isText && text == "":
		return "is empty"
	case exact && isText:
		return "is " + strconv.Quote(text)
	case exact && value == nil:
		return "is not set"
	case exact && value == 1 && s.forced[n] == nil && len(s.Asked(n).Size) <= 1 && !values.Truth(n.Default):
		return "is set and not 0"
	case exact && values.KindOf(value).May(values.Scalar):
		return fmt.Sprint("is ", value)
	case exact && !values.Truth(value):
		return "is empty"
	case !s.kind(n).May(values.Collection) && values.Truth(n.Default):
		return fmt.Sprintf("is not %#v", n.Default)
	case s.size(n) > 1:
		return fmt.Sprintf("has %d entries or more", s.size(n))
	case n.Kinds.Is(values.Collection):
		return "is not empty"
	}
	return "is set"
}

func (s *solution) otherPhrase(atom cond.Atom) string {
	about, on := s.TopicOf(atom), s.setting[atom]
	switch {
	case about.Upgrade:
		return "the release is upgraded"
	case about.Version:
		return "Kubernetes is 1." + strconv.Itoa(s.KubeUnder(s.setting))
	case about.API != "" && on:
		return "the cluster serves " + about.API
	case about.API != "":
		return "the cluster lacks " + about.API
	case about.Value == nil:
		return ""
	case on && isWholeTest(about.Value):
		return about.Value.Args[1].Node.String() + " is given with --set"
	case about.Value.Has(sym.Lookup):
		return "lookup finds something in the cluster"
	}
	if test, ok := s.partTest(about.Value); ok {
		return test.phrase(on)
	}
	var names []string
	for _, n := range pathsIn(about.Value) {
		names = appendNew(names, n.String())
	}
	if names == nil {
		return ""
	}
	return "the test of " + strings.Join(names, " and ") + " goes that way"
}

// isWholeTest reports whether a guess says that a number of the values is an int64.
func isWholeTest(test *sym.Value) bool {
	return test.Form == sym.Unknown && test.Name == "kindIs" && test.Args[0].Const == "int64" && test.Args[1].Form == sym.Ref
}

// NeedsSet reports whether a condition holds only for a number that comes from --set.
func (f *Facts) NeedsSet(when cond.Cond) bool {
	return slices.ContainsFunc(f.solve(when, nil).others, func(atom cond.Atom) bool {
		test := f.TopicOf(atom).Value
		return test != nil && isWholeTest(test)
	})
}
