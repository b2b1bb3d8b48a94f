package kubetypes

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
	"sigs.k8s.io/yaml"
)

// Decode reads one rendered document as strictly as the API server does. The
// error is of type Faults when the document is a YAML mapping and the object is
// refused; any other error is the parser's. An empty document is fine.
func (s *Schemas) Decode(doc []byte) error {
	data, err := yaml.YAMLToJSON(doc)
	if err != nil {
		return err
	}
	var object map[string]any
	if err := strictjson.UnmarshalCaseSensitivePreserveInts(data, &object); err != nil || object == nil {
		return err
	}
	faults := locate(doc, s.checkObject(nil, object))
	if len(faults) == 0 {
		return nil
	}
	return faults
}

// checkObject finds every fault of an object, where the server's decoder stops at the first.
func (s *Schemas) checkObject(at Path, object map[string]any) []refusal {
	var c checker
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	t, _ := s.Lookup(apiVersion, kind)
	c.check(nil, t, object)
	if goType, ok := builtins()[kindID{apiVersion, kind}]; ok {
		c.askDecoder(goType, object)
	}
	c.require(object, "apiVersion")
	c.require(object, "kind")
	if apiVersion == "apps/v1" && slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"}, kind) {
		c.require(object, "spec", "selector")
	}
	for i, r := range c.refusals {
		c.refusals[i].at = slices.Concat(at, r.at)
	}
	items, _ := object["items"].([]any)
	for i, item := range items {
		if item, ok := item.(map[string]any); ok && t == listKind && kind == "List" {
			c.refusals = append(c.refusals, s.checkObject(at.Key("items").Item(i), item)...)
		}
	}
	return c.refusals
}

type refusal struct {
	at      Path
	value   any
	missing bool
	message string
}

type checker struct{ refusals []refusal }

func (c *checker) refuse(at Path, value any, format string, args ...any) {
	c.refusals = append(c.refusals, refusal{at: at, value: value, message: fmt.Sprintf(format, args...)})
}

func (c *checker) check(at Path, t *Type, value any) {
	switch {
	case t == nil:
		c.refuse(at, value, "unknown field %q", at)
		return
	case value == nil || t.Shape == Any:
		return
	case !fits(t.Shape, value):
		c.refuse(at, value, "%s must be %s", at, t.Shape)
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			c.check(at.Key(key), t.Field(key), value[key])
		}
	case []any:
		for i, item := range value {
			c.check(at.Item(i), t.Elem(), item)
		}
	}
}

func fits(shape Shape, value any) bool {
	switch value := value.(type) {
	case map[string]any:
		return shape == Object || shape == Map
	case []any:
		return shape == List
	case bool:
		return shape == Boolean
	case int64:
		return shape == Integer || shape == Number || shape == IntOrString || shape == Quantity
	case float64:
		return shape == Number || shape == Quantity
	case string:
		var err error
		switch shape {
		case String, IntOrString:
		case Quantity:
			_, err = resource.ParseQuantity(strings.TrimSpace(value))
		case Bytes:
			_, err = base64.StdEncoding.DecodeString(value)
		default:
			return false
		}
		return err == nil
	}
	return false
}

func (c *checker) require(object map[string]any, keys ...string) {
	var at Path
	var value any = object
	for _, key := range keys {
		parent, _ := value.(map[string]any)
		at, value = at.Key(key), parent[key]
	}
	if value == nil || value == "" {
		c.refusals = append(c.refusals, refusal{at: at, missing: true, message: at.String() + ": Required value"})
	}
}

// askDecoder gives the last word to the decoder of the API server. It sees each
// fault alone, in an object that holds nothing else, and its words are kept.
func (c *checker) askDecoder(goType reflect.Type, object map[string]any) {
	suspects := c.refusals
	c.refusals = nil
	for _, r := range suspects {
		switch err := decodeInto(goType, r.at.wrap(r.value)); {
		case err == nil:
		case err.Error() == r.message:
			c.refusals = append(c.refusals, r)
		default:
			c.refuse(r.at, r.value, "%s: %v", r.at, err)
		}
	}
	// A shape does not say everything: an integer may overflow, and a time be malformed.
	if len(c.refusals) == 0 {
		if err := decodeInto(goType, object); err != nil {
			c.refuse(nil, nil, "%v", err)
		}
	}
}

func decodeInto(goType reflect.Type, object any) error {
	data, err := json.Marshal(object)
	if err != nil {
		return err
	}
	strictErrors, err := strictjson.UnmarshalStrict(data, reflect.New(goType).Interface())
	return errors.Join(append(strictErrors, err)...)
}
