package kube

import (
	"iter"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Cause is the mistake that makes a misfit.
type Cause uint8

// The causes.
const (
	// WrongType is a value of another type or shape than its field takes.
	WrongType Cause = iota
	// NotAnObject is a document that is no mapping.
	NotAnObject
	// UnknownField is a key that its type lacks.
	UnknownField
	// WrongWidth is a field that an action indents a level too far up or down. Action is that one.
	WrongWidth
	// LostIndent is a field that a trim marker moves up a level. Cut is that marker.
	LostIndent
	// UnquotedEnv is the value of an environment variable that is not read as a string.
	UnquotedEnv
	// UnquotedText is any other text that is not read as a string for want of quotes.
	UnquotedText
)

// Cause returns the mistake behind the misfit.
func (m *Misfit) Cause() Cause {
	n := m.Node
	switch {
	case m.Field != "" && m.Cut() != nil:
		return LostIndent
	case m.Field != "" && m.Action() != nil:
		return WrongWidth
	case m.Field != "":
		return UnknownField
	case len(m.Inside) > 0:
		return WrongType
	case n.Parent.Kind == layout.Document:
		return NotAnObject
	case n.Kind != layout.Scalar || n.Style != layout.Plain && n.Style != layout.Encoded, m.Got != 0 && m.Type.Shape != kubetypes.String:
		return WrongType
	case IsEnvVar(m.Resource.TypeAt(n.Parent.Parent)) && n.Parent.Key == "value":
		return UnquotedEnv
	case m.Got == 0 || m.Got.May(values.Collection) && m.Part.Value != nil:
		return UnquotedText
	}
	switch n.Parent.Parent.Key {
	case "labels", "matchLabels", "selector", "nodeSelector", "annotations", "args", "command", "data", "stringData":
		return UnquotedText
	}
	return WrongType
}

// Having yields those of the misfits that have a cause.
func Having(misfits []Misfit, cause Cause) iter.Seq[*Misfit] {
	return func(yield func(*Misfit) bool) {
		for i := range misfits {
			if m := &misfits[i]; m.Cause() == cause && !yield(m) {
				return
			}
		}
	}
}

// IsEnvVar reports whether a type, which may be nil, is that of an environment variable.
func IsEnvVar(t *kubetypes.Type) bool { return t != nil && t.Name == "EnvVar" }

// Meant returns the field that an unknown one is a slip for.
func (m *Misfit) Meant() (string, bool) { return spell.Nearest(m.Field, m.Type.Fields()) }

// Longer returns the one field whose name is that of an unknown one with a word before or after it, or "".
func (m *Misfit) Longer() string {
	longer := slices.DeleteFunc(slices.Clone(m.Type.Fields()), func(field string) bool {
		field, short := strings.ToLower(field), strings.ToLower(m.Field)
		return !strings.HasPrefix(field, short) && !strings.HasSuffix(field, short)
	})
	if len(longer) != 1 {
		return ""
	}
	return longer[0]
}

// Nested returns the field and its own field that an unknown one spells as one word, such as service.name for serviceName, or "".
func (m *Misfit) Nested() string {
	for _, outer := range m.Type.Fields() {
		if rest, ok := strings.CutPrefix(m.Field, outer); ok {
			for _, inner := range m.Type.Field(outer).Fields() {
				if strings.EqualFold(inner, rest) {
					return outer + "." + inner
				}
			}
		}
	}
	return ""
}

// Cut returns the marker that moves an unknown field up from the level where it is written, or nil.
func (m *Misfit) Cut() *layout.Cut {
	if m.Node.Kind != layout.Key || m.Node.InFlow {
		return nil
	}
	if _, misspelt := m.Meant(); misspelt {
		return nil
	}
	return m.Node.At.LostIndentation(m.Node.Column)
}

// Action returns the action that prints an unknown field at its own top level, if the field is right a level up or down.
func (m *Misfit) Action() *layout.Trail {
	n := m.Node
	if n.Kind != layout.Key {
		return nil
	}
	action := n.At.Trail.Beyond(n.Parent.At.Trail)
	if _, misspelt := m.Meant(); misspelt || action == nil || n.At.Literal == nil || !action.PrintsLines() && action.Indent() == nil {
		return nil
	}
	has := func(owner *layout.Node) bool {
		t := m.Resource.TypeAt(owner)
		return t != nil && t.Shape == kubetypes.Object && t.Field(m.Field) != nil
	}
	if action.Indent() != nil && (has(n.Parent.Parent) || n.Parent.Kind == layout.Item && has(n.Parent.Parent.Parent)) {
		return action
	}
	for _, open := range n.OpenBefore(action) {
		if t := m.Resource.TypeAt(open); has(open) || t != nil && t.Shape == kubetypes.Map && action.IsIndentedPast(open.At) {
			return action
		}
	}
	return nil
}
