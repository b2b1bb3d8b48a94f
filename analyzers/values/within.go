package values

// IsWithin reports whether the node is the ancestor or lies below it.
func (n *Node) IsWithin(ancestor *Node) bool {
	for ; n != nil; n = n.Parent {
		if n == ancestor {
			return true
		}
	}
	return false
}
