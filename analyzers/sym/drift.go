package sym

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
)

// Drift is a reason for which a value differs after an upgrade under the same values.
type Drift uint8

// The drifts.
const (
	// NewVersion is the chart's version or appVersion, which differ only when the chart does.
	NewVersion Drift = iota + 1
	NewRevision
	// NewRender is the time or a random value.
	NewRender
)

// Drifts calls visit for each drift that shows in a value, with the condition that it does.
// What lookup may replace with the installed value does not drift.
func (d *Domain) Drifts(v *Value, when cond.Cond, visit func(Drift, cond.Cond)) {
	d.SearchRandom().In(v, when, func(_ *Value, when cond.Cond) { visit(NewRender, when) })
	steps := 0
	var walk func(*Value, cond.Cond)
	walk = func(v *Value, when cond.Cond) {
		if steps++; !v.Has(Versioned) || !d.Conds.Possible(when) || steps > maxRandomSteps {
			return
		}
		switch {
		case v.Form == Const || v.Form == Builtin:
			switch {
			case d.DependsOnLookup(when):
			case v.Form == Builtin:
				visit(NewRevision, when)
			default:
				visit(NewVersion, when)
			}
		case v.Form == Choice:
			walk(v.Args[0], d.Conds.And(when, v.Cond))
			walk(v.Args[1], d.Conds.And(when, v.Cond.Not()))
		case v.Form == Dict || v.Form == List:
			for _, member := range d.Members(v) {
				walk(member.Value, d.Conds.And(when, member.When))
			}
		case v.Form == Unknown && !v.IsChecksum() && (v.Name == "" || v.Has(Lookup) || slices.ContainsFunc(v.Args, hasParts)):
			// The function may take out the line or the entry that has the version.
		default:
			for _, arg := range v.Args {
				walk(arg, when)
			}
		}
	}
	walk(v, when)
}

func hasParts(v *Value) bool { return v.Has(Newline | Collection) }

// isVersion reports whether a field of a built-in object differs from one release of a chart to the next.
func isVersion(object string, f Field) bool {
	return object == ChartName && (f.Key == "Version" || f.Key == "AppVersion") && f.Value.Const != "" || f.Value.Name == ReleaseRevision
}

// madeOf returns a constant that is worked out from others with some traits.
func (d *Domain) madeOf(text string, traits Traits) *Value {
	v := d.Constant(text)
	v.Traits |= traits & Versioned
	return v
}
