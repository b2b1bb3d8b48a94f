package kubetypes

import "regexp"

// Constraints is what the schema of a custom kind asks of a value beyond its shape. It is read-only.
// A bound that is nil does not apply.
type Constraints struct {
	// Enum lists the only values allowed, with numbers as float64.
	Enum []any
	// Required names the fields that must be there, unless they have a Default.
	Required []string
	// Default is what the server fills in for a field that is missing or null.
	Default any
	// Nullable is set when null is a value of the field, and not a way to leave it out.
	Nullable bool
	// Pattern is a regular expression of Go's that a string must match somewhere.
	Pattern string

	Minimum, Maximum, MultipleOf       *float64
	ExclusiveMinimum, ExclusiveMaximum bool
	MinLength, MaxLength               *float64
	MinItems, MaxItems                 *float64
	MinProperties, MaxProperties       *float64

	pattern *regexp.Regexp
	// isSet forbids equal items, and itemKeys are the fields in which two items must differ.
	isSet    bool
	itemKeys []string

	allOf, anyOf, oneOf []*Type
	not                 *Type
}

var unconstrained = &Constraints{Nullable: true}

// Constraints returns what the type asks of a value. It is never nil. A built-in type
// has none here: what the server asks of it is written as code.
func (t *Type) Constraints() *Constraints {
	if t == nil || t.constraints == nil {
		return unconstrained
	}
	return t.constraints()
}
