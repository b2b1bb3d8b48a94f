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

// step is a key, or with index from 0 an item of a list.
type step struct {
	key   string
	index int
}

// route is an exact path into an object.
type route []step

func (r route) key(key string) route { return append(slices.Clip(r), step{key, -1}) }
func (r route) item(index int) route { return append(slices.Clip(r), step{"[]", index}) }

// String writes the route as the API server does: spec.containers[0].name.
func (r route) String() string {
	var b strings.Builder
	for _, s := range r {
		if s.index >= 0 {
			fmt.Fprintf(&b, "[%d]", s.index)
		} else {
			b.WriteString("." + s.key)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

func (r route) path() []string {
	path := make([]string, len(r))
	for i, s := range r {
		path[i] = s.key
	}
	return path
}

// wrap returns an object that has the value at the end of the route, and nothing else.
func (r route) wrap(value any) any {
	for _, s := range slices.Backward(r) {
		if s.index >= 0 {
			value = append(make([]any, s.index), value)
		} else {
			value = map[string]any{s.key: value}
		}
	}
	return value
}

// line follows the route as far as the document has it. Of a repeated key the last counts.
func (r route) line(node *yaml.Node) int {
	line := node.Line
	for _, s := range r {
		parent := node
		for i, child := range parent.Content {
			switch {
			case parent.Kind == yaml.SequenceNode && i == s.index:
				line, node = child.Line, child
			case parent.Kind == yaml.MappingNode && i%2 == 0 && child.Value == s.key:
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
		faults = append(faults, Fault{Path: r.at.path(), Line: r.at.line(root), Missing: r.missing, Message: r.message})
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return a.Line - b.Line })
	return faults
}

func duplicates(at route, node *yaml.Node) Faults {
	var faults Faults
	seen := map[string]bool{}
	for i, child := range node.Content {
		switch {
		case node.Kind == yaml.SequenceNode:
			faults = append(faults, duplicates(at.item(i), child)...)
		case i%2 == 0 && child.Kind == yaml.ScalarNode && child.Value != "<<":
			field := at.key(child.Value)
			if seen[child.Value] {
				faults = append(faults, Fault{Path: field.path(), Line: child.Line, Message: fmt.Sprintf("duplicate field %q", field)})
			}
			seen[child.Value] = true
			faults = append(faults, duplicates(field, node.Content[i+1])...)
		}
	}
	return faults
}
