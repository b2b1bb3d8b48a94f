package kubetypes

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// reflected memoises typeOf, so that a Go type has one Type: reflect.Type to *Type.
var reflected sync.Map

func objectMeta() *Type { return typeOf(reflect.TypeFor[metav1.ObjectMeta]()) }

// typeOf describes the JSON that decodes into a Go type.
func typeOf(goType reflect.Type) *Type {
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	known, ok := reflected.Load(goType)
	if !ok {
		known, _ = reflected.LoadOrStore(goType, describe(goType))
	}
	return known.(*Type)
}

func describe(goType reflect.Type) *Type {
	t := &Type{Shape: shapeOf(goType)}
	if goType.PkgPath() != "" {
		t.Name = goType.Name()
	}
	switch t.Shape {
	case Object:
		for field := range goType.Fields() {
			if name := field.Tag.Get("json"); name != "" && name != "-" && !strings.Contains(name, ",") {
				t.mandatory = append(t.mandatory, name)
			}
		}
		t.fields = sync.OnceValue(func() map[string]func() *Type {
			fields := map[string]func() *Type{}
			addFields(fields, goType)
			return fields
		})
	case List, Map:
		t.elem = lazyTypeOf(goType.Elem())
	}
	return t
}

func lazyTypeOf(goType reflect.Type) func() *Type {
	return sync.OnceValue(func() *Type { return typeOf(goType) })
}

func shapeOf(goType reflect.Type) Shape {
	switch goType {
	case reflect.TypeFor[intstr.IntOrString]():
		return IntOrString
	case reflect.TypeFor[resource.Quantity]():
		return Quantity
	case reflect.TypeFor[metav1.Time](), reflect.TypeFor[metav1.MicroTime](), reflect.TypeFor[metav1.Duration]():
		return String
	}
	// RawExtension, FieldsV1 and the unions of a CRD's schema decode themselves.
	if reflect.PointerTo(goType).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return Any
	}
	switch goType.Kind() {
	case reflect.Struct:
		return Object
	case reflect.Map:
		return Map
	case reflect.Slice:
		if goType.Elem().Kind() == reflect.Uint8 {
			return Bytes
		}
		return List
	case reflect.String:
		return String
	case reflect.Bool:
		return Boolean
	case reflect.Int, reflect.Int32, reflect.Int64, reflect.Uint32, reflect.Uint64:
		return Integer
	case reflect.Float32, reflect.Float64:
		return Number
	}
	return Any
}

func addFields(fields map[string]func() *Type, goType reflect.Type) {
	for field := range goType.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "-" || !field.IsExported():
		case name != "":
			fields[name] = lazyTypeOf(field.Type)
		case field.Anonymous && field.Type.Kind() == reflect.Struct:
			addFields(fields, field.Type)
		default:
			fields[field.Name] = lazyTypeOf(field.Type)
		}
	}
}
