package kubetypes

import (
	"math"
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
)

// Takes reports whether the type takes a value of a kind. value is nil if only the kind is known.
func (t *Type) Takes(kind values.Kind, value any) bool {
	number, isFloat := value.(float64)
	whole := kind.May(values.Number) && (!isFloat || number == math.Trunc(number))
	switch t.Shape {
	case Object, Map:
		return kind.Is(values.Map) || kind == values.Nil
	case List:
		return kind.Is(values.List) || kind == values.Nil
	case String, Bytes:
		return kind.Is(values.String) || kind == values.Nil
	case Integer:
		return whole || kind == values.Nil
	case Number:
		return kind.May(values.Number | values.Nil)
	case Boolean:
		return kind.May(values.Bool | values.Nil)
	case IntOrString:
		return whole || kind.May(values.String|values.Nil)
	case Quantity:
		return kind.May(values.Number | values.String | values.Nil)
	}
	return kind != 0
}

// Sample returns a value of the type, with two entries in each collection down to a depth.
// It has the required fields of a custom kind, and heeds enumerations, defaults and least numbers.
func (t *Type) Sample(depth int) any {
	c := t.Constraints()
	switch {
	case c.Default != nil && values.Truth(c.Default):
		return c.Default
	case len(c.Enum) > 0:
		return c.Enum[len(c.Enum)-1] // the first is often the empty string
	case c.Minimum != nil && *c.Minimum > 1:
		return *c.Minimum
	}
	switch t.Shape {
	case List:
		if depth == 0 {
			return []any{}
		}
		return []any{t.Elem().Sample(depth - 1), t.Elem().Sample(depth - 1)}
	case Map:
		if depth == 0 {
			return map[string]any{}
		}
		return map[string]any{"key1": t.Elem().Sample(depth - 1), "key2": t.Elem().Sample(depth - 1)}
	case Object:
		table := map[string]any{}
		for _, name := range c.Required {
			if depth > 0 && t.Field(name) != nil {
				table[name] = t.Field(name).Sample(depth - 1)
			}
		}
		for _, name := range slices.Concat([]string{"name"}, t.mandatory, t.Fields()) {
			if depth > 0 && len(table) < 2 && t.Field(name) != nil {
				table[name] = t.Field(name).Sample(depth - 1)
			}
		}
		return table
	case Integer, Number, IntOrString, Quantity:
		return 1
	case Boolean:
		return true
	case Bytes:
		return "ZXhhbXBsZQ=="
	}
	return values.Filler
}
