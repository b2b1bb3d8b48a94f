// Package usage knows which values the templates read, which keys they read that the chart does not declare,
// and which declared key such a one was meant to be.
package usage

import (
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/scope"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// Facts answers questions about the use of a release's values.
type Facts struct {
	*tally.Tally
	chart *chart.Chart
	flow  *flow.Facts
	scope *scope.Facts
}

// Of returns the use that a walk has found.
func Of(c *chart.Chart, f *flow.Facts) *Facts { return &Facts{f.Tally, c, f, scope.Of(f)} }

// IsRead reports whether a template may read the path or something below it.
func (u *Facts) IsRead(n *values.Node) bool {
	_, reach := u.readers(n)
	return reach != tally.Unread
}

// readers returns the paths through which templates get at a value, and the most that they read of it.
// A loop over a map reads each of its keys through the map's item.
func (u *Facts) readers(n *values.Node) ([]*values.Node, tally.Extent) {
	if n.Parent == nil {
		return []*values.Node{n}, max(u.Extent(n), tally.Touched)
	}
	above, reach := u.readers(n.Parent)
	if reach != tally.Touched {
		return nil, reach
	}
	return u.readersBelow(above, n)
}

func (u *Facts) readersBelow(above []*values.Node, n *values.Node) (readers []*values.Node, most tally.Extent) {
	for _, parent := range above {
		for _, each := range [...]*values.Node{parent.Find(n.Key), parent.FindItem()} {
			if each != nil && u.Extent(each) != tally.Unread {
				readers, most = append(readers, each), max(most, u.Extent(each))
			}
		}
	}
	return readers, most
}

// EachUnread visits the outermost values that no template reads, and goes below one when visit returns true.
func (u *Facts) EachUnread(visit func(*values.Node) bool) {
	var walk func(*values.Node, []*values.Node)
	walk = func(n *values.Node, readers []*values.Node) {
		below := n.Children()
		if item := n.FindItem(); item != nil && n.Kinds.Is(values.List) {
			below = []*values.Node{item}
		}
		for _, child := range below {
			inner, reach := u.readersBelow(readers, child)
			switch {
			case child.Foreign || child.Source() != nil || reach == tally.Whole:
			case reach == tally.Unread && visit(child), slices.ContainsFunc(inner, u.IsTakenApart):
				walk(child, inner)
			}
		}
	}
	if root := u.flow.Values.Root; !u.chart.IsLibrary() && u.Extent(root) != tally.Whole {
		walk(root, []*values.Node{root})
	}
}

// IsTakenApart tells a value whose parts are read from one that is only tested, which any part can make true.
func (u *Facts) IsTakenApart(n *values.Node) bool {
	isRead := func(part *values.Node) bool { return part != nil && u.Extent(part) != tally.Unread }
	return isRead(n.FindItem()) || slices.ContainsFunc(n.Children(), isRead)
}

// IsOwnSetting reports whether a key is in a file that is linted, and is not there for a parent chart.
func (u *Facts) IsOwnSetting(n *values.Node) bool {
	owner := u.ChartAt(n.Parent)
	if owner != nil && (owner.IsLibrary() || n.Key == "enabled" && owner.Parent == nil || n.Key == "exports" || n.Key == "tags") {
		return false
	}
	return u.chart.Owns(n.Place()) && !n.IsGlobal() && u.ChartAt(n) == nil
}

// ChartAt returns the chart whose .Values the path is, or nil.
func (u *Facts) ChartAt(n *values.Node) *chart.Chart { return u.flow.Values.ChartAt(n) }

// Spared returns a test for the values that have a use although no template reads them at their own path.
func (u *Facts) Spared() func(*values.Node) bool {
	live := map[source.Span]bool{}
	for _, s := range u.UndeclaredReads() {
		if s.Meant != nil {
			live[s.Meant.Place()] = true
			eachTwin(s.Node, s.Meant, func(twin *values.Node) { live[twin.Place()] = true })
		}
	}
	// One line gives several paths where a subchart has two aliases or its values are imported.
	if slices.ContainsFunc(u.chart.All()[1:], func(c *chart.Chart) bool { return !c.IsLibrary() }) {
		u.flow.Values.Root.AnyBelow(func(n *values.Node) bool {
			if len(n.Children()) == 0 && u.IsRead(n) {
				live[n.Place()] = true
			}
			return false
		})
	}
	return func(n *values.Node) bool { return n.Anchored || n.Foreign || n.Declared && live[n.Place()] }
}

// eachTwin visits the keys below meant that the reads below a misspelt section were after.
func eachTwin(misspelt, meant *values.Node, visit func(*values.Node)) {
	for _, child := range misspelt.Children() {
		if twin := meant.Find(child.Key); twin != nil {
			visit(twin)
			eachTwin(child, twin, visit)
		}
	}
}

// UncalledReader returns a define that nothing calls and that spells out a value's path, with the place.
func (u *Facts) UncalledReader(n *values.Node) (reader *chart.Define, read source.Span) {
	path := append([]string{"Values"}, n.Path()...)
	for _, define := range u.chart.Namespace().All() {
		if t := define.Template; t.Chart == u.chart && !u.Called(define.Name) && syntax.Any(define.Body, func(node parse.Node) bool {
			keys := syntax.Keys(node)
			found := len(keys) >= len(path) && slices.Equal(keys[:len(path)], path)
			if found {
				read = t.Span(t.Tree().RangeOf(node))
			}
			return found
		}) {
			return define, read
		}
	}
	return nil, source.Span{}
}

// HasIdleSibling reports whether a key beside n is declared and never read, and so may be the one that n was to be.
func (u *Facts) HasIdleSibling(n *values.Node) bool {
	return slices.ContainsFunc(n.Parent.Children(), func(m *values.Node) bool { return m.Declared && !m.Foreign && u.IsOwnSetting(m) && !u.IsRead(m) })
}
