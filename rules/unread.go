package rules

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
)

// isRead reports whether a template may read the path or something below it.
func (p *Pass) isRead(n *values.Node) bool {
	_, reach := p.readers(n)
	return reach != flow.Unread
}

// readers returns the paths through which templates get at a value, and the most that they read of it.
// A loop over a map reads each of its keys through the map's item.
func (p *Pass) readers(n *values.Node) ([]*values.Node, flow.Reach) {
	if n.Parent == nil {
		return []*values.Node{n}, max(p.Flow.Reach(n), flow.Touched)
	}
	above, reach := p.readers(n.Parent)
	if reach != flow.Touched {
		return nil, reach
	}
	return p.readersBelow(above, n)
}

func (p *Pass) readersBelow(above []*values.Node, n *values.Node) (readers []*values.Node, most flow.Reach) {
	for _, parent := range above {
		for _, each := range [...]*values.Node{parent.Find(n.Key), parent.FindItem()} {
			if each != nil && p.Flow.Reach(each) != flow.Unread {
				readers, most = append(readers, each), max(most, p.Flow.Reach(each))
			}
		}
	}
	return readers, most
}

// eachUnread visits the outermost values that no template reads, and goes below one when visit returns true.
func (p *Pass) eachUnread(visit func(*values.Node) bool) {
	var walk func(*values.Node, []*values.Node)
	walk = func(n *values.Node, readers []*values.Node) {
		below := n.Children()
		if item := n.FindItem(); item != nil && n.Kinds.Is(values.List) {
			below = []*values.Node{item}
		}
		for _, child := range below {
			inner, reach := p.readersBelow(readers, child)
			switch {
			case child.Foreign || reach == flow.Whole:
			case reach == flow.Unread && visit(child), slices.ContainsFunc(inner, p.isTakenApart):
				walk(child, inner)
			}
		}
	}
	if root := p.Values.Root; !p.Flow.Incomplete && !p.Chart.IsLibrary() && len(p.Flow.Roots) > 0 && p.Flow.Reach(root) != flow.Whole {
		walk(root, []*values.Node{root})
	}
}

// isTakenApart tells a value whose parts are read from one that is only tested, which any part can make true.
func (p *Pass) isTakenApart(n *values.Node) bool {
	isRead := func(part *values.Node) bool { return part != nil && p.Flow.Reach(part) != flow.Unread }
	return isRead(n.FindItem()) || slices.ContainsFunc(n.Children(), isRead)
}

// isGlobal reports whether the path is global or lies in it.
func (p *Pass) isGlobal(n *values.Node) bool {
	globals := p.Values.Root.Find("global")
	return globals != nil && n.IsWithin(globals)
}

// anyBelow reports whether the path, or one below it, matches.
func anyBelow(n *values.Node, match func(*values.Node) bool) bool {
	return match(n) || slices.ContainsFunc(n.Children(), func(child *values.Node) bool { return anyBelow(child, match) })
}
