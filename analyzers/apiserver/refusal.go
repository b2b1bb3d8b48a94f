package apiserver

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// Path is an exact way into an object.
type Path = kubetypes.Path

// Step is one key or index of a Path.
type Step = kubetypes.Step

// Cause is the kind of a refusal.
type Cause uint8

// The causes. The first four stop an object before it is validated.
const (
	UnknownField Cause = iota + 1 // a key that the type lacks
	WrongType                     // a value that does not decode as its field's type
	DuplicateKey                  // a key that a mapping has twice
	Unserved                      // a kind or version that the cluster lacks
	Missing                       // a required field that is absent or empty
	Invalid                       // a value of the wrong form or range
	TooLong                       // a text with more characters than its field takes
	Unsupported                   // a value that is not of its enumeration
	Repeated                      // an item that must be unique
	NotFound                      // a name that the object must define, such as a mount's volume
	Forbidden                     // a field that others rule out
	Mismatched                    // a value that suits none, or too many, of the forms that its schema offers
	Immutable                     // a field that an update cannot change
)

// IsOfContent reports whether a field with the cause decodes, and validation refuses it for what it says.
func (c Cause) IsOfContent() bool { return c == Invalid || c == TooLong || c == Unsupported }

// Refusal is one reason to refuse an object.
type Refusal struct {
	// Path leads to the field as the object spells it. Only a Missing field, and one that
	// the server has filled in, is not in the object.
	Path  Path
	Cause Cause
	// OfKey is set when the last key of Path is at fault, and not the value under it.
	OfKey bool
	// Value is what the object has at Path.
	Value any
	// Allowed lists what an Unsupported value may be.
	Allowed []string
	// Reason says what is wrong in plain words, without the path: `"tcp" must be one of SCTP, TCP or UDP`.
	Reason string
	// Message is in the server's own words.
	Message string
	// Line is where the field starts in the document, or the nearest field above it that exists. Only Read sets it.
	Line int
	// ServerSide is set when Helm 3 installs the object, and only Helm 4's server-side apply refuses it.
	ServerSide bool
}

// String gives the path and the reason.
func (r Refusal) String() string {
	if len(r.Path) == 0 {
		return r.Reason
	}
	return r.Path.String() + ": " + r.Reason
}

// Of gives the reason as a sentence about the field, which subject names.
func (r Refusal) Of(subject string) string {
	if predicate, ok := strings.CutPrefix(r.Reason, "it "); ok {
		return subject + " " + predicate
	}
	return subject + ": " + r.Reason
}

// PrecedesValidation reports whether the object is refused before it is validated: it does not decode, or its kind is not found.
func (r Refusal) PrecedesValidation() bool {
	return r.Cause <= Unserved || len(r.Path) == 1 && (r.Path[0].Key == "apiVersion" || r.Path[0].Key == "kind")
}

// followsFrom reports whether taking a field out of the object may be all that causes r.
func (r Refusal) followsFrom(dropped Refusal) bool {
	if len(dropped.Path) == 0 {
		return true
	}
	if r.Cause == NotFound {
		// A volume may be in what was dropped, unless that is some other field of a container.
		keys := dropped.Path.Keys()
		return slices.Contains(keys, "volumes") || !slices.Contains(keys, "containers") && !slices.Contains(keys, "initContainers")
	}
	if r.Cause == Missing && len(r.Path) > 0 {
		name := r.Path[len(r.Path)-1:]
		if _, isInside := At(dropped.Value, name); isInside || name[0] == dropped.Path[len(dropped.Path)-1] {
			return true // the field is there, in the wrong place
		}
	}
	// A misspelt key may be meant for anything that its mapping lacks.
	isLacking := r.Cause == Missing || r.Value == nil
	if dropped.Cause == UnknownField {
		parent := dropped.Path[:len(dropped.Path)-1]
		return isLacking && hasPrefix(r.Path, parent) || len(r.Path) > 0 && len(r.Path) >= len(parent)-1 && hasPrefix(parent, r.Path)
	}
	return hasPrefix(r.Path, dropped.Path) || hasPrefix(dropped.Path, r.Path)
}

func hasPrefix(path, prefix Path) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// At returns what a value from Parse has at a path, and whether it has the path.
func At(value any, path Path) (found any, ok bool) {
	for _, step := range path {
		switch parent := value.(type) {
		case map[string]any:
			if value, ok = parent[step.Key]; !ok || step.Index >= 0 {
				return nil, false
			}
		case []any:
			if step.Index < 0 || step.Index >= len(parent) {
				return nil, false
			}
			value = parent[step.Index]
		default:
			return nil, false
		}
	}
	return value, true
}
