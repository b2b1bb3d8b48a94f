package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// The patterns of the texts that Kubernetes takes. Each also takes template code, which tpl may turn into one.
const (
	code            = `\{\{`
	quantityPattern = `^\s*[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?\s*$|` + code
	labelPattern    = `^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$|` + code
	// numberPattern is the start of any text that YAML reads as a number or as null.
	numberPattern = `^\s*([-+]?[.\d]|~|null|Null|NULL|$)|` + code
)

// definitions holds the schemas that several values share, by name.
type definitions struct {
	table map[string]*schema
	names map[definitionKey]string
}

type definitionKey struct {
	t *kubetypes.Type
	// name tells the variants of a type apart, and names a schema that is of no type.
	name string
}

// share returns a reference to a schema, which build makes if it is new.
func (d *definitions) share(key definitionKey, build func() *schema) *schema {
	name, known := d.names[key]
	if !known {
		name = key.name
		for i := 2; d.table[name] != nil; i++ {
			name = key.name + strconv.Itoa(i) // another API group has a type of that name
		}
		d.names[key], d.table[name] = name, &schema{}
		*d.table[name] = *build()
	}
	return &schema{Ref: "#/definitions/" + name}
}

func (d *definitions) named(name string, s *schema) *schema {
	return d.share(definitionKey{name: name}, func() *schema { return s })
}

func ofType(names ...string) *schema { return &schema{Type: append(names, "null")} }

// landing returns the schema of the values that a field takes in some manner.
func (d *definitions) landing(l landing) *schema {
	if l.manner == spliced {
		return d.field(l.field, l.without)
	}
	switch l.Shape {
	case kubetypes.String:
		if l.manner == bare || l.Words() != nil {
			return d.field(l.field, nil)
		} else if isLabel(l.field) {
			return d.named("PrintedLabel", &schema{Type: []string{"string", "number", "boolean", "null"}, Pattern: labelPattern})
		}
		return d.named("Scalar", ofType("string", "number", "boolean"))
	case kubetypes.Integer:
		return d.named("PrintedInteger", &schema{Type: []string{"integer", "string", "null"}, Pattern: numberPattern})
	case kubetypes.Boolean:
		return d.named("PrintedBoolean", ofType("boolean", "string"))
	case kubetypes.IntOrString, kubetypes.Quantity:
		return d.field(l.field, nil)
	}
	return &schema{} // text that is printed as it stands may be any YAML
}

// field returns the schema of a field's type. An object also takes the keys that are kept from it.
func (d *definitions) field(f field, without []string) *schema {
	switch f.Shape {
	case kubetypes.Object:
		return d.object(f, without)
	case kubetypes.Map:
		s := ofType("object")
		s.Others, s.Properties = d.field(f.below("[]"), nil), anythingUnder(without)
		return s
	case kubetypes.List:
		s := ofType("array")
		s.Items = d.field(f.below("[]"), nil)
		return s
	case kubetypes.String, kubetypes.Bytes:
		return d.text(f)
	case kubetypes.Integer:
		return ofType("integer")
	case kubetypes.Number:
		return ofType("number")
	case kubetypes.Boolean:
		return ofType("boolean")
	case kubetypes.IntOrString:
		return ofType("integer", "string")
	case kubetypes.Quantity:
		return d.named("Quantity", &schema{Type: []string{"number", "string", "null"}, Pattern: quantityPattern})
	}
	return &schema{}
}

func (d *definitions) object(f field, without []string) *schema {
	// The cluster's version of a custom kind may have other fields than the one known here.
	if f.Name == "" || f.Open {
		return ofType("object")
	}
	without = slices.Compact(slices.Sorted(slices.Values(without)))
	name := f.Name
	if without != nil {
		name += "-" + strings.Map(letter, strings.Join(without, "-"))
	}
	return d.share(definitionKey{f.Type, name}, func() *schema {
		s := ofType("object")
		s.Closed, s.Properties = true, anythingUnder(without)
		for _, key := range f.Fields() {
			if s.Properties[key] == nil {
				s.Properties[key] = d.field(f.below(key), nil)
			}
		}
		return s
	})
}

// letter keeps a character that a reference can hold as it is.
func letter(r rune) rune {
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return r
	}
	return '-'
}

func anythingUnder(keys []string) map[string]*schema {
	table := map[string]*schema{}
	for _, key := range keys {
		table[key] = &schema{}
	}
	return table
}

func (d *definitions) text(f field) *schema {
	words := f.Words()
	switch {
	case words != nil:
		enum := []any{nil, ""}
		for _, word := range words {
			enum = append(enum, word)
		}
		return d.named(f.Name, &schema{AnyOf: []*schema{{Enum: enum}, {Type: []string{"string"}, Pattern: code}}})
	case isLabel(f):
		return d.named("Label", &schema{Type: []string{"string", "null"}, Pattern: labelPattern})
	}
	return ofType("string")
}

// isLabel reports whether a field of text is the value of a label.
func isLabel(f field) bool {
	return f.key == "labels" || f.key == "matchLabels" || f.key == "nodeSelector"
}
