package sym

import (
	"github.com/spf13/cast"

	"github.com/chartlint/chartlint/analyzers/values"
)

// Question is what an atom asks about a path, or about the cluster's minor version.
// It means the same in every analysis.
type Question struct {
	Kind    QuestionKind
	Operand any
}

// QuestionKind says what is asked.
type QuestionKind uint8

// The kinds.
const (
	asksTruth QuestionKind = iota + 1
	asksPresence
	asksEqual // to the Operand
	asksKind  // of the Operand, a values.Kind
	asksAtLeast
	asksNegative
)

// Answer returns the side of the atom that a value takes.
func (q Question) Answer(value any) bool {
	kind := values.KindOf(value)
	switch q.Kind {
	case asksTruth:
		return values.Truth(value)
	case asksPresence:
		return value != nil
	case asksEqual:
		if kind.May(values.Number) && values.KindOf(q.Operand).May(values.Number) {
			return cast.ToFloat64(value) == cast.ToFloat64(q.Operand)
		}
		return kind.May(values.Scalar) && value == q.Operand
	case asksKind:
		return kind == q.Operand
	case asksNegative:
		return cast.ToFloat64(value) < 0
	}
	if kind.May(values.Collection) {
		value = Measure(value)
	}
	return cast.ToFloat64(value) >= cast.ToFloat64(q.Operand)
}
