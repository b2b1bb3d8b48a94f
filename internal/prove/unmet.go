package prove

import (
	"maps"
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/rules/lint"
)

// maxLeftOut bounds the failing templates that the proof of a reference leaves out.
const maxLeftOut = 12

// findUnmet renders the whole release, and looks for the claim's reference among those that find nothing in it.
// The answer is zero when it is not there.
func (t *trial) findUnmet(plain *output) answer {
	rendered, whole, err := t.renderOthers()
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
	isClaimed := func(f refs.Fault) bool {
		// The path of an item of a List starts above the object.
		path := f.Path.Keys()
		return f.Cause == t.claim.Unmet && f.From < len(objects) && slices.Equal(path, t.claim.Path[max(len(t.claim.Path)-len(path), 0):]) &&
			(t.claim.Expect == "" || t.claim.Expect == f.Name || t.claim.Expect == f.Part)
	}
	for _, f := range append(render.Dangling(), render.OutOfOrder(inCRDs)...) {
		if isClaimed(f) {
			return confirmed(lint.StageOutput, f.Path.String()+": "+f.String())
		}
	}
	if slices.ContainsFunc(render.LeftToMakers(), isClaimed) {
		return unproven("the render lacks the object, but has a custom resource or a Job that may make it")
	}
	if !whole {
		return unproven("the render stops elsewhere, and nothing shows without the templates that fail")
	}
	return answer{}
}

// renderOthers renders the manifests beside the target. One that fails is left out, unless it has a related place.
func (t *trial) renderOthers() (rendered map[string]string, whole bool, err error) {
	j := job{release: t.release, detours: t.detours}
	for _, f := range t.release.files {
		if f != t.target && f.isManifest() {
			j.targets = append(j.targets, f)
		}
	}
	for left := 0; ; left++ {
		if rendered, err = j.run(); err == nil {
			return rendered, left == 0, nil
		}
		i := slices.Index(j.targets, j.named(failingFile(), err.Error()))
		if i < 0 || left == maxLeftOut || slices.ContainsFunc(t.claim.Related, j.targets[i].holds) {
			return nil, false, err
		}
		j.targets = slices.Delete(j.targets, i, i+1)
	}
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
