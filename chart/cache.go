package chart

import (
	"sync"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// treeCache keeps the trees that are worth their memory. Its zero value is empty.
type treeCache struct {
	mu    sync.Mutex
	trees map[string]cachedTree
}

type cachedTree struct {
	text string
	tree func() *syntax.Tree
}

// shared returns the one tree of a text, which it keeps for good.
func (c *treeCache) shared(text string) func() *syntax.Tree { return c.get(text, text) }

// latest returns the tree of a file, which it keeps until the file's text changes.
func (c *treeCache) latest(file *source.File) func() *syntax.Tree { return c.get(file.Path, file.Text) }

func (c *treeCache) get(key, text string) func() *syntax.Tree {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.trees == nil {
		c.trees = map[string]cachedTree{}
	}
	if kept, ok := c.trees[key]; !ok || kept.text != text {
		c.trees[key] = cachedTree{text, Parsed(text)}
	}
	return c.trees[key].tree
}
