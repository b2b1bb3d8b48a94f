package chart

import (
	"sync"

	"github.com/chartlint/chartlint/internal/source"
	"github.com/chartlint/chartlint/internal/syntax"
)

// treeCache keeps the trees that are worth their memory. Its zero value is empty.
type treeCache struct {
	mu     sync.Mutex
	byText map[string]func() *syntax.Tree
	byPath map[string]*syntax.Tree
}

// shared returns the one tree of a text, which it keeps for good.
func (c *treeCache) shared(text string) *syntax.Tree {
	c.mu.Lock()
	tree, ok := c.byText[text]
	if !ok {
		if c.byText == nil {
			c.byText = map[string]func() *syntax.Tree{}
		}
		tree = sync.OnceValue(func() *syntax.Tree { return syntax.Parse(text) })
		c.byText[text] = tree
	}
	c.mu.Unlock()
	return tree()
}

// latest returns the tree of a file, which it keeps until the file's text changes.
func (c *treeCache) latest(file *source.File) *syntax.Tree {
	c.mu.Lock()
	tree := c.byPath[file.Path]
	c.mu.Unlock()
	if tree != nil && tree.Text == file.Text {
		return tree
	}
	tree = syntax.Parse(file.Text)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byPath == nil {
		c.byPath = map[string]*syntax.Tree{}
	}
	c.byPath[file.Path] = tree
	return tree
}
