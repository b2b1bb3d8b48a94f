package kubetypes

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cast"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartlint/chartlint/analyzers/values"
)

// Validate returns what the API server refuses in a custom resource once it is decoded. It passes over
// unknown fields and wrong shapes, which decoding finds, and over metadata, formats and CEL rules.
// An object of a built-in or unknown kind has no refusals here.
func (s *Schemas) Validate(object map[string]any) []Refusal {
	apiVersion, _ := object["apiVersion"].(string)
	kind, _ := object["kind"].(string)
	d := s.Definition(apiVersion, kind)
	if d.Refuses(apiVersion) {
		return []Refusal{{
			Path: Path{}.Key("apiVersion"), Reason: NotServed, Value: apiVersion, Allowed: d.Served(),
			Detail: "the definition of " + kind + " does not serve this version",
		}}
	}
	served := d.version(apiVersion)
	if served == nil || served.root == nil {
		return nil
	}
	if _, ok := object["status"]; ok && served.ownsStatus {
		object = maps.Clone(object)
		delete(object, "status")
	}
	var v validator
	v.check(nil, served.root(), object)
	return v.refusals
}

// Validate returns what the constraints of a type refuse in a value, with paths that start at the value.
func (t *Type) Validate(value any) []Refusal {
	var v validator
	v.check(nil, t, value)
	return v.refusals
}

type validator struct {
	refusals []Refusal
	// inAlternative is set below a oneOf or its like. There a wrong shape counts, and a null was dealt with before.
	inAlternative bool
}

func (v *validator) refuse(at Path, reason field.ErrorType, value any, format string, args ...any) *Refusal {
	v.refusals = append(v.refusals, Refusal{Path: at, Reason: reason, Value: value, Detail: fmt.Sprintf(format, args...)})
	return &v.refusals[len(v.refusals)-1]
}

func (v *validator) check(at Path, t *Type, value any) {
	if t == nil || t.constraints == nil || value == nil {
		return
	}
	if !t.Takes(values.KindOf(value), value) {
		if v.inAlternative {
			v.refuse(at, field.ErrorTypeTypeInvalid, value, "must be %s", t.Shape)
		}
		return
	}
	c := t.constraints()
	if len(c.Enum) > 0 && !v.checkEnum(at, c.Enum, value) {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		v.checkFields(at, t, value)
	case []any:
		v.checkItems(at, t, value)
	case string:
		v.checkSize(at, value, utf8.RuneCountInString(value), c.MinLength, c.MaxLength, "character")
		if c.pattern != nil && !c.pattern.MatchString(value) {
			v.refuse(at, field.ErrorTypeInvalid, value, "must match %s", c.Pattern)
		}
	case int, int64, float64:
		v.checkNumber(at, c, value)
	}
	v.checkAlternatives(at, t, value)
}

func (v *validator) checkEnum(at Path, enum []any, value any) bool {
	text := asJSON(value)
	if slices.ContainsFunc(enum, func(allowed any) bool { return asJSON(allowed) == text }) {
		return true
	}
	allowed, quoted := make([]string, len(enum)), make([]string, len(enum))
	for i, each := range enum {
		allowed[i], quoted[i] = fmt.Sprint(each), asJSON(each)
	}
	v.refuse(at, field.ErrorTypeNotSupported, value, "must be one of %s", strings.Join(quoted, ", ")).Allowed = allowed
	return false
}

func (v *validator) checkNumber(at Path, c *Constraints, value any) {
	beyond := func(relation string, bound *float64) {
		v.refuse(at, field.ErrorTypeInvalid, value, "must be %s %s", relation, asJSON(*bound))
	}
	switch number := cast.ToFloat64(value); {
	case c.Minimum != nil && c.ExclusiveMinimum && number <= *c.Minimum:
		beyond("more than", c.Minimum)
	case c.Minimum != nil && number < *c.Minimum:
		beyond("at least", c.Minimum)
	case c.Maximum != nil && c.ExclusiveMaximum && number >= *c.Maximum:
		beyond("less than", c.Maximum)
	case c.Maximum != nil && number > *c.Maximum:
		beyond("at most", c.Maximum)
	case c.MultipleOf != nil && math.Abs(math.Remainder(number / *c.MultipleOf, 1)) > 1e-6:
		beyond("a multiple of", c.MultipleOf)
	}
}

