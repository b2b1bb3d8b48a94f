package chart

import (
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/chartlint/chartlint/internal/source"
)

// Locate returns the place of a field of Chart.yaml or a file like it, from its key to the end
// of that line. An item of a list is named by its index. For a path that is not there it gives
// the nearest field above, or the first line. It parses the file, so it is for reporting only.
func Locate(file *source.File, path ...string) source.Span {
	var doc yaml.Node
	if yaml.Unmarshal([]byte(file.Text), &doc) != nil || len(doc.Content) == 0 {
		return file.Line(1)
	}
	node := doc.Content[0]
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
