// Package funcs knows the functions that a chart may call: those of
// text/template, Sprig and Helm. It gives their signatures, and their results
// on constants.
package funcs

import (
	"maps"
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
)

// Func is the signature of a template function. It is shared and read-only.
type Func struct {
	Name string
	// Params ends, for a variadic function, with the parameter that repeats.
	Params   []Param
	Variadic bool
	Result   values.Kind
	// ResultType is the result's Go type. It tells int from int64, which an
	// int parameter refuses: indent (add 1 1) fails.
	ResultType string
	// Helm is the only major version that has the function, or 0 for both.
	Helm int
	// Random is set when two renders give different results.
	Random bool
	// Foldable is set when Fold can give a result.
	Foldable bool

	minArgs int
	// tail replaces the last parameters of a call, however many come before.
	tail []Param
	call func(args []any) (any, bool)
	// fits reports whether the call's result is small enough to compute.
	fits func(args []any) bool
}

// Param is what one parameter takes.
//
// A literal is converted to the parameter's type, so 4 and 4.0 both suit an
// int and a float64. Any other value must already have that type: neither the
// float64 of a values file nor the int64 of --set suits an int.
type Param struct {
	// Kinds is what does not fail. It has Nil only when nil never fails.
	Kinds values.Kind
	// Type is the Go type, for messages.
	Type string
	// PipedNil is set for a map parameter that refuses nil only when it is
	// written as a field, as in hasKey .Values.absent "k". Nil that went through
	// a pipe, parentheses or a variable arrives as an empty map.
	PipedNil bool
}

// Lookup returns the function of that name, or nil when no Helm has it.
func Lookup(name string) *Func { return table()[name] }

// Names returns the name of every function, sorted.
func Names() []string { return slices.Sorted(maps.Keys(table())) }

// Accepts reports whether n arguments, a piped one included, are the right number.
func (f *Func) Accepts(n int) bool {
	return n >= f.minArgs && (f.Variadic || n <= len(f.Params))
}

// MinArgs returns the least number of arguments.
func (f *Func) MinArgs() int { return f.minArgs }

// Param returns what argument i may be in a call of any length. An argument
// too many may be anything: Accepts speaks for it.
func (f *Func) Param(i int) Param {
	switch {
	case i < len(f.Params) && f.tail == nil:
		return f.Params[i]
	case f.Variadic && f.tail == nil:
		return f.Params[len(f.Params)-1]
	}
	return Param{Kinds: values.Any, Type: anyType}
}

// ParamOf is Param for a call of n arguments. It knows more about dig, whose
// parameters count from the end.
func (f *Func) ParamOf(i, n int) Param {
	if f.tail == nil || !f.Accepts(n) || i >= n {
		return f.Param(i)
	}
	if at := i - (n - len(f.tail)); at >= 0 {
		return f.tail[at]
	}
	return f.Params[0]
}
