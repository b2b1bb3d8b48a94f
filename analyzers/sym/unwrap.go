package sym

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
)

// Operand returns the value that an action prints, or that a function of one text, such as indent or b64enc, is given.
func (v *Value) Operand() *Value { return v.Args[0] }

// Bare returns the value under the wrappers that only turn it into text.
func (v *Value) Bare() *Value {
	for v.Form == Print || v.Form == Tpl || v.Form == Seq && len(v.Args) == 1 {
		v = v.Args[0]
	}
	return v
}

// Unwrapped returns the value that toYaml or an action is given, or the value itself.
func (v *Value) Unwrapped() *Value {
	if v = v.Bare(); v.Form == YAML {
		return v.Args[0]
	}
	return v
}

// Unquoted returns the value under quote and the wrappers that only make it text.
func (v *Value) Unquoted() *Value {
	for v = v.Bare(); v.Form == Quote || v.Form == Trim || v.Form == Indent; {
		v = v.Args[0].Bare()
	}
	return v
}

// WithoutSpace returns the one part of a text that is not white space, or the text itself.
func WithoutSpace(v *Value) *Value {
	switch v = v.Bare(); v.Form {
	case Indent, Trim:
		return WithoutSpace(v.Args[0])
	case Seq:
		var only *Value
		for _, part := range v.Args {
			if text, ok := part.Bare().Str(); ok && strings.TrimSpace(text) == "" {
				continue
			} else if only != nil {
				return v
			}
			only = part
		}
		if only != nil {
			return WithoutSpace(only)
		}
	}
	return v
}

// FirstPart returns what a text starts with.
func FirstPart(v *Value) *Value {
	for v.Form == Seq {
		v = v.Args[0]
	}
	return v
}

// Subject returns the text that a function such as trunc or lower only retouches, or nil.
func (v *Value) Subject() *Value {
	if v.Form != Unknown || len(v.Args) == 0 {
		return nil
	}
	switch v.Name {
	case "trunc", "trimSuffix", "trimPrefix", "trimAll", "lower", "upper", "title", "replace", "nospace",
		"camelcase", "snakecase", "kebabcase":
		return v.Args[len(v.Args)-1]
	case "regexReplaceAll", "regexReplaceAllLiteral", "mustRegexReplaceAll", "mustRegexReplaceAllLiteral":
		return v.Args[1]
	}
	return nil
}

// Original returns the value under all the functions that only retouch it, or the value itself.
func (v *Value) Original() *Value {
	for v.Subject() != nil {
		v = v.Subject().Bare()
	}
	return v
}

// HidesMargins reports whether the value is text whose first and last characters may be white space that the
// analysis cannot see: the output of an unknown template, or indented text that a function has retouched or that tpl makes of a default.
func (v *Value) HidesMargins() bool {
	original := v.Original()
	if original.IsResultOf("tpl") && len(original.Args) == 2 {
		original = original.Args[1].Bare() // what its default comes to
	}
	return v.Form == Unknown && (original.Form == Indent || original.Form == Unknown && original.Name == "" && original.Kinds == values.String)
}
