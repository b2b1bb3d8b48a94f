package editor

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// meaning is what some code may be, on any branch and for any caller.
type meaning struct {
	// summaries describe the code, and dots the dot there.
	summaries, dots []string
	// arms are its alternatives.
	arms []*sym.Value
}

func (m *meaning) add(facts *flow.Facts, seen flow.Sighting) {
	m.summaries = appendNew(m.summaries, summary(seen.Value))
	m.dots = appendNew(m.dots, summary(seen.Dot))
	facts.Arms(seen.Value, seen.When, func(arm *sym.Value, _ cond.Cond) { m.arms = appendNew(m.arms, arm) })
}

func summary(v *sym.Value) string {
	name, kinds := v.String(), v.Kinds.String()
	if strings.HasPrefix(name, "a ") || name == kinds || v.Form == sym.Dict {
		return name
	}
	return name + ": " + kinds
}

func (m meaning) isKnown() bool {
	return slices.ContainsFunc(m.arms, func(v *sym.Value) bool { return v.Form != sym.Unknown && v.Kinds != values.Nil })
}

// paths returns the values that the code may be.
func (m meaning) paths() []*values.Node {
	var nodes []*values.Node
	for _, arm := range m.arms {
		if arm.Form == sym.Ref {
			nodes = appendNew(nodes, arm.Node)
		}
	}
	return nodes
}

// holders returns the values whose keys the code has: those that it may be, and those that are merged into it.
func (m meaning) holders() []*values.Node { return contentOf(m.arms...).paths }

// content is where the keys of a map come from.
type content struct {
	// paths are the values whose keys it has.
	paths []*values.Node
	// fields are the keys that a template or Helm gives it. A method has no Value.
	fields []sym.Entry
	// open is set when it may also be a map of which nothing is known.
	open bool
}

func contentOf(maps ...*sym.Value) (c content) {
	seen := map[*sym.Value]bool{}
	var collect func(*sym.Value)
	collect = func(v *sym.Value) {
		if seen[v] {
			return
		}
		switch seen[v] = true; v.Form {
		case sym.Ref:
			c.paths = appendNew(c.paths, v.Node)
		case sym.Choice:
			collect(v.Args[0])
			collect(v.Args[1])
		case sym.Builtin:
			for _, method := range v.Fields() {
				c.fields = append(c.fields, sym.Entry{Key: method})
			}
		case sym.Dict:
			for _, entry := range v.Entries {
				if entry.Spread {
					collect(entry.Value)
				} else {
					c.fields = append(c.fields, entry)
				}
			}
		case sym.Unknown:
			c.open = c.open || v.Kinds.May(values.Map)
		}
	}
	for _, v := range maps {
		collect(v)
	}
	return c
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
