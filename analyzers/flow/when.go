package flow

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Describe says in words which changes to the defaults make a route happen. It is empty when none is needed.
func (f *Facts) Describe(route Route, assignments ...Assignment) string {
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
		if tested := s.subject(atom).value; tested == nil || !tested.Has(Failed) {
			phrases = append(phrases, s.otherPhrase(atom))
		}
	}
	var distinct []string
	for _, phrase := range phrases {
		distinct = appendNew(distinct, phrase)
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
	case exact && value == 1 && s.forced[n] == nil && len(s.of(n).size) <= 1 && !values.Truth(n.Default):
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
	about, on := s.subject(atom), s.setting[atom]
	switch {
	case about.upgrade:
		return "the release is upgraded"
	case about.version:
		return "Kubernetes is 1." + strconv.Itoa(s.minor())
	case about.api != "" && on:
		return "the cluster serves " + about.api
	case about.api != "":
		return "the cluster lacks " + about.api
	case about.value == nil:
		return "a test that is too large to follow holds"
	case on && isWholeTest(about.value):
		return about.value.Args[1].Node.String() + " is given with --set"
	case about.value.Has(Lookup):
		return "lookup finds something in the cluster"
	}
	if test, ok := s.partTest(about.value); ok {
		return test.phrase(on)
	}
	if about.value.Form == Unknown && (about.value.Name == "" || len(pathsIn(about.value)) == 0 && !about.value.Has(KubeVersion)) {
		return "a test that cannot be tied to values goes that way"
	}
	return fmt.Sprintf("%s is %t", about.value, on)
}

// isWholeTest reports whether a guess says that a number of the values is an int64.
func isWholeTest(test *Value) bool {
	return test.Form == Unknown && test.Name == "kindIs" && test.Args[0].Const == "int64" && test.Args[1].Form == Ref
}
