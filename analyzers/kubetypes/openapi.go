package kubetypes

import (
	"maps"
	"regexp"
	"strings"
	"sync"
)

// openAPI is one level of the schema in a custom resource definition.
type openAPI struct {
	keywords map[string]outline
	// loose is set when a template's action may add to the schema, or take from it.
	loose bool
}

func schemaOf(text outline) openAPI { return openAPI{text.fields(), text.hasActions()} }

func lazyTypeOfSchema(text outline) func() *Type {
	return sync.OnceValue(func() *Type { return schemaOf(text).describe() })
}

func (s openAPI) says(keyword string) bool { return s.keywords[keyword].isTrue() }

// describe reads a structural schema. The shapes need no look into anyOf and the
// like, as those may not name a field or a type that the schema itself lacks.
func (s openAPI) describe() *Type {
	t := &Type{constraints: sync.OnceValue(s.constraints)}
	switch s.keywords["type"].scalar() {
	case "object":
		values, ok := s.keywords["additionalProperties"]
		if !ok || s.keywords["properties"] != "" {
			return s.object(s.says("x-kubernetes-embedded-resource"))
		}
		t.Shape, t.elem = Map, lazyTypeOfSchema(values)
	case "array":
		if t.Shape, t.elem = List, lazyTypeOfSchema(s.keywords["items"]); s.says("x-kubernetes-preserve-unknown-fields") {
			t.elem = anyType.Elem
		}
	case "string":
		if t.Shape = String; s.keywords["format"].scalar() == "byte" {
			t.Shape = Bytes
		}
	case "integer":
		t.Shape = Integer
	case "number":
		t.Shape = Number
	case "boolean":
		t.Shape = Boolean
	default:
		// An alternative of a oneOf has no type, and still constrains the fields and items that it names.
		t.fields, t.elem = sync.OnceValue(s.properties), lazyTypeOfSchema(s.keywords["items"])
	}
	if s.says("x-kubernetes-int-or-string") {
		t.Shape = IntOrString
	}
	return t
}

// properties returns nil where they cannot be read.
func (s openAPI) properties() map[string]func() *Type {
	properties := s.keywords["properties"].fields()
	if properties == nil {
		return nil
	}
	fields := make(map[string]func() *Type, len(properties))
	for name, property := range properties {
		fields[name] = lazyTypeOfSchema(property)
	}
	return fields
}

// object reads an object. A resource has apiVersion, kind and metadata, whatever its schema says.
func (s openAPI) object(isResource bool) *Type {
	fields := s.properties()
	unread := s.keywords == nil || s.loose || s.keywords["properties"] != "" && fields == nil
	if isResource {
		if fields == nil {
			fields = map[string]func() *Type{}
		}
		maps.Copy(fields, resourceFields())
	}
	return &Type{
		Shape:       Object,
		Open:        unread || s.says("x-kubernetes-preserve-unknown-fields") || s.says("additionalProperties"),
		fields:      func() map[string]func() *Type { return fields },
		constraints: sync.OnceValue(s.constraints),
	}
}

func (s openAPI) constraints() *Constraints {
	if s.keywords == nil || s.loose {
		return unconstrained
	}
	c := &Constraints{
		Required: s.words("required"), Default: s.keywords["default"].value(), Nullable: s.says("nullable"),
		Minimum: s.number("minimum"), ExclusiveMinimum: s.says("exclusiveMinimum"),
		Maximum: s.number("maximum"), ExclusiveMaximum: s.says("exclusiveMaximum"), MultipleOf: s.number("multipleOf"),
		MinLength: s.number("minLength"), MaxLength: s.number("maxLength"),
		MinItems: s.number("minItems"), MaxItems: s.number("maxItems"),
		MinProperties: s.number("minProperties"), MaxProperties: s.number("maxProperties"),
		isSet: s.keywords["x-kubernetes-list-type"].scalar() == "set", itemKeys: s.words("x-kubernetes-list-map-keys"),
		allOf: s.alternatives("allOf"), anyOf: s.alternatives("anyOf"), oneOf: s.alternatives("oneOf"),
	}
	c.Enum, _ = s.keywords["enum"].value().([]any)
	if pattern, ok := s.keywords["pattern"].value().(string); ok {
		if compiled, err := regexp.Compile(pattern); err == nil {
			c.Pattern, c.pattern = pattern, compiled
		}
	}
	if not := s.keywords["not"]; isDecidable(not) {
		c.not = lazyTypeOfSchema(not)()
	}
	return c
}

func (s openAPI) number(keyword string) *float64 {
	if number, ok := s.keywords[keyword].value().(float64); ok {
		return &number
	}
	return nil
}

func (s openAPI) words(keyword string) []string {
	list, _ := s.keywords[keyword].value().([]any)
	var words []string
	for _, item := range list {
		if word, ok := item.(string); ok {
			words = append(words, word)
		}
	}
	return words
}

func (s openAPI) alternatives(keyword string) []*Type {
	if !isDecidable(s.keywords[keyword]) {
		return nil
	}
	var types []*Type
	for _, keywords := range s.keywords[keyword].items() {
		types = append(types, openAPI{keywords: keywords}.describe())
	}
	return types
}

// isDecidable reports whether all of an alternative is read and checked. Formats are
// not, and to pass over one could make two alternatives hold where only one may.
func isDecidable(alternatives outline) bool {
	return alternatives.value() != nil && !strings.Contains(string(alternatives), "format:")
}
