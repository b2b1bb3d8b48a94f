package funcs

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
)

// Fold returns the result of calling the function on plain values: nil, bool,
// int, int64, float64, string, []any and map[string]any. The result is plain
// too, and may share memory with the arguments, which are not changed. It is
// not ok when the call would fail or when too much data goes in or comes out.
func (f *Func) Fold(args []any) (result any, ok bool) {
	if !f.Foldable || !f.Accepts(len(args)) || size(args) > maxSize || f.fits != nil && !f.fits(args) {
		return nil, false
	}
	// Sprig fails by panicking, which text/template turns into an error.
	defer func() {
		if recover() != nil {
			result, ok = nil, false
		}
	}()
	if result, ok = f.call(args); !ok || sizeOf(result, maxSize, 0) > maxSize {
		return nil, false
	}
	return result, true
}

// FoldKnown folds the function with a name on what some arguments come to. It is not ok unless all of them are known.
func FoldKnown[Arg any](name string, args []Arg, workOut func(Arg) (value any, known bool)) (result any, ok bool) {
	f := Lookup(name)
	if f == nil || !f.Foldable {
		return nil, false
	}
	known := make([]any, len(args))
	for i, arg := range args {
		if known[i], ok = workOut(arg); !ok {
			return nil, false
		}
	}
	return f.Fold(known)
}

func reflectCall(fn reflect.Value) func([]any) (any, bool) {
	if call := typedCall(fn.Interface()); call != nil {
		return call
	}
	return func(args []any) (any, bool) {
		in := make([]reflect.Value, len(args))
		for i, arg := range args {
			want := argType(fn.Type(), i)
			switch {
			case arg == nil && want.Kind() == reflect.Interface:
				in[i] = reflect.Zero(want)
			case arg != nil && reflect.TypeOf(arg).AssignableTo(want):
				in[i] = reflect.ValueOf(arg)
			default:
				return nil, false
			}
		}
		out := fn.Call(in)
		if len(out) == 2 && !out[1].IsNil() {
			return nil, false
		}
		return plain(out[0].Interface()), true
	}
}

// typedCall spares reflect.Call for the signatures that charts call most.
func typedCall(fn any) func([]any) (any, bool) {
	switch fn := fn.(type) {
	case func(string) string:
		return call1(fn)
	case func(any) string:
		return func(args []any) (any, bool) { return fn(args[0]), true }
	case func(any) int:
		return func(args []any) (any, bool) { return fn(args[0]), true }
	case func(int, string) string:
		return call2(fn)
	case func(string, string) string:
		return call2(fn)
	case func(string, string) bool:
		return call2(fn)
	case func(string, string, string) string:
		return func(args []any) (any, bool) {
			last, ok := args[2].(string)
			if !ok {
				return nil, false
			}
			return call2(func(a, b string) string { return fn(a, b, last) })(args)
		}
	case func(...any) string:
		return func(args []any) (any, bool) { return fn(args...), true }
	case func(string, ...any) string:
		return func(args []any) (any, bool) {
			return call1(func(first string) string { return fn(first, args[1:]...) })(args)
		}
	}
	return nil
}

func call1[A, R any](fn func(A) R) func([]any) (any, bool) {
	return func(args []any) (any, bool) {
		a, ok := args[0].(A)
		if !ok {
			return nil, false
		}
		return fn(a), true
	}
}

func call2[A, B, R any](fn func(A, B) R) func([]any) (any, bool) {
	return func(args []any) (any, bool) {
		a, okA := args[0].(A)
		b, okB := args[1].(B)
		if !okA || !okB {
			return nil, false
		}
		return fn(a, b), true
	}
}

// plain converts the typed lists and maps that Sprig returns, such as []string.
func plain(v any) any {
	if values.KindOf(v) != values.Object {
		return v
	}
	switch r := reflect.ValueOf(v); r.Kind() {
	case reflect.Slice:
		if r.IsNil() {
			return []any(nil)
		}
		list := make([]any, r.Len())
		for i := range list {
			list[i] = r.Index(i).Interface()
		}
		return list
	case reflect.Map:
		m := make(map[string]any, r.Len())
		for key, value := range r.Seq2() {
			m[key.String()] = value.Interface()
		}
		return m
	}
	return v
}

// directCalls folds the functions whose implementation cannot be called, or
// gives its result in no fixed order.
func directCalls() map[string]func([]any) (any, bool) {
	return map[string]func([]any) (any, bool){
		"and":   firstWithTruth(false),
		"or":    firstWithTruth(true),
		"not":   func(args []any) (any, bool) { return !values.Truth(args[0]), true },
		"eq":    func(args []any) (any, bool) { return equalsAny(args) },
		"ne":    func(args []any) (any, bool) { equal, ok := equals(args[0], args[1]); return !equal, ok },
		"lt":    ordering(func(sign int) bool { return sign < 0 }),
		"le":    ordering(func(sign int) bool { return sign <= 0 }),
		"gt":    ordering(func(sign int) bool { return sign > 0 }),
		"ge":    ordering(func(sign int) bool { return sign >= 0 }),
		"len":   length,
		"index": index,
		// Of the orders that Helm may give, these give the sorted one.
		"keys":   byKey(func(key string, _ any) any { return key }),
		"values": byKey(func(_ string, value any) any { return value }),
	}
}

func byKey(pick func(key string, value any) any) func([]any) (any, bool) {
	return func(args []any) (any, bool) {
		list := []any{}
		for _, arg := range args {
			m, ok := arg.(map[string]any)
			if !ok {
				return nil, false
			}
			for _, key := range slices.Sorted(maps.Keys(m)) {
				list = append(list, pick(key, m[key]))
			}
		}
		return list, true
	}
}
