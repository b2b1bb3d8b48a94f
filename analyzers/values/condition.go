package values

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/spell"
)

// Names reports whether any evidence names a dotted path below n, as a dependency's condition writes it.
func (n *Node) Names(path string) bool {
	found := n.follow(path)
	return found != nil && (len(found.Known) > 0 || found.Documented)
}

func (n *Node) follow(path string) *Node {
	for key := range strings.SplitSeq(path, ".") {
		if n = n.Find(key); n == nil {
			return nil
		}
	}
	return n
}

// SwitchesNear returns the dotted paths of the booleans below n that a dependency's condition may have
// been meant for, the likeliest first. section is the key of the dependency's own values.
func (n *Node) SwitchesNear(path, section string) []string {
	// Helm keeps the space after a comma, and knows nothing of the syntax of templates.
	bare := strings.TrimPrefix(strings.Trim(path, " {}$."), "Values.")
	keys := strings.Split(bare, ".")
	near := []string{bare}
	for i, at := 0, n; i < len(keys) && at != nil; i, at = i+1, at.Find(keys[i]) {
		for _, child := range at.Children() {
			if _, slip := spell.Nearest(keys[i], []string{child.Key}); slip {
				near = append(near, strings.Join(slices.Concat(keys[:i], []string{child.Key}, keys[i+1:]), "."))
			}
		}
	}
	near = append(near, section+"."+keys[len(keys)-1], section+".enabled")
	return slices.DeleteFunc(near, func(path string) bool {
		found := n.follow(path)
		return found == nil || KindOf(found.Default) != Bool
	})
}
