package kubetypes

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The reasons that Kubernetes has no name of its own for.
const (
	// NoAlternative is a value that an anyOf, a oneOf or a not refuses. It may rest on all that is below its path.
	NoAlternative field.ErrorType = "NoAlternative"
	// NotServed is a version that the kind's definition lacks, or does not serve.
	NotServed field.ErrorType = "NotServed"
)

// Refusal is one reason for which the API server refuses an object.
type Refusal struct {
	Path   Path
	Reason field.ErrorType
	// Value is the offender. It is nil for a field that is missing.
	Value any
	// Detail says what is wrong, without the path or the value: "must be at most 50".
	Detail string
	// Allowed lists what a field of an enumeration takes.
	Allowed []string
	// ApplyOnly is set when Helm 3 installs the object, and only Helm 4's server-side apply refuses it.
	ApplyOnly bool
}

// String gives the path, the offender if it is a scalar, and what is wrong.
func (r Refusal) String() string {
	switch r.Value.(type) {
	case nil, map[string]any, []any:
		return fmt.Sprintf("%s: %s", r.Path, r.Detail)
	}
	return fmt.Sprintf("%s: %s: %s", r.Path, asJSON(r.Value), r.Detail)
}

// asJSON writes a value from YAML so that equal values have equal texts, whatever the Go type of their numbers.
func asJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(text)
}

// Step is a key of a mapping, with an Index of -1, or an item of a list, with the Key "[]".
type Step struct {
	Key   string
	Index int
}

// Path is an exact way into an object.
type Path []Step

// Key returns the path to a key below p.
func (p Path) Key(key string) Path { return append(slices.Clip(p), Step{key, -1}) }

// Item returns the path to an item below p.
func (p Path) Item(index int) Path { return append(slices.Clip(p), Step{"[]", index}) }

// String writes the path as the API server does: spec.containers[0].name.
func (p Path) String() string {
	var b strings.Builder
	for _, s := range p {
		if s.Index >= 0 {
			fmt.Fprintf(&b, "[%d]", s.Index)
		} else {
			b.WriteString("." + s.Key)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// Keys returns the path without its indexes: an item is "[]".
func (p Path) Keys() []string {
	keys := make([]string, len(p))
	for i, s := range p {
		keys[i] = s.Key
	}
	return keys
}
