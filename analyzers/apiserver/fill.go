package apiserver

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"strings"
	"sync"
)

// fill decodes a value from Parse into a Go value of the API, and reports whether strict decoding takes
// it. It does what decodeInto does, without the way through JSON, which costs more than validation itself.
func fill(into reflect.Value, value any) bool {
	if value == nil {
		return true
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch into.Kind() {
	case reflect.Struct:
		return fillStruct(into, value)
	case reflect.Map:
		return fillMap(into, value)
	case reflect.Slice:
		return fillSlice(into, value)
	case reflect.String:
		text, ok := value.(string)
		into.SetString(text)
		return ok
	case reflect.Bool:
		truth, ok := value.(bool)
		into.SetBool(truth)
		return ok
	case reflect.Int32, reflect.Int64:
		number, ok := value.(int64)
		into.SetInt(number)
		return ok && !into.OverflowInt(number)
	}
	return decodeInto(into.Addr().Interface(), value) == nil
}

func fillStruct(into reflect.Value, value any) bool {
	fields := fieldsOf(into.Type())
	if fields == nil {
		data, err := json.Marshal(value)
		return err == nil && into.Addr().Interface().(json.Unmarshaler).UnmarshalJSON(data) == nil
	}
	table, ok := value.(map[string]any)
	for key, part := range table {
		if index, known := fields[key]; !known || !fill(into.FieldByIndex(index), part) {
			return false
		}
	}
	return ok
}

func fillMap(into reflect.Value, value any) bool {
	table, ok := value.(map[string]any)
	into.Set(reflect.MakeMapWithSize(into.Type(), len(table)))
	key, elem := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
	for name, part := range table {
		key.SetString(name)
		if elem.SetZero(); !fill(elem, part) {
			return false
		}
		into.SetMapIndex(key, elem)
	}
	return ok
}

func fillSlice(into reflect.Value, value any) bool {
	if text, isText := value.(string); isText && into.Type().Elem().Kind() == reflect.Uint8 {
		data, err := base64.StdEncoding.DecodeString(text)
		into.SetBytes(data)
		return err == nil
	}
	items, ok := value.([]any)
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if !fill(into.Index(i), item) {
			return false
		}
	}
	return ok
}

// structFields memoises fieldsOf: reflect.Type to map[string][]int.
var structFields sync.Map

// fieldsOf returns the index of each field of a struct by its name in JSON, or nil for a struct that decodes itself.
func fieldsOf(t reflect.Type) map[string][]int {
	if known, ok := structFields.Load(t); ok {
		return known.(map[string][]int)
	}
	var fields map[string][]int
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		fields = map[string][]int{}
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
				fields[name] = field.Index
			} else if field.Anonymous && field.Type.Kind() == reflect.Struct {
				for name, index := range fieldsOf(field.Type) {
					fields[name] = append([]int{field.Index[0]}, index...)
				}
			}
		}
	}
	structFields.Store(t, fields)
	return fields
}
