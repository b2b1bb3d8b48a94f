package kubetypes

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Fault is one reason to refuse an object.
type Fault struct {
	// Path leads to the field. An item of a list is "[]".
	Path []string
	// Line is where the field starts in the document, or the nearest field above it that exists.
	Line int
	// Missing is set when the fault is that the field is not there.
	Missing bool
	Message string
}

// Faults is every reason to refuse an object, in the order of its lines.
type Faults []Fault

func (f Faults) Error() string {
	messages := make([]string, len(f))
	for i, fault := range f {
		messages[i] = fault.Message
	}
	return strings.Join(messages, "; ")
}

// wrap returns an object that has the value at the end of the path, and nothing else.
func (p Path) wrap(value any) any {
	for _, s := range slices.Backward(p) {
		if s.Index >= 0 {
			value = append(make([]any, s.Index), value)
		} else {
			value = map[string]any{s.Key: value}
		}
	}
	return value
}

// line follows the path as far as the document has it. Of a repeated key the last counts.
func (p Path) line(node *yaml.Node) int {
	line := node.Line
	for _, s := range p {
		parent := node
		for i, child := range parent.Content {
			switch {
			case parent.Kind == yaml.SequenceNode && i == s.Index:
				line, node = child.Line, child
			case parent.Kind == yaml.MappingNode && i%2 == 0 && child.Value == s.Key:
				line, node = child.Line, parent.Content[i+1]
			}
		}
		if node == parent {
			break
		}
	}
	return line
}

// locate gives each refusal its line, and adds the repeated keys, which the decoded object no longer shows.
func locate(doc []byte, refusals []refusal) Faults {
	root := &yaml.Node{}
	if yaml.Unmarshal(doc, root) == nil && len(root.Content) == 1 {
		root = root.Content[0]
	}
	faults := duplicates(nil, root)
	for _, r := range refusals {
		faults = append(faults, Fault{Path: r.at.Keys(), Line: r.at.line(root), Missing: r.missing, Message: r.message})
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return a.Line - b.Line })
	return faults
}

func duplicates(at Path, node *yaml.Node) Faults {
	var faults Faults
	seen := map[string]bool{}
	for i, child := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode:
			faults = append(faults, duplicates(at.Item(i), child)...)
		case i%2 == 0 && child.Kind == yaml.ScalarNode && child.Value != "<<":
			field := at.Key(child.Value)
			if seen[child.Value] {
				faults = append(faults, Fault{Path: field.Keys(), Line: child.Line, Message: fmt.Sprintf("duplicate field %q", field)})
			}
			seen[child.Value] = true
			faults = append(faults, duplicates(field, node.Content[i+1])...)
		}
	}
	return faults
}
