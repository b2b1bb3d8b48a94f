package kubetypes

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checkAlternatives checks allOf, anyOf, oneOf and not.
func (v *validator) checkAlternatives(at Path, t *Type, value any) {
	c := t.constraints()
	if c.allOf == nil && c.anyOf == nil && c.oneOf == nil && c.not == nil {
		return
	}
	value = t.storedWhole(value)
	for _, each := range c.allOf {
		v.refusals = append(v.refusals, refusalsOf(at, each, value)...)
	}
	if c.anyOf != nil && len(holding(c.anyOf, value)) == 0 {
		v.refuseAll(at, c.anyOf, value)
	}
	if holds := holding(c.oneOf, value); c.oneOf != nil && len(holds) == 0 {
		v.refuseAll(at, c.oneOf, value)
	} else if len(holds) > 1 {
		v.refuseSeveral(at, holds, value)
	}
	if c.not != nil && len(refusalsOf(at, c.not, value)) == 0 {
		v.refuse(at, NoAlternative, value, "has a form that its definition forbids")
	}
}

// storedWhole is stored at every depth, for alternatives, which know nothing of defaults.
func (t *Type) storedWhole(value any) any {
	if t == nil || t.constraints == nil {
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		stored := t.stored(value)
		for name, part := range stored {
			stored[name] = t.part(name).storedWhole(part)
		}
		return stored
	case []any:
		stored := make([]any, len(value))
		for i, item := range value {
			stored[i] = t.Elem().storedWhole(item)
		}
		return stored
	}
	return value
}

func refusalsOf(at Path, alternative *Type, value any) []Refusal {
	v := validator{inAlternative: true}
	v.check(at, alternative, value)
	return v.refusals
}

func holding(alternatives []*Type, value any) []*Type {
	return slices.DeleteFunc(slices.Clone(alternatives), func(t *Type) bool { return len(refusalsOf(nil, t, value)) > 0 })
}

// distinguishing returns the one field that each alternative requires, or nil if they are not of that common form.
func distinguishing(alternatives []*Type) []string {
	var names []string
	for _, t := range alternatives {
		required := t.Constraints().Required
		if len(required) != 1 || t.fields == nil || len(t.fields()) > 0 {
			return nil
		}
		names = append(names, required[0])
	}
	return names
}

func (v *validator) refuseAll(at Path, alternatives []*Type, value any) {
	if names := distinguishing(alternatives); names != nil {
		v.refuse(at, NoAlternative, value, "needs one of %s", strings.Join(names, ", "))
	} else {
		v.refuse(at, NoAlternative, value, "has none of the forms that its definition allows")
	}
}

func (v *validator) refuseSeveral(at Path, holds []*Type, value any) {
	object, isObject := value.(map[string]any)
	if names := distinguishing(holds); names != nil && isObject {
		v.refuse(at.Key(names[1]), field.ErrorTypeForbidden, object[names[1]], "may not be set beside %s", names[0])
	} else {
		v.refuse(at, NoAlternative, value, "has several forms, of which its definition allows one at a time")
	}
}
