package syntax

import "text/template/parse"

// FuncOf returns the name of the function that a command calls, or "".
func FuncOf(command *parse.CommandNode) string {
	if name, ok := command.Args[0].(*parse.IdentifierNode); ok {
		return name.Ident
	}
	return ""
}

// Operand returns what stands inside parentheses, or in a command that calls nothing.
func Operand(n parse.Node) parse.Node {
	switch n := n.(type) {
	case *parse.PipeNode:
		if len(n.Cmds) == 1 && len(n.Decl) == 0 {
			return Operand(n.Cmds[0])
		}
	case *parse.CommandNode:
		if len(n.Args) == 1 {
			return Operand(n.Args[0])
		}
	}
	return n
}

// Keys returns the keys that a field chain reads.
func Keys(n parse.Node) []string {
	switch n := n.(type) {
	case *parse.FieldNode:
		return n.Ident
	case *parse.VariableNode:
		return n.Ident[1:]
	case *parse.ChainNode:
		return n.Field
	}
	return nil
}

// IsLiteral reports whether an operand is a string, a number or a boolean, written out.
func IsLiteral(n parse.Node) bool {
	switch Operand(n).(type) {
	case *parse.StringNode, *parse.NumberNode, *parse.BoolNode:
		return true
	}
	return false
}

// Any reports whether a node, or one below it, matches.
func Any(root parse.Node, match func(parse.Node) bool) bool {
	found := false
	Walk(root, func(n parse.Node) bool {
		found = found || match(n)
		return !found
	})
	return found
}

// Holds reports whether a node is root or lies below it.
func Holds(root, wanted parse.Node) bool {
	return Any(root, func(n parse.Node) bool { return n == wanted })
}
