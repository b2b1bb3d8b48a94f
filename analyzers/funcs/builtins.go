package funcs

import (
	"cmp"
	"fmt"
	"text/template"

	"github.com/chartlint/chartlint/analyzers/values"
)

// builtins lists the functions of text/template, less slice, which Sprig
// replaces. Those that it does not export are folded by directCalls.
func builtins() map[string]any {
	var (
		chain   func(any, ...any) any
		compare func(any, any) bool
	)
	return map[string]any{
		"and": chain, "or": chain, "index": chain, "call": chain,
		"ne": compare, "lt": compare, "le": compare, "gt": compare, "ge": compare,
		"eq":       (func(any, ...any) bool)(nil),
		"not":      (func(any) bool)(nil),
		"len":      (func(any) int)(nil),
		"print":    fmt.Sprint,
		"printf":   fmt.Sprintf,
		"println":  fmt.Sprintln,
		"html":     template.HTMLEscaper,
		"js":       template.JSEscaper,
		"urlquery": template.URLQueryEscaper,
	}
}

// firstWithTruth folds and, which stops at a false argument, and or, which stops at a true one.
func firstWithTruth(truth bool) func([]any) (any, bool) {
	return func(args []any) (any, bool) {
		for _, arg := range args {
			if values.Truth(arg) == truth {
				return arg, true
			}
		}
		return args[len(args)-1], true
	}
}

func equalsAny(args []any) (equal, ok bool) {
	for _, other := range args[1:] {
		if equal, ok = equals(args[0], other); equal || !ok {
			return equal, ok
		}
	}
	return false, true
}

func equals(a, b any) (equal, ok bool) {
	if a == nil || b == nil {
		return a == b, !values.KindOf(a).May(values.Collection) && !values.KindOf(b).May(values.Collection)
	}
	if x, isBool := a.(bool); isBool {
		y, ok := b.(bool)
		return x == y, ok
	}
	sign, ok := order(a, b)
	return sign == 0, ok
}

// order compares two integers, two floats or two strings. Any other pair fails in a template.
func order(a, b any) (sign int, ok bool) {
	switch x := a.(type) {
	case string:
		y, ok := b.(string)
		return cmp.Compare(x, y), ok
	case float64:
		y, ok := b.(float64)
		return cmp.Compare(x, y), ok
	}
	x, isInt := integer(a)
	y, ok := integer(b)
	return cmp.Compare(x, y), isInt && ok
}

func ordering(holds func(sign int) bool) func([]any) (any, bool) {
	return func(args []any) (any, bool) {
		sign, ok := order(args[0], args[1])
		return holds(sign), ok
	}
}

func integer(v any) (int64, bool) {
	if n, ok := v.(int); ok {
		return int64(n), true
	}
	n, ok := v.(int64)
	return n, ok
}

func length(args []any) (any, bool) {
	switch v := args[0].(type) {
	case string:
		return len(v), true
	case []any:
		return len(v), true
	case map[string]any:
		return len(v), true
	}
	return nil, false
}

func index(args []any) (any, bool) {
	item := args[0]
	for _, key := range args[1:] {
		switch in := item.(type) {
		case map[string]any:
			name, ok := key.(string)
			if !ok {
				return nil, false
			}
			item = in[name]
		case []any:
			i, ok := integer(key)
			if !ok || i < 0 || i >= int64(len(in)) {
				return nil, false
			}
			item = in[i]
		default:
			return nil, false
		}
	}
	return item, args[0] != nil
}