func (v *validator) checkSize(at Path, value any, size int, least, most *float64, unit string) {
	count := func(bound *float64) string {
		if *bound == 1 {
			return "1 " + unit
		}
		return asJSON(*bound) + " " + unit + "s"
	}
	tooLarge := field.ErrorTypeTooMany
	if _, isText := value.(string); isText {
		tooLarge = field.ErrorTypeTooLong
	}
	if least != nil && float64(size) < *least {
		v.refuse(at, field.ErrorTypeInvalid, value, "must have at least %s", count(least))
	} else if most != nil && float64(size) > *most {
		v.refuse(at, tooLarge, value, "must have at most %s", count(most))
	}
}

func (v *validator) checkFields(at Path, t *Type, object map[string]any) {
	c := t.constraints()
	for _, name := range c.Required {
		_, written := object[name]
		if own := t.part(name).Constraints(); object[name] == nil && own.Default == nil && (!written || !own.Nullable) {
			v.refuse(at.Key(name), field.ErrorTypeRequired, nil, "is required")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		part := t.part(name)
		if object[name] == nil && refusesNull(part) && !v.inAlternative && !slices.Contains(c.Required, name) {
			// A create drops the null. Server-side apply keeps it for validation to find.
			v.refuse(at.Key(name), field.ErrorTypeTypeInvalid, nil, "must be %s, not null", part.Shape).ApplyOnly = true
		}
		v.check(at.Key(name), part, object[name])
	}
	if c.MinProperties != nil || c.MaxProperties != nil {
		v.checkSize(at, object, len(t.stored(object)), c.MinProperties, c.MaxProperties, "field")
	}
}

func refusesNull(t *Type) bool {
	c := t.Constraints()
	return !c.Nullable && c.Default == nil && t.Shape != Any
}

func (v *validator) checkItems(at Path, t *Type, items []any) {
	c, elem, seen := t.constraints(), t.elem(), map[string]bool{}
	v.checkSize(at, items, len(items), c.MinItems, c.MaxItems, "item")
	for i, item := range items {
		if item == nil && refusesNull(elem) && !v.inAlternative {
			v.refuse(at.Item(i), field.ErrorTypeTypeInvalid, nil, "must be %s, not null", elem.Shape)
		}
		v.check(at.Item(i), elem, item)
		identity, what := item, "an earlier item"
		if object, ok := item.(map[string]any); ok && c.itemKeys != nil {
			keys := elem.stored(object)
			maps.DeleteFunc(keys, func(name string, _ any) bool { return !slices.Contains(c.itemKeys, name) })
			identity, what = keys, "the "+strings.Join(c.itemKeys, " and ")+" of an earlier item"
		} else if !c.isSet {
			continue
		}
		text := asJSON(identity)
		if seen[text] {
			v.refuse(at.Item(i), field.ErrorTypeDuplicate, identity, "repeats %s", what)
		}
		seen[text] = true
	}
}

// part is Field for validation, which also looks into the fields that a type of any shape names.
func (t *Type) part(name string) *Type {
	if t.Shape != Any || t.fields == nil {
		return t.Field(name)
	}
	if part, ok := t.fields()[name]; ok {
		return part()
	}
	return nil
}

// stored returns a copy of an object as the server validates it: without its nulls, and with its defaults.
func (t *Type) stored(object map[string]any) map[string]any {
	stored := maps.Clone(object)
	maps.DeleteFunc(stored, func(name string, value any) bool { return value == nil && !t.part(name).Constraints().Nullable })
	for _, name := range t.Fields() {
		_, written := stored[name]
		if value := t.part(name).Constraints().Default; !written && value != nil {
			stored[name] = value
		}
	}
	return stored
}
