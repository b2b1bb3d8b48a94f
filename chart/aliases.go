package chart

import (
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// maxAliasedBytes bounds the text that the aliases of one YAML document stand for. Helm's decoder bounds only their number.
const maxAliasedBytes = 32 << 20

// ErrAliases is the fault of YAML that would fill the memory once its aliases are written out.
var ErrAliases = errors.New("aliases stand for more than 32 MiB of text")

// CheckAliases returns ErrAliases or nil.
func CheckAliases(text string) error {
	// Most ampersands are those of scripts, and need no parse.
	mayBeAnchor := func(after string) bool { return after != "" && after[0] != ' ' }
	if !slices.ContainsFunc(strings.Split(text, "&")[1:], mayBeAnchor) || !strings.Contains(text, "*") {
		return nil
	}
	var doc yaml.Node
	if yaml.Unmarshal([]byte(text), &doc) == nil && ExcessAlias(&doc) != nil {
		return ErrAliases
	}
	return nil
}

// ExcessAlias returns the alias with which a document goes past the limit of ErrAliases, or nil.
func ExcessAlias(doc *yaml.Node) (excess *yaml.Node) {
	sizes, aliased := map[*yaml.Node]int{}, 0
	var measure func(*yaml.Node) int
	measure = func(n *yaml.Node) int {
		if excess != nil {
			return 0
		}
		if aliased += sizes[n.Alias]; aliased > maxAliasedBytes {
			excess = n
		}
		size := len(n.Value) + sizes[n.Alias]
		for _, part := range n.Content {
			size += measure(part)
		}
		if n.Anchor != "" {
			sizes[n] = size
		}
		return size
	}
	measure(doc)
	return excess
}
