package apiserver

import (
	"cmp"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// maxErrors bounds the errors of one object that are traced to their fields, in decoding and again in validation.
const maxErrors = 200

// refuseAll adds the errors of validation, each at the fields that it is about.
func (r *request) refuseAll(errs field.ErrorList) {
	// Validation walks maps, so its order differs from run to run.
	slices.SortStableFunc(errs, func(a, b *field.Error) int {
		return cmp.Or(strings.Compare(a.Field, b.Field), strings.Compare(show(scalarOf(a.BadValue)), show(scalarOf(b.BadValue))))
	})
	// Entries of a map that hold the same wrong text give the same error, which leads to them all.
	seen := map[string]bool{}
	for _, err := range errs {
		if id := err.Origin + err.Error(); !seen[id] && len(seen) < maxErrors && r.Minor >= checkedSince(err) && !isEcho(err, errs) {
			seen[id] = true
			for _, refusal := range r.refusalsOf(err) {
				r.refuse(refusal)
			}
		}
	}
}

// isEcho reports whether an error only says again that a workload's selector is at fault, or the port that a target port defaults to.
func isEcho(err *field.Error, all field.ErrorList) bool {
	port, isTarget := strings.CutSuffix(err.Field, ".targetPort")
	isOfSelector := strings.HasPrefix(err.Detail, "invalid label selector") || strings.Contains(err.Detail, "does not match template")
	return (isTarget || isOfSelector) && slices.ContainsFunc(all, func(other *field.Error) bool {
		return isOfSelector && other != err && strings.HasPrefix(other.Field, "spec.selector") ||
			isTarget && other.Field == port+".port" && other.Detail == err.Detail
	})
}

func (r *request) refusalsOf(err *field.Error) []Refusal {
	refusal := Refusal{Path: r.resolve(err.Field), Cause: causeOf(err), Allowed: allowedBy(err), Message: err.Error()}
	offender := scalarOf(err.BadValue)
	if name := PathOf("metadata", "name"); r.kind == "Job" && err.Field == "spec.template.labels" {
		if value, _ := At(r.object, name); value == offender {
			refusal.Path = name // the server has copied it into the labels of the pods
		}
	}
	var refusals []Refusal
	for _, path := range r.narrow(refusal.Path, err, offender) {
		refusal.Path = path
		refusal.Value, _ = At(r.object, path)
		refusal.OfKey = len(path) > 0 && offender == path[len(path)-1].Key && TypeAt(r.t, path[:len(path)-1]).Shape == kubetypes.Map &&
			(refusal.Value != offender || strings.HasSuffix(err.Origin, "key"))
		refusal.Reason = reasonFor(refusal, err.Detail, offender)
		if since := checkedSince(err); since > 0 {
			refusal.Reason += " (since Kubernetes 1." + strconv.Itoa(since) + ")"
		}
		refusals = append(refusals, refusal)
	}
	return refusals
}

// resolve finds the field that validation names. Its paths are those of the server's internal types, which
// now and then leave out a level (spec.template.labels), or spell a name in their own way.
func (r *request) resolve(name string) Path {
	var path Path
	all := words(name)
	for i, word := range all {
		t := TypeAt(r.t, path)
		// The key of a label or an annotation is now and then written with no brackets.
		if _, ok := At(r.object, path.Key(strings.Join(all[i:], "."))); ok && t.Shape == kubetypes.Map {
			return path.Key(strings.Join(all[i:], "."))
		}
		if index, err := strconv.Atoi(word); err == nil && t.Shape == kubetypes.List {
			path = path.Item(index)
		} else if steps := fieldsFor(t, word); steps != nil {
			path = append(path, steps...)
		} else {
			break
		}
	}
	// The server copies these two fields into others before it validates.
	if _, ok := At(r.object, path); !ok {
		for _, origin := range []Path{renamed(path, "data", "stringData"), renamed(path[:min(len(path), 2)], "clusterIPs", "clusterIP")} {
			if _, ok := At(r.object, origin); ok && len(origin) > 1 && !hasPrefix(path, origin) {
				return origin
			}
		}
	}
	return path
}

// words splits a.b[0].c[d.e] into a, b, 0, c and d.e.
func words(name string) []string {
	var found []string
	for name != "" {
		var word string
		if rest, bracketed := strings.CutPrefix(name, "["); bracketed {
			word, name, _ = strings.Cut(rest, "]")
		} else if end := strings.IndexAny(name, ".["); end >= 0 {
			word, name = name[:end], name[end:]
		} else {
			word, name = name, ""
		}
		found, name = append(found, word), strings.TrimPrefix(name, ".")
	}
	return found
}

// fieldsFor returns the steps from a type to the field that a word names, or nil if there is none.
func fieldsFor(t *kubetypes.Type, word string) Path {
	if t.Shape != kubetypes.Any && t.Field(word) != nil {
		return Path{}.Key(word)
	}
	for _, name := range t.Fields() {
		if strings.EqualFold(name, word) {
			return Path{}.Key(name)
		}
	}
	for _, level := range []string{"metadata", "spec", "requests"} {
		if t.Shape == kubetypes.Object && t.Field(level).Field(word) != nil {
			return Path{}.Key(level).Key(word)
		}
	}
	return nil
}

func renamed(path Path, from, to string) Path {
	path = slices.Clone(path)
	if i := slices.IndexFunc(path, func(step Step) bool { return step.Key == from }); i >= 0 {
		path[i].Key = to
	}
	return path
}

// narrow returns the entries that an error is about, where it names only their collection, as it does for labels.
func (r *request) narrow(path Path, err *field.Error, offender any) []Path {
	collection, _ := At(r.object, path)
	var found []Path
	var search func(at Path, value any)
	search = func(at Path, value any) {
		for inner, part := range parts(at, value) {
			key := inner[len(inner)-1].Key
			if part == offender && !strings.HasSuffix(err.Origin, "key") || key == offender && !strings.HasSuffix(err.Origin, "value") {
				found = append(found, inner)
			}
			search(inner, part)
		}
	}
	if offender != nil && offender != "" && err.Type != field.ErrorTypeTooMany {
		search(path, collection)
	}
	if len(found) > 1 && TypeAt(r.t, path).Shape == kubetypes.List {
		// The error names the field of an item without its index, as in volumeMounts.subPath.
		found = slices.DeleteFunc(found, func(p Path) bool { return !strings.HasSuffix(err.Field, "."+p[len(p)-1].Key) })
		if len(found) > 0 {
			return found
		}
	}
	if len(found) == 0 || len(found) > 1 && TypeAt(r.t, path).Shape != kubetypes.Map {
		return []Path{path}
	}
	return found
}

// scalarOf returns the value that an error quotes as Parse would, or nil if it is no scalar.
func scalarOf(bad any) any {
	switch v := reflect.Indirect(reflect.ValueOf(bad)); {
	case v.Kind() == reflect.String:
		return v.String()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.CanInt():
		return v.Int()
	}
	return nil
}

// parts yields the entries of a mapping, by key, or the items of a list.
func parts(at Path, value any) iter.Seq2[Path, any] {
	return func(yield func(Path, any) bool) {
		switch value := value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if !yield(at.Key(key), value[key]) {
					return
				}
			}
		case []any:
			for i, item := range value {
				if !yield(at.Item(i), item) {
					return
				}
			}
		}
	}
}
