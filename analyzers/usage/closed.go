package usage

import (
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
)

// KnowsKeysOf reports whether a map is read only by the names of its keys, so that a key which the tree lacks does nothing.
// The globals may be for another chart.
func (u *Facts) KnowsKeysOf(n *values.Node) bool {
	readers, extent := u.readers(n)
	item := n.FindItem()
	return extent == tally.Touched && len(readers) == 1 && readers[0] == n && u.IsTakenApart(n) &&
		(item == nil || u.Extent(item) == tally.Unread) && !n.Foreign && !n.IsGlobal() && !u.chart.IsLibrary()
}
