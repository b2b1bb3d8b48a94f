package apiserver

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	strictjson "sigs.k8s.io/json"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// decode finds every field that strict decoding refuses, and goes on without them.
func (r *request) decode() {
	if r.typed = kubetypes.New(r.apiVersion, r.kind); r.typed != nil && fill(reflect.ValueOf(r.typed).Elem(), r.object) {
		return
	}
	d := decoder{at: make(Path, 0, 16)}
	d.check(r.t, r.object)
	slices.SortFunc(d.faults, func(a, b Refusal) int { return strings.Compare(a.Path.String(), b.Path.String()) })
	for _, fault := range d.faults {
		if len(r.dropped) == maxErrors {
			r.typed = nil
			return
		}
		// The server's decoder has the last word. It sees each fault alone, in an object that holds nothing else.
		if typed := kubetypes.New(r.apiVersion, r.kind); typed != nil {
			err := decodeInto(typed, wrap(fault.Path, fault.Value))
			if err == nil {
				continue
			} else if err.Error() != fault.Message {
				fault.Message = fmt.Sprintf("%s: %v", fault.Path, err)
			}
		}
		r.drop(fault)
	}
	if r.typed = kubetypes.New(r.apiVersion, r.kind); r.typed == nil {
		return
	}
	// A shape does not say everything: an integer may overflow, and a time be malformed.
	if fill(reflect.ValueOf(r.typed).Elem(), r.object) {
		return
	}
	r.typed = kubetypes.New(r.apiVersion, r.kind)
	if err := decodeInto(r.typed, r.object); err != nil {
		path := r.undecodable(nil, r.object)
		value, _ := At(r.object, path)
		r.drop(Refusal{Path: path, Cause: WrongType, Value: value, Reason: show(value) + " does not fit the field's type", Message: err.Error()})
		r.typed = nil
	}
}

// undecodable returns the innermost part of a value that fails to decode by itself.
func (r *request) undecodable(at Path, value any) Path {
	for path, part := range parts(at, value) {
		if decodeInto(kubetypes.New(r.apiVersion, r.kind), wrap(path, part)) != nil {
			return r.undecodable(path, part)
		}
	}
	return at
}

// drop refuses a field and takes it out. A scalar that should be a string stays as one, since other fields may name it.
func (r *request) drop(fault Refusal) {
	var kept any
	switch fault.Value.(type) {
	case bool, int64, float64:
		if fault.Cause == WrongType && TypeAt(r.t, fault.Path).Shape == kubetypes.String {
			kept = fmt.Sprint(fault.Value)
		}
	}
	r.object, _ = replaced(r.object, fault.Path, kept).(map[string]any)
	r.dropped, r.refusals = append(r.dropped, fault), append(r.refusals, fault)
}

type decoder struct {
	at     Path
	faults []Refusal
}

func (d *decoder) check(t *kubetypes.Type, value any) {
	switch {
	case t == nil:
		d.faults = append(d.faults, Refusal{
			Path: slices.Clone(d.at), Cause: UnknownField, OfKey: true, Value: value,
			Reason: "there is no such field", Message: fmt.Sprintf("unknown field %q", d.at),
		})
		return
	case value == nil || t.Shape == kubetypes.Any:
		return
	case !fits(t.Shape, value):
		d.faults = append(d.faults, Refusal{
			Path: slices.Clone(d.at), Cause: WrongType, Value: value,
			Reason: wrongType(t.Shape, value), Message: fmt.Sprintf("%s must be %s", d.at, t.Shape),
		})
		return
	}
	depth := len(d.at)
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			d.at = append(d.at[:depth], Step{Key: key, Index: -1})
			d.check(t.Field(key), inner)
		}
	case []any:
		for i, item := range value {
			d.at = append(d.at[:depth], Step{Key: "[]", Index: i})
			d.check(t.Elem(), item)
		}
	}
}

func fits(shape kubetypes.Shape, value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return shape == kubetypes.Object || shape == kubetypes.Map
	case []any:
		return shape == kubetypes.List
	case bool:
		return shape == kubetypes.Boolean
	case int64:
		return shape == kubetypes.Integer || shape == kubetypes.Number || shape == kubetypes.IntOrString || shape == kubetypes.Quantity
	case float64:
		return shape == kubetypes.Number || shape == kubetypes.Quantity
	case string:
		var err error
		switch shape {
		case kubetypes.String, kubetypes.IntOrString:
		case kubetypes.Quantity:
			_, err = resource.ParseQuantity(strings.TrimSpace(value))
		case kubetypes.Bytes:
			_, err = base64.StdEncoding.DecodeString(value)
		default:
			return false
		}
		return err == nil
	}
	return false
}

func decodeInto(typed, object any) error {
	data, err := json.Marshal(object)
	if err != nil {
		return err
	}
	strictErrors, err := strictjson.UnmarshalStrict(data, typed, strictjson.DisallowUnknownFields)
	return errors.Join(append(strictErrors, err)...)
}

// wrap returns an object that has the value at the end of the path, and nothing else.
func wrap(path Path, value any) any {
	for _, step := range slices.Backward(path) {
		if step.Index >= 0 {
			value = append(make([]any, step.Index), value)
		} else {
			value = map[string]any{step.Key: value}
		}
	}
	return value
}

// replaced returns a copy of a value with another part at a path. A key whose part is nil is left out.
func replaced(value any, path Path, part any) any {
	if len(path) == 0 {
		return part
	}
	step := path[0]
	if list, ok := value.([]any); ok {
		list = slices.Clone(list)
		list[step.Index] = replaced(list[step.Index], path[1:], part)
		return list
	}
	table, _ := value.(map[string]any)
	table = maps.Clone(table)
	if table[step.Key] = replaced(table[step.Key], path[1:], part); table[step.Key] == nil {
		delete(table, step.Key)
	}
	return table
}
