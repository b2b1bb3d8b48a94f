package sym

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// maxPrintSteps bounds the search of one frame's output.
const maxPrintSteps = 20_000

// Printing is a path that lands in a frame's output as it stands, without passing through tpl.
type Printing struct {
	Node *values.Node
	When cond.Cond
	// Actions are those that print it, from the frame's own down to the one in the innermost helper.
	Actions []chart.Site
	// Encoded is set when the text of the value cannot be seen in the output.
	Encoded bool
	// AsYAML is set when it goes through toYaml.
	AsYAML bool
	// Reworked is set when it is first cut, joined or put in a map or list, so that nil does not print as such.
	Reworked bool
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
func (s *PrintSearch) In(output *Value) []Printing {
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
			at.Reworked = at.Reworked || v.Subject() != nil || v.Name == "join"
		case Dict, List:
			at.Reworked = true
			for _, entry := range v.Entries {
				inner := at
				inner.When = s.conds.And(at.When, entry.When)
				walk(entry.Value, inner)
			}
		}
		for i, arg := range v.Args {
			inner := at
			if v.Form == Choice || v.Form == Repeat && i == 1 {
				inner.When = s.conds.And(at.When, v.Cond^cond.Of(v.Form == Choice && i == 1))
			}
			walk(arg, inner)
		}
	}
	walk(output, Printing{When: cond.True})
	return found
}

func (s *PrintSearch) mayPrint(v *Value) bool {
	switch {
	case v.Form == Ref:
		return s.wanted(v.Node)
	case !v.Has(Variable) || !showsArgs(v):
		return false
	case v.size <= 32:
		return s.anyMayPrint(v)
	}
	holds, ok := s.holds[v]
	if !ok {
		holds = s.anyMayPrint(v)
		s.holds[v] = holds
	}
	return holds
}

func (s *PrintSearch) anyMayPrint(v *Value) bool {
	return slices.ContainsFunc(v.Args, s.mayPrint) || slices.ContainsFunc(v.Entries, func(entry Entry) bool { return s.mayPrint(entry.Value) })
}

// showsArgs reports whether printing a value prints its arguments, or its entries.
func showsArgs(v *Value) bool {
	switch v.Form {
	case Choice, Print, Seq, Repeat, Indent, Quote, YAML, Trim:
		return true
	case Dict, List:
		return v.Name == "" && !MayDropText(v)
	case Unknown:
		switch v.Name {
		case "b64enc", "toJson", "join", "int", "int64", "trunc", "trimSuffix", "trimPrefix", "lower", "upper":
			return true
		}
	}
	return false
}
