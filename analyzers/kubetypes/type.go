// Package kubetypes knows what the Kubernetes API server expects: the type at each
// path of a built-in or custom kind, what the definition of a custom kind asks of
// its values, and the versions that have been removed.
package kubetypes

import (
	"maps"
	"slices"
	"sync"
)

// Shape is the form of YAML that a field takes. Every field also takes null.
type Shape uint8

// The shapes.
const (
	Any    Shape = iota
	Object       // a mapping with named fields
	Map          // a mapping with free keys
	List
	String
	Integer
	Number
	Boolean
	IntOrString
	Quantity // a number, or a string such as 100Mi
	Bytes    // a string in base64
)

var shapeNames = [...]string{
	Any: "anything", Object: "a map", Map: "a map", List: "a list", String: "a string",
	Integer: "an integer", Number: "a number", Boolean: "a boolean",
	IntOrString: "an integer or a string", Quantity: "a quantity", Bytes: "a base64 string",
}

// String names the shape for a message: "an integer".
func (s Shape) String() string { return shapeNames[s] }

// Type is what the API server expects at one path. It is read-only and may be
// shared between goroutines. Its methods take a nil Type as one with no parts.
type Type struct {
	Shape Shape
	// Name is the Go type's name, such as Container, or a custom kind. It is
	// empty for unnamed types, and inside a custom kind but for its ObjectMeta.
	Name string
	// Open is set for an Object that takes any field besides those it names.
	Open bool

	// mandatory names the fields of a Go type that are written even when empty, as those are that the API has always required.
	mandatory []string
	// These work out the parts on first use.
	fields      func() map[string]func() *Type
	elem        func() *Type
	constraints func() *Constraints
}

var anyType = &Type{}

// AnyList is a list of anything, as the items of a List are.
var AnyList = &Type{Shape: List, elem: anyType.Elem}

// Field returns the type under a key: a field of an Object, the element of a
// Map, or Any below Any. It is nil where the key is not allowed.
func (t *Type) Field(name string) *Type {
	switch {
	case t == nil || t.Shape == List:
		return nil
	case t.Shape != Object:
		return t.Elem()
	}
	if field, ok := t.fields()[name]; ok {
		return field()
	}
	if t.Open {
		return anyType
	}
	return nil
}

// Elem returns the type of the entries of a List or Map, or Any below Any. It is nil for the other shapes.
func (t *Type) Elem() *Type {
	switch {
	case t == nil:
		return nil
	case t.Shape == Any:
		return anyType
	case t.Shape != List && t.Shape != Map:
		return nil
	}
	return t.elem()
}

// Fields returns the names of an Object's fields, sorted.
func (t *Type) Fields() []string {
	if t == nil || t.Shape != Object {
		return nil
	}
	return slices.Sorted(maps.Keys(t.fields()))
}

// resourceFields returns the fields that every object has.
func resourceFields() map[string]func() *Type {
	text := func() *Type { return &Type{Shape: String} }
	return map[string]func() *Type{
		"apiVersion": sync.OnceValue(text),
		"kind":       sync.OnceValue(text),
		"metadata":   objectMeta,
	}
}

// unknownKind stands for a kind with no schema.
var unknownKind = &Type{Shape: Object, Open: true, fields: sync.OnceValue(resourceFields)}

// listKind stands for a list of objects. Helm sends its items and drops its metadata.
var listKind = &Type{Shape: Object, Open: true, fields: sync.OnceValue(func() map[string]func() *Type {
	fields := resourceFields()
	delete(fields, "metadata")
	return fields
})}

// At returns the type that a path leads to, or nil where no value is allowed.
func (t *Type) At(path Path) *Type {
	for _, step := range path {
		if step.Index >= 0 {
			t = t.Elem()
		} else {
			t = t.Field(step.Key)
		}
	}
	return t
}
