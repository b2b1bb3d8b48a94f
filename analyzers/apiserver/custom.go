package apiserver

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// maxPattern bounds the length of a detail that quotes a pattern. A longer one explains nothing.
const maxPattern = 160

// validateCustom checks a custom resource against the schema of its definition.
func (r *request) validateCustom() {
	for _, found := range r.Schemas.Validate(r.object) {
		refusal := Refusal{Path: found.Path, Allowed: found.Allowed, Message: found.String(), ServerSide: found.ApplyOnly}
		refusal.Cause = causeOf(&field.Error{Type: found.Reason})
		refusal.Value, _ = At(r.object, found.Path)
		refusal.Reason = show(refusal.Value) + " " + found.Detail
		switch {
		case found.Reason == kubetypes.NotServed:
			refusal.Cause, refusal.Reason = Unserved, found.Detail
		case found.Reason == kubetypes.NoAlternative:
			refusal.Cause = Mismatched
		case found.Allowed != nil:
			refusal.Reason = show(refusal.Value) + " must be " + oneOf(found.Allowed)
		case len(found.Detail) > maxPattern:
			refusal.Reason = show(refusal.Value) + " does not match the pattern in the definition of " + r.kind
		case found.ApplyOnly:
			refusal.Reason = "it is null" + onlyApply
		}
		if r.ServerSide || !found.ApplyOnly {
			r.refuse(refusal)
		}
	}
}
