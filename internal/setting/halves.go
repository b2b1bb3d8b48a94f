package setting

import "slices"

// Needed takes the keys below a node away by halves, and returns the innermost ones without which an outcome
// stops holding. It returns none when the outcome holds without any. The search starts from the given changes,
// under which the outcome must hold. It asks holds about twice for each level and halving of each key that it returns.
func (n *Node) Needed(start Changes, holds func(Changes) bool) []*Node {
	s := search{start, holds}
	return s.below(n)
}

// search keeps out every key that has proved needless, so that each later question is about fewer.
type search struct {
	changes Changes
	holds   func(Changes) bool
}

func (s *search) below(n *Node) []*Node {
	var innermost []*Node
	for _, part := range s.among(slices.DeleteFunc(slices.Clone(n.Parts), s.changes.Drops), false) {
		if inner := s.below(part); inner != nil {
			innermost = append(innermost, inner...)
		} else {
			innermost = append(innermost, part)
		}
	}
	return innermost
}

// among returns those of some siblings that are needed. With known set, one of them at least is.
func (s *search) among(nodes []*Node, known bool) []*Node {
	if len(nodes) == 0 {
		return nil
	}
	if without := s.changes.Without(nodes...); !known && s.holds(without) {
		s.changes = without
		return nil
	}
	if len(nodes) == 1 {
		return nodes
	}
	half := len(nodes) / 2
	first := s.among(nodes[:half:half], false)
	return slices.Concat(first, s.among(nodes[half:], first == nil))
}

// Idle returns those of the nodes that can be changed, all at once, with an outcome still holding.
func Idle(nodes []*Node, start Changes, value func(*Node) any, holds func(Changes) bool) []*Node {
	switch {
	case len(nodes) == 0 || holds(start.With(value, nodes...)):
		return nodes
	case len(nodes) == 1:
		return nil
	}
	half := len(nodes) / 2
	first := Idle(nodes[:half], start, value, holds)
	return slices.Concat(first, Idle(nodes[half:], start.With(value, first...), value, holds))
}
