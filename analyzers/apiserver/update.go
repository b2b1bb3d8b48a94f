package apiserver

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"
	strictjson "sigs.k8s.io/json"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// Update returns the reasons to refuse `helm upgrade` from one object to another of the same kind and name.
// They are those of Create, and with the cause Immutable those that only the update meets. An Immutable refusal
// stands at the innermost field that differs, which either object may lack. Where the old object cannot be
// created, no cluster has it, and nothing is immutable.
func (s Server) Update(old, object map[string]any) []Refusal {
	refusals := s.Create(object)
	before, after := s.receive(old), s.receive(object)
	k, oldKind := linkedKinds()[kindID{after.apiVersion, after.kind}], linkedKinds()[kindID{before.apiVersion, before.kind}]
	if k == nil || oldKind == nil || before.kind != after.kind {
		return refusals
	}
	stored := before.store(oldKind)
	if stored == nil {
		return refusals
	}
	live := k.served(stored)
	after.decode()
	after.object = s.merge(before.object, after.object, live, kubetypes.New(after.apiVersion, after.kind))
	if after.decode(); after.typed == nil {
		return refusals
	}
	updated, err := after.internal(k)
	if err != nil {
		return refusals
	}
	errs := k.update(updated, stored)
	after.refusals = refusals
	for _, err := range errs {
		after.refuseChange(err, live, k.served(updated))
	}
	return after.refusals
}

// store returns the object as the cluster keeps it, or nil if it is refused.
func (r *request) store(k *linkedKind) runtime.Object {
	if r.decode(); r.typed == nil {
		return nil
	}
	object, err := r.internal(k)
	if err != nil || len(k.create(object)) > 0 {
		return nil
	}
	return object
}

// served returns an internal object as a client reads it.
func (k *linkedKind) served(object runtime.Object) map[string]any {
	typed, err := k.scheme().ConvertToVersion(object, k.version)
	if err != nil {
		return nil
	}
	served, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	return served
}

// merge returns the live object with the changes between two manifests, so what the server filled in stays.
// Lists that cannot be merged, as with a repeated key, are for Create to refuse: the new manifest stands for the result.
func (s Server) merge(old, object, live map[string]any, typed any) map[string]any {
	schema, err := strategicpatch.NewPatchMetaFromStruct(typed)
	if err != nil {
		return object
	}
	var documents [3][]byte
	for i, each := range []map[string]any{old, object, live} {
		documents[i], _ = json.Marshal(each)
	}
	data, err := strategicpatch.CreateThreeWayMergePatch(documents[0], documents[1], documents[2], schema, true)
	var patch map[string]any
	if err != nil || strictjson.UnmarshalCaseSensitivePreserveInts(data, &patch) != nil {
		return object
	}
	if s.ServerSide {
		keepUnowned(patch)
	}
	merged, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(runtime.DeepCopyJSON(live), patch, schema)
	if err != nil {
		return object
	}
	return merged
}

// keepUnowned makes a patch leave what the server filled in beside a field that changes, as server-side apply does.
func keepUnowned(patch any) {
	if table, ok := patch.(map[string]any); ok {
		delete(table, "$retainKeys")
	}
	for _, part := range parts(nil, patch) {
		keepUnowned(part)
	}
}

// refuseChange adds an error of an update, unless the new object has it by itself.
func (r *request) refuseChange(err *field.Error, live, updated map[string]any) {
	if r.Minor < checkedSince(err) {
		return
	}
	refusal := r.refusalsOf(err)[0]
	if slices.ContainsFunc(r.refusals, func(other Refusal) bool {
		return other.Cause != Immutable && (other.Message == refusal.Message || slices.Equal(other.Path, refusal.Path))
	}) {
		return
	}
	if r.kind == "Service" && len(refusal.Path) > 1 && refusal.Path[1].Key == "clusterIPs" {
		refusal.Path = refusal.Path[:1].Key("clusterIP")
	}
	if r.kind == "PersistentVolumeClaim" && len(refusal.Path) == 1 {
		// The size may grow, so it is not what a refusal of the whole spec is about.
		size := PathOf("spec", "resources", "requests")
		requests, _ := At(live, size)
		updated, _ = replaced(updated, size, requests).(map[string]any)
	}
	before, _ := At(live, refusal.Path)
	after, _ := At(updated, refusal.Path)
	if !reflect.DeepEqual(before, after) {
		refusal.Path = difference(refusal.Path, before, after)
		refusal.Reason = "it cannot be changed"
		if strings.Contains(err.Detail, "can not be less than") {
			refusal.Reason = "it cannot shrink"
		}
	} else if refusal.Cause == Forbidden {
		refusal.Reason += ", and stays from the installed object"
	}
	refusal.Cause, refusal.OfKey, refusal.Message = Immutable, false, firstLine(refusal.Message)
	refusal.Value, _ = At(updated, refusal.Path)
	if !slices.ContainsFunc(r.refusals, func(other Refusal) bool { return slices.Equal(other.Path, refusal.Path) }) {
		r.refusals = append(r.refusals, refusal)
	}
}

// difference returns the first of the innermost places at which two unequal values differ.
func difference(at Path, before, after any) Path {
	if before == nil || after == nil {
		return at
	}
	for _, sides := range [][2]any{{after, before}, {before, after}} {
		for step, part := range parts(nil, sides[0]) {
			if other, _ := At(sides[1], step); !reflect.DeepEqual(part, other) {
				return difference(slices.Concat(at, step), part, other)
			}
		}
	}
	return at
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
