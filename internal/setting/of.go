package setting

// Of returns the tree of values that stand in no file.
func Of(table map[string]any) *Node {
	root := new(Layer).reassign(nil, table)
	root.link()
	return root
}
