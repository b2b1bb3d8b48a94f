package kubetypes

import (
	"maps"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/chart"
)

// Schemas finds the type of a kind for one release. It may be shared between
// goroutines. A nil Schemas knows the built-in kinds only.
type Schemas struct {
	custom func() map[kindID]func() *Type
}

// NewSchemas returns the built-in kinds and those defined in crds/ of the
// chart and its dependencies. No file is read until a custom kind is asked for.
func NewSchemas(c *chart.Chart) *Schemas {
	return SchemasOf(func() []string {
		var texts []string
		for _, each := range c.All() {
			for _, file := range each.CRDs() {
				texts = append(texts, file.Text)
			}
		}
		return texts
	})
}

// SchemasOf is NewSchemas for the texts of the files in crds/, with LF line
// ends. Of two definitions the first counts, as Helm skips one that exists.
func SchemasOf(files func() []string) *Schemas {
	return &Schemas{custom: sync.OnceValue(func() map[kindID]func() *Type {
		kinds := map[kindID]func() *Type{}
		for _, text := range files() {
			for document := range strings.SplitSeq(strings.TrimPrefix(text, "---"), "\n---") {
				addDefinition(kinds, outline(document))
			}
		}
		return kinds
	})}
}

// Index finds the kinds, and the fields of their specs, ahead of the first Lookup.
func (s *Schemas) Index() {
	builtins()
	for _, kind := range s.custom() {
		kind().Field("spec")
	}
}

// Lookup returns the type of a kind. When the kind is not known, the type
// still describes apiVersion, kind and metadata, and allows any other field.
func (s *Schemas) Lookup(apiVersion, kind string) (t *Type, known bool) {
	id := kindID{apiVersion, kind}
	if goType, ok := builtins()[id]; ok {
		return typeOf(goType), true
	}
	// The name of a custom group must have a dot.
	if s != nil && strings.Contains(GroupOf(apiVersion), ".") {
		if custom, ok := s.custom()[id]; ok {
			return custom(), true
		}
	}
	if strings.HasSuffix(kind, "List") {
		return listKind, false
	}
	return unknownKind, false
}

// addDefinition adds the versions of a CustomResourceDefinition. One of
// v1beta1 is left out: it keeps unknown fields, and no cluster since 1.22 takes it.
func addDefinition(kinds map[kindID]func() *Type, document outline) {
	top := document.fields()
	if top["apiVersion"].scalar() != "apiextensions.k8s.io/v1" || top["kind"].scalar() != "CustomResourceDefinition" {
		return
	}
	spec := top["spec"].fields()
	group, kind := spec["group"].scalar(), spec["names"].fields()["kind"].scalar()
	for _, version := range spec["versions"].items() {
		id := kindID{group + "/" + version["name"].scalar(), kind}
		if _, defined := kinds[id]; defined || version["schema"] == "" {
			continue
		}
		kinds[id] = sync.OnceValue(func() *Type {
			t := objectOfSchema(version["schema"].fields()["openAPIV3Schema"].fields(), true)
			t.Name = kind
			return t
		})
	}
}

func lazyTypeOfSchema(schema outline) func() *Type {
	return sync.OnceValue(func() *Type { return typeOfSchema(schema.fields()) })
}

// typeOfSchema reads a structural schema. It needs no look into anyOf and the
// like, as those may not name a field or a type that the schema itself lacks.
func typeOfSchema(schema map[string]outline) *Type {
	if schema["x-kubernetes-int-or-string"].isTrue() {
		return &Type{Shape: IntOrString}
	}
	switch schema["type"].scalar() {
	case "object":
		if values, ok := schema["additionalProperties"]; ok && schema["properties"] == "" {
			return &Type{Shape: Map, elem: lazyTypeOfSchema(values)}
		}
		return objectOfSchema(schema, schema["x-kubernetes-embedded-resource"].isTrue())
	case "array":
		if schema["x-kubernetes-preserve-unknown-fields"].isTrue() {
			return &Type{Shape: List, elem: anyType.Elem}
		}
		return &Type{Shape: List, elem: lazyTypeOfSchema(schema["items"])}
	case "string":
		if schema["format"].scalar() == "byte" {
			return &Type{Shape: Bytes}
		}
		return &Type{Shape: String}
	case "integer":
		return &Type{Shape: Integer}
	case "number":
		return &Type{Shape: Number}
	case "boolean":
		return &Type{Shape: Boolean}
	}
	return anyType
}

// objectOfSchema reads an object. A resource has apiVersion, kind and metadata, whatever its schema says.
func objectOfSchema(schema map[string]outline, isResource bool) *Type {
	properties := schema["properties"].fields()
	unread := schema == nil || schema["properties"] != "" && properties == nil
	fields := make(map[string]func() *Type, len(properties))
	for name, property := range properties {
		fields[name] = lazyTypeOfSchema(property)
	}
	if isResource {
		maps.Copy(fields, resourceFields())
	}
	return &Type{
		Shape:  Object,
		Open:   unread || schema["x-kubernetes-preserve-unknown-fields"].isTrue() || schema["additionalProperties"].isTrue(),
		fields: func() map[string]func() *Type { return fields },
	}
}
