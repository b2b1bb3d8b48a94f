package flow

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// maxPrintSteps bounds the search of one frame's output.
const maxPrintSteps = 20_000

// Printing is a path that lands in a frame's output as it stands, without passing through tpl.
type Printing struct {
	Node *values.Node
	When cond.Cond
	// Actions are those that print it, from the frame's own down to the one in the innermost helper.
	Actions []Site
	// Encoded is set when the text of the value cannot be seen in the output.
	Encoded bool
	// AsYAML is set when it goes through toYaml.
	AsYAML bool
}

// PrintSearch finds where some paths are printed. It remembers which output holds none of them.
type PrintSearch struct {
	conds  *cond.Table
	wanted func(*values.Node) bool
	holds  map[*Value]bool
}

// SearchPrints prepares a search for the paths that are wanted.
func (d *Domain) SearchPrints(wanted func(*values.Node) bool) *PrintSearch {
	return &PrintSearch{d.Conds, wanted, map[*Value]bool{}}
}

// In returns the printings in a frame's output, in order.
func (s *PrintSearch) In(frame *Frame) []Printing {
	var found []Printing
	steps := 0
	var walk func(*Value, Printing)
	walk = func(v *Value, at Printing) {
		if at.When == cond.False || steps > maxPrintSteps || !s.mayPrint(v) {
			return
		}
		switch steps++; v.Form {
		case Ref:
			at.Node, at.Actions = v.Node, slices.Clone(at.Actions)
			found = append(found, at)
			return
		case Print:
			at.Actions = append(at.Actions, v.Site)
		case YAML:
			at.AsYAML = true
		case Unknown:
			at.Encoded = at.Encoded || v.Name != "toJson"
		}
		for i, arg := range v.Args {
			inner := at
			if v.Form == Choice || v.Form == Repeat && i == 1 {
				inner.When = s.conds.And(at.When, v.Cond^cond.Of(v.Form == Choice && i == 1))
			}
			walk(arg, inner)
		}
	}
	walk(frame.Output, Printing{When: cond.True})
	return found
}

func (s *PrintSearch) mayPrint(v *Value) bool {
	switch {
	case v.Form == Ref:
		return s.wanted(v.Node)
	case !v.Has(Variable) || !showsArgs(v):
		return false
	case v.size <= 32:
		return slices.ContainsFunc(v.Args, s.mayPrint)
	}
	holds, ok := s.holds[v]
	if !ok {
		holds = slices.ContainsFunc(v.Args, s.mayPrint)
		s.holds[v] = holds
	}
	return holds
}

// showsArgs reports whether printing a value prints its arguments.
func showsArgs(v *Value) bool {
	switch v.Form {
	case Choice, Print, Seq, Repeat, Indent, Quote, YAML, Trim:
		return true
	case Unknown:
		return v.Name == "b64enc" || v.Name == "toJson" || v.Name == "int" || v.Name == "int64"
	}
	return false
}
