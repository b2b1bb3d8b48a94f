package apiserver

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
)

// onlyApply ends the reason of a refusal that Helm 3 does not meet.
const onlyApply = ", which Helm 4's server-side apply refuses"

// listKeys returns the fields that identify an item of a list for server-side apply, by the name of the type that
// has the list. It knows only the lists of which validation takes a repeated item, and is nil for the others.
func listKeys(owner, list string) []string {
	switch owner + "." + list {
	case "Container.env", "PodSpec.imagePullSecrets", "ServiceAccount.secrets":
		return []string{"name"}
	case "Container.ports":
		return []string{"containerPort", "protocol"}
	case "PodSpec.hostAliases":
		return []string{"ip"}
	}
	return nil
}

// checkApply finds the items that server-side apply cannot tell apart, and so cannot merge.
func (r *request) checkApply(at Path, t *kubetypes.Type, value any) {
	switch value := value.(type) {
	case []any:
		if t.Elem() != nil && t.Elem().Shape == kubetypes.Object {
			for i, item := range value {
				r.checkApply(append(at, Step{Key: "[]", Index: i}), t.Elem(), item)
			}
		}
	case map[string]any:
		for _, name := range holdersOfLists {
			if part := value[name]; part != nil && t.Shape == kubetypes.Object && t.Field(name) != nil {
				path := append(at, Step{Key: name, Index: -1}) //nolint:gocritic // at is a stack, and is copied where it is kept
				if keys := listKeys(t.Name, name); keys != nil {
					items, _ := part.([]any)
					r.checkItems(path, items, keys)
				} else {
					r.checkApply(path, t.Field(name), part)
				}
			}
		}
	}
}

// holdersOfLists names those lists, and the fields on the way to them.
var holdersOfLists = [...]string{
	"spec", "jobTemplate", "template", "initContainers", "containers", "env", "ports", "imagePullSecrets", "hostAliases", "secrets",
}

func (r *request) checkItems(at Path, items []any, keys []string) {
	seen := make(map[[2]any]bool, len(items))
	for i, item := range items {
		table, _ := item.(map[string]any)
		var id [2]any
		for k, key := range keys {
			if id[k] = table[key]; key == "protocol" {
				id[k] = cmp.Or(id[k], any("TCP"))
			}
		}
		refusal := Refusal{Value: id[0], ServerSide: true}
		switch {
		case item == nil:
			refusal.Path, refusal.Cause, refusal.Reason = slices.Clone(at).Item(i), Invalid, "the item is null"
			refusal.Message = fmt.Sprintf(".%s: element %d: associative list with keys may not have a null element", at, i)
		case seen[id]:
			refusal.Path, refusal.Cause = slices.Clone(at).Item(i).Key(keys[0]), Repeated
			refusal.Reason = show(cmp.Or(id[0], any(""))) + " is there twice"
			refusal.Message = fmt.Sprintf(".%s: duplicate entries for key [%s=%s]", at, keys[0], show(cmp.Or(id[0], any(""))))
		default:
			seen[id] = true
			continue
		}
		refusal.Reason += onlyApply
		r.refuse(refusal)
	}
}
