package chart

import (
	"strconv"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"github.com/chartlint/chartlint/chart/source"
)

// Locate returns the place of a field of Chart.yaml or a file like it, from its key to the end
// of that line. An item of a list is named by its index. For a path that is not there it gives
// the nearest field above, or the first line. It parses the file, so it is for reporting only.
func Locate(file *source.File, path ...string) source.Span {
	return locateIn(file, outline(file), path...)
}

// outline returns the top node of a YAML file, or nil when it is empty or does not parse.
func outline(file *source.File) *yaml.Node {
	var doc yaml.Node
	if yaml.Unmarshal([]byte(file.Text), &doc) != nil || len(doc.Content) == 0 {
		return nil
	}
	return doc.Content[0]
}

func lazyOutline(file *source.File) func() *yaml.Node {
	return sync.OnceValue(func() *yaml.Node { return outline(file) })
}

func locateIn(file *source.File, node *yaml.Node, path ...string) source.Span {
	if node == nil {
		return file.Line(1)
	}
	place := node
	for _, step := range path {
		key, value := child(node, step)
		if value == nil {
			break
		}
		place, node = key, value
	}
	start := file.Offset(source.Position{Line: place.Line, Column: place.Column})
	line := file.Span(start, file.Line(place.Line).End)
	return file.Span(start, start+len(strings.TrimRight(line.Text(), " \t")))
}

// DependencyField returns the place of a key in the entry for Meta.Dependencies[i], or else that of the entry.
func (c *Chart) DependencyField(i int, key string) source.Span {
	return locateIn(c.Requirements, c.requirements(), "dependencies", strconv.Itoa(i), key)
}

func child(node *yaml.Node, step string) (key, value *yaml.Node) {
	switch node.Kind {
	case yaml.SequenceNode:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node.Content) {
			return node.Content[i], node.Content[i]
		}
	case yaml.MappingNode:
		// The last of two equal keys counts, and Helm's decoder ignores case.
		for i := len(node.Content) - 2; i >= 0; i -= 2 {
			if strings.EqualFold(node.Content[i].Value, step) {
				return node.Content[i], node.Content[i+1]
			}
		}
	}
	return nil, nil
}
