package prove

import (
	"maps"
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/rules/lint"
)

// findUnmet renders the whole release, and looks for the claim's reference among those that find nothing in it.
// The answer is zero when it is not there.
func (t *trial) findUnmet(plain *output) answer {
	var others []*file
	for _, f := range t.release.files {
		if f != t.target && f.isManifest() {
			others = append(others, f)
		}
	}
	rendered, err := job{release: t.release, targets: others, detours: t.detours}.run()
	if err != nil {
		return unproven("the render stops elsewhere: " + err.Error())
	}
	// The objects that the place prints come first.
	var objects, rest []map[string]any
	marked, marks := t.marked(plain)
	for i, d := range plain.documents {
		found, err := objectsIn(d)
		switch {
		case err != nil:
			return unproven("the output is not YAML")
		case marks == nil || i < len(marked.documents) && slices.ContainsFunc(marks, marked.documents[i].overlaps):
			objects = append(objects, found...)
		default:
			rest = append(rest, found...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		for _, d := range splitDocuments(rendered[name]) {
			found, err := objectsIn(d)
			if err != nil {
				return unproven("the output of " + name + " is not YAML")
			}
			rest = append(rest, found...)
		}
	}
	render := refs.NewRender(slices.Concat(objects, rest), t.release.options.Namespace)
	inCRDs := func(apiVersion, kind string) bool {
		d := t.schemas.Definition(apiVersion, kind)
		return d != nil && d.Origin == kubetypes.InCRDs
	}
	for _, f := range append(render.Dangling(), render.OutOfOrder(inCRDs)...) {
		// The path of an item of a List starts above the object.
		path := f.Path.Keys()
		if f.Cause == t.claim.Unmet && f.From < len(objects) && slices.Equal(path, t.claim.Path[max(len(t.claim.Path)-len(path), 0):]) &&
			(t.claim.Expect == "" || t.claim.Expect == f.Name || t.claim.Expect == f.Part) {
			return confirmed(lint.StageOutput, f.Path.String()+": "+f.String())
		}
	}
	return answer{}
}

// objectsIn returns the object of a document, or the items of a List.
func objectsIn(d document) ([]map[string]any, error) {
	object, err := apiserver.Parse([]byte(d.text))
	if err != nil || object == nil {
		return nil, err
	}
	items, isList := object["items"].([]any)
	if !isList || object["kind"] != "List" {
		return []map[string]any{object}, nil
	}
	var objects []map[string]any
	for _, item := range items {
		if item, ok := item.(map[string]any); ok {
			objects = append(objects, item)
		}
	}
	return objects, nil
}
