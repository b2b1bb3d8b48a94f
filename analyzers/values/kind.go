package values

import "strings"

// Kind is a set of the types that a value may have.
type Kind uint8

// The kinds. A number from a values file is a Float, one from --set an Int.
const (
	Nil Kind = 1 << iota
	Bool
	Int
	Float
	String
	List
	Map
	// Object is a Go value that YAML cannot hold, such as a time or .Chart.
	Object

	Number     = Int | Float
	Scalar     = Bool | Number | String
	Collection = List | Map
	Any        = Nil | Scalar | Collection | Object
)

// KindOf returns the kind of a value decoded from YAML or written in a template.
func KindOf(v any) Kind {
	switch v.(type) {
	case nil:
		return Nil
	case bool:
		return Bool
	case int, int64:
		return Int
	case float64:
		return Float
	case string:
		return String
	case []any:
		return List
	case map[string]any:
		return Map
	}
	return Object
}

// May reports whether the two sets share a kind.
func (k Kind) May(other Kind) bool { return k&other != 0 }

// Is reports whether a value of kind k, unless it is nil, is surely one of other.
func (k Kind) Is(other Kind) bool { return k&other != 0 && k&^(other|Nil) == 0 }

// String names the kinds for a message: "a string or a list".
func (k Kind) String() string {
	if k|Nil|Object == Any {
		return "anything"
	}
	var names []string
	for _, each := range []struct {
		kind Kind
		name string
	}{{Bool, "a boolean"}, {Number, "a number"}, {String, "a string"}, {List, "a list"}, {Map, "a map"}, {Object, "an object"}} {
		if k.May(each.kind) {
			names = append(names, each.name)
		}
	}
	if names == nil {
		return "nil"
	}
	return strings.Join(names, " or ")
}

// Truth reports whether a template takes the value as true.
func Truth(v any) bool {
	switch v := v.(type) {
	case nil:
		return false
	case bool:
		return v
	case int:
		return v != 0
	case int64:
		return v != 0
	case float64:
		return v != 0
	case string:
		return v != ""
	case []any:
		return len(v) > 0
	case map[string]any:
		return len(v) > 0
	}
	return true
}

// IsEmpty reports whether a value is null, or a text, a map or a list with nothing in it.
func IsEmpty(value any) bool {
	return !Truth(value) && !KindOf(value).May(Bool|Number)
}

// MapEntries returns a list or map with each entry changed. Any other value stays as it is.
func MapEntries(collection any, change func(any) any) any {
	switch collection := collection.(type) {
	case []any:
		list := make([]any, len(collection))
		for i, entry := range collection {
			list[i] = change(entry)
		}
		return list
	case map[string]any:
		table := make(map[string]any, len(collection))
		for key, entry := range collection {
			table[key] = change(entry)
		}
		return table
	}
	return collection
}
