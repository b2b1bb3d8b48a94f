package setting

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
)

// The limits on the user's values. A cluster stores less for a whole release.
const (
	maxBytes = 5 << 20
	// maxPieces bounds the lines and commas of a text, and so the memory of its parse.
	maxPieces = 500_000
	maxNodes  = 50_000
)

// CheckSize returns why a YAML text is too large to be read, or nil.
func CheckSize(text string) error {
	switch {
	case len(text) > maxBytes:
		return fmt.Errorf("larger than %d MiB", maxBytes>>20)
	case strings.Count(text, "\n")+strings.Count(text, ",")+strings.Count(text, "[")+strings.Count(text, "- ") > maxPieces:
		return fmt.Errorf("too large: it has more than %d lines, commas and items", maxPieces)
	}
	return nil
}

// Layer is one source of values: a file, a block of a manifest, or assignments such as those of --set.
// It does not change once it is made, so releases may share it.
type Layer struct {
	// At is where the layer starts. It is zero for the command line.
	At source.Span
	// Document holds the values of a file or a block. Problem is set, in its stead, when Helm cannot read them.
	values.Document
	Problem *values.Problem
	// Assign, unless nil, changes the values of the layers below. What it sets stands at At, and is written at Text.
	Assign func(map[string]any) error
	Text   source.Span
	// Secret is set for values that are kept in a Secret.
	Secret bool
}

// Read returns the layer of a values file, as a major version of Helm reads it, or both for 0.
func Read(helm int, file *source.File) (*Layer, error) {
	if err := CheckSize(file.Text); err != nil {
		return nil, fmt.Errorf("values file: %s is %w", file.Path, err)
	}
	l := &Layer{At: file.Line(1)}
	l.Document, l.Problem = values.ReadFile(helm, file)
	return l, nil
}

// Merge lays each layer over those before it, as Helm does with -f and --set, and returns the root.
func Merge(layers []*Layer) (*Node, error) {
	root := &Node{Known: values.Known{Value: map[string]any{}}}
	for _, l := range layers {
		if l.Assign != nil {
			assigned := root.Values(nil)
			if err := l.Assign(assigned); err != nil {
				return nil, err
			}
			root = l.reassign(root, assigned)
		} else if l.Problem == nil {
			root = l.overlay(root, l.Root)
		}
	}
	root.link()
	count := 0
	for n := range root.All() {
		if count++; count > maxNodes {
			return nil, fmt.Errorf("%s: too large: the release has more than %d values", n.Layer.name(), maxNodes)
		}
	}
	return root, nil
}

func (l *Layer) name() string {
	if l.At.File == nil {
		return "--set"
	}
	return l.At.File.Path
}

// overlay lays a value of the layer over a node, which may be nil: maps merge, and anything else replaces.
func (l *Layer) overlay(under *Node, over values.Written) *Node {
	n := &Node{Known: over.Known, Name: over.Name, Layer: l, Anchored: over.Anchored}
	index := map[string]int{}
	if under != nil && under.Kind() == values.Map && n.Kind() == values.Map {
		n.Parts = under.Parts
		for i, part := range n.Parts {
			index[part.Name] = i
		}
	}
	for _, part := range over.Parts {
		if i, ok := index[part.Name]; ok {
			n.Parts[i] = l.overlay(n.Parts[i], part)
		} else {
			n.Parts = append(n.Parts, l.overlay(nil, part))
		}
	}
	return n
}

// reassign returns the node of a value that the layer may have changed. What it has not changed keeps its place.
func (l *Layer) reassign(old *Node, value any) *Node {
	n := &Node{Known: values.Known{Value: value, Origin: values.FromUser, Key: l.At, Span: l.Text}, Layer: l}
	if old != nil && old.Kind() == n.Kind() && (n.Kind().Is(values.Collection) || old.Value == value) {
		n.Known, n.Layer, n.Anchored = old.Known, old.Layer, old.Anchored
	} else {
		old = &Node{}
	}
	switch value := value.(type) {
	case map[string]any:
		before := map[string]*Node{}
		for _, part := range old.Parts {
			before[part.Name] = part
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			part := l.reassign(before[key], value[key])
			part.Name, n.Parts = key, append(n.Parts, part)
		}
	case []any:
		for i, item := range value {
			var before *Node
			if i < len(old.Parts) {
				before = old.Parts[i]
			}
			n.Parts = append(n.Parts, l.reassign(before, item))
		}
	}
	return n
}

// link gives the nodes below n their parents and their indexes, and each collection its merged value.
func (n *Node) link() {
	switch n.Kind() {
	case values.Map:
		table := make(map[string]any, len(n.Parts))
		for _, part := range n.Parts {
			part.Parent = n
			part.link()
			table[part.Name] = part.Value
		}
		n.Value = table
	case values.List:
		list := make([]any, len(n.Parts))
		for i, part := range n.Parts {
			part.Parent, part.Name = n, strconv.Itoa(i)
			part.link()
			list[i] = part.Value
		}
		n.Value = list
	}
}

// Of returns the tree of values that stand in no file.
func Of(table map[string]any) *Node {
	root := new(Layer).reassign(nil, table)
	root.link()
	return root
}
