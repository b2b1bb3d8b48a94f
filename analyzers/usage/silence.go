package usage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Silence is a part of a release that something unknown keeps a rule from judging. Both fields are words for a notice.
type Silence struct{ Reach, Cause string }

var loneLibrary = Silence{"a library on its own", "only a chart that calls its defines shows which values they get and which objects they print, so lint one that depends on it"}

// UnknownReads returns the parts of the values in which no key is known to be unread. It leaves out those with no wanted value.
func (u *Facts) UnknownReads(wanted func(values.Known) bool) []Silence {
	if u.chart.IsLibrary() {
		return u.UnknownValues()
	}
	var all []Silence
	blinds := u.Blinds()
	for _, b := range blinds {
		n := u.flow.Values.Of(b.Chart)
		isAbove := func(other tally.Blind) bool {
			return other.Chart != b.Chart && n.IsWithin(u.flow.Values.Of(other.Chart))
		}
		if hasAny(n, wanted) && !slices.ContainsFunc(blinds, isAbove) {
			all = append(all, Silence{valuesUnder(n), u.placeOf(b.At) + " " + cmp.Or(b.Why, "uses them all at once, or by a computed key")})
		}
	}
	return append(all, u.foreign(func(section *values.Node) bool { return hasAny(section, wanted) })...)
}

// UnknownValues returns the parts of the values whose defaults are not known.
func (u *Facts) UnknownValues() []Silence {
	if u.chart.IsLibrary() {
		return []Silence{loneLibrary}
	}
	return u.foreign(u.IsTakenApart)
}

// foreign returns the sections that an absent dependency, or a values file that Helm refuses, may declare.
// It leaves the dependencies out unless one of their sections matters.
func (u *Facts) foreign(matters func(section *values.Node) bool) []Silence {
	var all []Silence
	var absent []*values.Node
	for _, c := range u.chart.All() {
		n := u.flow.Values.Of(c)
		if n.Foreign && (n.Parent == nil || !n.Parent.Foreign) && c.Values != nil {
			all = append(all, Silence{valuesUnder(n), "Helm cannot read " + source.Relative(u.chart.Path, c.Values.Path)})
		}
		for _, dependency := range c.Absent {
			if !n.Foreign && !c.Vendored {
				absent = append(absent, n.Child(chart.NameOf(dependency)))
			}
		}
	}
	if slices.ContainsFunc(absent, matters) {
		all = append(all, Silence{valuesUnder(absent...), "the dependency that reads them is not in charts/"})
	}
	return all
}

// UnknownCalls returns the reason, if there is one, why no define is known to be uncalled.
func (u *Facts) UnknownCalls() []Silence {
	if u.chart.IsLibrary() {
		return []Silence{loneLibrary}
	}
	if i := slices.IndexFunc(u.Blinds(), func(b tally.Blind) bool { return b.At.Template != nil && b.At.Node == nil }); i >= 0 {
		b := u.Blinds()[i]
		return []Silence{{"the defines", u.placeOf(b.At) + " " + b.Why}}
	}
	return nil
}

// UnknownObjects returns the reason, if there is one, why no object is known to be missing from the release.
func (u *Facts) UnknownObjects() []Silence {
	for _, t := range u.chart.LintedTemplates() {
		if !t.IsNotes() && t.Tree().Root == nil {
			return []Silence{{"which objects the release lacks", u.placeOf(chart.Site{Template: t}) + " does not parse"}}
		}
	}
	return nil
}

// UnknownNames returns the calls of names that something which could not be read may define.
func (u *Facts) UnknownNames() []Silence {
	var names []string
	for _, call := range slices.Concat(u.flow.Calls["include"], u.flow.Calls["template"]) {
		if call.Unresolved != "" && u.chart.Owns(call.Span()) && !slices.Contains(names, call.Unresolved) {
			names = append(names, call.Unresolved)
		}
	}
	if names == nil {
		return nil
	}
	s := Silence{fmt.Sprintf("the calls of %q", names[0]), "a dependency that is not in charts/ may have the define"}
	if len(names) > 1 {
		s.Reach += fmt.Sprintf(" and %d more", len(names)-1)
	}
	if !slices.ContainsFunc(u.chart.All(), func(c *chart.Chart) bool { return len(c.Absent) > 0 }) {
		s.Cause = "a file that does not parse may have the define"
	}
	return []Silence{s}
}

// IsLinted reports whether a value stands in a file that is being linted.
func (u *Facts) IsLinted(k values.Known) bool { return u.chart.Owns(k.Key) }

func hasAny(n *values.Node, wanted func(values.Known) bool) bool {
	return slices.ContainsFunc(n.Children(), func(child *values.Node) bool { return slices.ContainsFunc(child.Known, wanted) })
}

func valuesUnder(sections ...*values.Node) string {
	if sections[0].Parent == nil {
		return "the chart's values"
	}
	names := make([]string, len(sections))
	for i, n := range sections {
		names[i] = n.String()
	}
	return "the values under " + strings.Join(names, ", ")
}

// placeOf names a place from the chart's folder.
func (u *Facts) placeOf(at chart.Site) string {
	switch {
	case at.Template == nil || at.Template.File == nil:
		return "a text that tpl may run"
	case at.Node == nil:
		return source.Relative(u.chart.Path, at.Template.File.Path)
	}
	return fmt.Sprintf("%s:%d", source.Relative(u.chart.Path, at.Template.File.Path), at.Span().From().Line)
}
