package prove

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/rules/lint"
)

// identity is what no two objects in a cluster share.
type identity struct{ group, kind, namespace, name string }

func (t *trial) identify(h head) identity {
	id := identity{h.APIVersion[:max(strings.IndexByte(h.APIVersion, '/'), 0)], h.Kind, "", h.Metadata.Name}
	if !kubetypes.ClusterScoped(h.APIVersion, h.Kind) {
		id.namespace = cmp.Or(h.Metadata.Namespace, t.release.options.Namespace)
	}
	return id
}

// findDuplicate never refutes, as the other object may be in a template that was not rendered.
func (t *trial) findDuplicate(plain *output) answer {
	counts := map[identity]int{}
	for _, d := range plain.documents {
		counts[t.identify(d.head)]++
	}
	marked, marks := t.marked(plain)
	find := func() (answer, bool) {
		for _, d := range marked.documents {
			if id := t.identify(d.head); id.name != "" && counts[id] > 1 && slices.ContainsFunc(marks, d.overlaps) {
				return confirmed(lint.StageSchema, fmt.Sprintf("%s: %s %q is rendered %d times", lint.DuplicateResource, id.kind, id.name, counts[id])), true
			}
		}
		return unproven("no other object has the same kind, namespace and name"), false
	}
	if a, found := find(); found || marks == nil {
		return a
	}
	others, err := job{release: t.release, targets: t.otherManifests()}.run()
	if err != nil {
		return unproven("the render stops elsewhere: " + err.Error())
	}
	for _, text := range others {
		for _, d := range splitDocuments(text) {
			if yaml.Unmarshal([]byte(d.text), &d.head) == nil {
				counts[t.identify(d.head)]++
			}
		}
	}
	a, _ := find()
	return a
}

// otherManifests returns those with a related place, or else all but the target.
func (t *trial) otherManifests() []*file {
	var related, all []*file
	for _, f := range t.release.files {
		if f != t.target && f.isManifest() {
			all = append(all, f)
			if slices.ContainsFunc(t.claim.Related, f.holds) {
				related = append(related, f)
			}
		}
	}
	if related != nil {
		return related
	}
	return all
}
