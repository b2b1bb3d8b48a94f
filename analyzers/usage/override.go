package usage

import (
	"cmp"

	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
)

// IsNamed reports whether a template spells the path, and does not only take it along with a map around it.
func (u *Facts) IsNamed(n *values.Node) bool { return u.Extent(n) != tally.Unread }

// MeantByOverride returns the key that a user most likely meant by one that the chart does not read, or nil.
// A global with no near miss is no mistake: it may be meant for another chart.
func (u *Facts) MeantByOverride(n *values.Node) (meant *values.Node, isMistake bool) {
	works := func(m *values.Node) bool { return m != n && (m.IsOffered() || u.IsNamed(m)) && u.IsRead(m) }
	if meant = cmp.Or(Misspelt(n, works), mistypedShort(n, works)); meant != nil {
		return meant, true
	}
	return Misplaced(n, works), !n.IsGlobal()
}
