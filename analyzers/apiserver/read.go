package apiserver

import (
	"fmt"
	"slices"

	nodes "gopkg.in/yaml.v3"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// Parse returns a rendered document as Helm sends it: a whole number is an int64, and any other a float64.
// An empty document is nil. The error is the parser's, or says that the document is not a mapping.
func Parse(doc []byte) (map[string]any, error) {
	data, err := yaml.YAMLToJSON(doc)
	if err != nil {
		return nil, err
	}
	var object map[string]any
	err = strictjson.UnmarshalCaseSensitivePreserveInts(data, &object)
	return object, err
}

// Receive is Parse and then Read, in the time of one parse for a document that has no fault. It sets no Line.
func (s Server) Receive(doc []byte) (object map[string]any, refusals []Refusal, err error) {
	// The strict parser differs only in that it refuses a repeated key.
	if data, err := yaml.YAMLToJSONStrict(doc); err == nil {
		if err := strictjson.UnmarshalCaseSensitivePreserveInts(data, &object); err != nil || object == nil {
			return nil, nil, err
		}
		return object, s.Create(object), nil
	}
	if object, err = Parse(doc); err != nil {
		return nil, nil, err
	}
	refusals, err = s.Read(doc)
	return object, refusals, err
}

// Read is Create for a rendered document. It also finds repeated keys, which the
// parsed object no longer shows, and returns the refusals in the order of their lines.
func (s Server) Read(doc []byte) ([]Refusal, error) {
	object, err := Parse(doc)
	if object == nil || err != nil {
		return nil, err
	}
	root := outline(doc)
	refusals := duplicateKeys(nil, root)
	for _, r := range s.Create(object) {
		r.Line = lineOf(r.Path, root)
		refusals = append(refusals, r)
	}
	slices.SortStableFunc(refusals, func(a, b Refusal) int { return a.Line - b.Line })
	return refusals, nil
}

// Line returns the line of a document on which a field starts, or the nearest field above it that exists.
func Line(doc []byte, path Path) int { return lineOf(path, outline(doc)) }

func outline(doc []byte) *nodes.Node {
	root := &nodes.Node{}
	if nodes.Unmarshal(doc, root) == nil && len(root.Content) == 1 {
		return root.Content[0]
	}
	return root
}

// lineOf follows a path as far as the document has it. Of a repeated key the last counts.
func lineOf(path Path, node *nodes.Node) int {
	line := node.Line
	for _, step := range path {
		parent := node
		for i, child := range parent.Content {
			switch {
			case parent.Kind == nodes.SequenceNode && i == step.Index:
				line, node = child.Line, child
			case parent.Kind == nodes.MappingNode && i%2 == 0 && child.Value == step.Key:
				line, node = child.Line, parent.Content[i+1]
			}
		}
		if node == parent {
			break
		}
	}
	return line
}

func duplicateKeys(at Path, node *nodes.Node) []Refusal {
	var refusals []Refusal
	seen := map[string]bool{}
	for i, child := range node.Content {
		switch {
		case node.Kind == nodes.SequenceNode:
			refusals = append(refusals, duplicateKeys(at.Item(i), child)...)
		case i%2 == 0 && child.Kind == nodes.ScalarNode && child.Value != "<<":
			path := at.Key(child.Value)
			if seen[child.Value] {
				refusals = append(refusals, Refusal{
					Path: path, Cause: DuplicateKey, OfKey: true, Line: child.Line,
					Reason: "the key is there twice", Message: fmt.Sprintf("duplicate field %q", path),
				})
			}
			seen[child.Value] = true
			refusals = append(refusals, duplicateKeys(path, node.Content[i+1])...)
		}
	}
	return refusals
}
