package sym

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Splice is a path whose value stands, with its type kept, in a value that toYaml prints.
type Splice struct {
	Node *values.Node
	When cond.Cond
	// Inside is the way to it within the printed value, with "[]" for an item.
	Inside []string
	// Without are its keys that a template takes out or replaces first.
	Without []string
}

// maxSpliceDepth bounds the maps within maps that Splices looks into.
const maxSpliceDepth = 12

// Splices calls visit for each path that is all of a value, a member of it, or merged into it.
func (d *Domain) Splices(v *Value, when cond.Cond, visit func(Splice)) {
	d.splices(v, Splice{When: when}, visit)
}

func (d *Domain) splices(v *Value, at Splice, visit func(Splice)) {
	if !d.Conds.Possible(at.When) || v.size > MaxWalk || len(at.Inside) > maxSpliceDepth {
		return
	}
	d.Arms(v, at.When, func(arm *Value, when cond.Cond) {
		if arm.Form == Ref {
			visit(Splice{arm.Node, when, at.Inside, at.Without})
		}
		if !arm.IsOwnDict() && arm.Form != List {
			return
		}
		hidden := slices.Clip(at.Without)
		for _, entry := range arm.Entries {
			inner := Splice{When: d.Both(when, entry.When), Inside: at.Inside}
			switch {
			case entry.Spread:
				inner.Without = slices.Concat(hidden, entry.Except)
			case arm.Form == List:
				inner.Inside = append(slices.Clip(at.Inside), "[]")
			case slices.Contains(at.Without, entry.Key):
				continue
			default:
				inner.Inside, hidden = append(slices.Clip(at.Inside), entry.Key), append(hidden, entry.Key)
			}
			d.splices(entry.Value, inner, visit)
		}
	})
}
