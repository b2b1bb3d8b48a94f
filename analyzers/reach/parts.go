package reach

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// partTest is a guess that asks whether a path has some constant text in it, or as one of its items.
type partTest struct {
	function, part string
	node           *values.Node
	// direct is set when the path itself is tested, and not some text that is made from it.
	direct bool
}

// partTest reads a guess as a test of the path that it is about under the setting.
func (s *solution) partTest(v *sym.Value) (test partTest, ok bool) {
	if v == nil || v.Form != sym.Unknown || len(v.Args) != 2 || partVerbs(v.Name) == [2]string{} {
		return test, false
	}
	whole := v.Args[1].Bare()
	for whole.Form == sym.Choice {
		whole = whole.Args[cond.Of(!s.holds(whole.Cond))].Bare()
	}
	part, known := v.Args[0].Str()
	paths := pathsIn(whole)
	if !known || len(paths) != 1 || whole.Form != sym.Ref && part != "{{" {
		return test, false
	}
	return partTest{v.Name, part, paths[0], whole.Form == sym.Ref}, true
}

// partVerbs returns the words for a function's two outcomes, false first.
func partVerbs(function string) [2]string {
	switch function {
	case "has":
		return [2]string{"lacks", "has"}
	case "contains":
		return [2]string{"does not contain", "contains"}
	case "hasPrefix":
		return [2]string{"does not start with", "starts with"}
	case "hasSuffix":
		return [2]string{"does not end with", "ends with"}
	}
	return [2]string{}
}

// isForCode reports whether the test asks if a value holds template code, which any user may write there.
func (t partTest) isForCode() bool { return t.part == "{{" }

// passedBy reports whether a value passes the test.
func (t partTest) passedBy(value any) bool {
	text, _ := value.(string)
	switch t.function {
	case "contains":
		return strings.Contains(text, t.part)
	case "hasPrefix":
		return strings.HasPrefix(text, t.part)
	case "hasSuffix":
		return strings.HasSuffix(text, t.part)
	}
	items, _ := value.([]any)
	return slices.ContainsFunc(items, func(item any) bool { return item == t.part })
}

func (t partTest) phrase(passes bool) string {
	return fmt.Sprintf("%s %s %q", t.node, partVerbs(t.function)[cond.Of(passes)], t.part)
}

// hasPart reports whether the setting needs a path to have some part, which says that it is not empty.
func (s *solution) hasPart(n *values.Node) bool {
	return slices.ContainsFunc(s.others, func(atom cond.Atom) bool {
		test, ok := s.partTest(s.TopicOf(atom).Value)
		return ok && test.node == n && s.setting[atom]
	})
}

// passPartTests gives each path the least value that passes the test which the setting needs it to pass.
func (s *solution) passPartTests() {
	for _, atom := range s.others {
		test, ok := s.partTest(s.TopicOf(atom).Value)
		if _, forced := s.forced[test.node]; !ok || forced || !test.direct || test.isForCode() || !s.setting[atom] {
			continue
		}
		if test.function == "has" {
			s.force(test.node, []any{test.part})
		} else {
			s.force(test.node, test.part)
		}
	}
}

// isCodeTest reports whether a guess asks if a text holds template code, whichever values it is made of.
func isCodeTest(v *sym.Value) bool {
	if v.Form != sym.Unknown || v.Name != "contains" || len(v.Args) != 2 {
		return false
	}
	part, _ := v.Args[0].Str()
	return partTest{part: part}.isForCode()
}
