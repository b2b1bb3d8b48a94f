package kubetypes

import "reflect"

// New returns a pointer to an empty Go value of a built-in kind, or nil for any other kind.
func New(apiVersion, kind string) any {
	goType, ok := builtins()[kindID{apiVersion, kind}]
	if !ok {
		return nil
	}
	return reflect.New(goType).Interface()
}
