package scope

import (
	"slices"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/chart/syntax"
)

// dictKeys returns the literal keys of a call of dict, each with the node of its value.
func dictKeys(n parse.Node) (keys []*parse.StringNode, entries []parse.Node) {
	command, ok := n.(*parse.CommandNode)
	if !ok || syntax.FuncOf(command) != "dict" {
		return nil, nil
	}
	for i := 1; i+1 < len(command.Args); i += 2 {
		if key, ok := command.Args[i].(*parse.StringNode); ok {
			keys, entries = append(keys, key), append(entries, command.Args[i+1])
		}
	}
	return keys, entries
}

// DictEntry returns the key of that name in a call of dict, and the node of its value.
func DictEntry(n parse.Node, name string) (*parse.StringNode, parse.Node) {
	keys, entries := dictKeys(n)
	if i := slices.IndexFunc(keys, func(key *parse.StringNode) bool { return key.Text == name }); i >= 0 {
		return keys[i], entries[i]
	}
	return nil, nil
}

// NearestKey returns the key of a call of dict that is a slip for name.
func NearestKey(n parse.Node, name string) (*parse.StringNode, bool) {
	keys, _ := dictKeys(n)
	for _, key := range keys {
		if _, near := spell.Nearest(key.Text, []string{name}); near {
			return key, true
		}
	}
	return nil, false
}

// KeysNamedIn returns the first keys of a body's field chains, and the keys that it may ask for by a string.
func KeysNamedIn(body *parse.ListNode) []string {
	names := []string{}
	add := func(name string) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	syntax.Walk(body, func(n parse.Node) bool {
		if keys := syntax.Keys(n); len(keys) > 0 {
			add(keys[0])
		} else if command, ok := n.(*parse.CommandNode); ok && slices.Contains([]string{"index", "get", "hasKey", "dig", "pluck"}, syntax.FuncOf(command)) {
			for _, arg := range command.Args {
				if text, ok := arg.(*parse.StringNode); ok {
					add(text.Text)
				}
			}
		}
		return true
	})
	return names
}

// ReadsOwnKeys reports whether a body reads any field that the root would not give it.
func ReadsOwnKeys(frame *flow.Frame) bool {
	return syntax.Any(frame.Body(), func(n parse.Node) bool {
		field, ok := n.(*parse.FieldNode)
		return ok && !sym.IsRootKey(field.Ident[0])
	})
}
