package gitops

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
)

// isWhole reports whether a manifest says where its chart is from, as a Kustomize patch seldom does.
func (m manifest) isWhole() bool {
	spec := m.get("spec")
	if m.kind == helmRelease {
		return spec.get("chartRef").exists() || spec.text("chart", "spec", "chart") != "" && spec.get("chart", "spec", "sourceRef").exists()
	}
	return m.kind != application || spec.get("source", "repoURL").exists() || spec.get("sources").exists()
}

// withPatches returns the manifests that declare releases. One that is not whole is taken for a patch
// of its namesake, and the patches of one folder come back as one manifest, laid over that.
func (r *repository) withPatches() []manifest {
	declared := slices.DeleteFunc(slices.Clone(r.manifests), func(m manifest) bool { return !m.declaresRelease() })
	bases := slices.DeleteFunc(slices.Clone(declared), func(m manifest) bool { return !m.isWhole() })
	type overlay struct {
		base int
		dir  string
	}
	var patched []manifest
	index := map[overlay]int{}
	for _, patch := range slices.DeleteFunc(declared, manifest.isWhole) {
		key := overlay{nearest(bases, patch, patch.kind, patch.name(), patch.namespace()), patch.dir()}
		if key.base < 0 {
			patched = append(patched, patch)
			continue
		}
		i, ok := index[key]
		if !ok {
			i, index[key] = len(patched), len(patched)
			patched = append(patched, bases[key.base])
		}
		bases[key.base].patched = true
		m := &patched[i]
		m.Written, m.at, m.patched, m.repeats = merged(m.Written, patch.Written), patch.at, false, slices.Concat(m.repeats, patch.repeats)
	}
	return append(bases, patched...)
}

// merged applies a JSON merge patch, which is what Kustomize does to a custom resource.
func merged(base, patch values.Written) values.Written {
	if values.KindOf(base.Value) != values.Map || values.KindOf(patch.Value) != values.Map {
		return patch
	}
	parts := slices.Clone(base.Parts)
	for _, part := range patch.Parts {
		switch i := slices.IndexFunc(parts, func(other values.Written) bool { return other.Name == part.Name }); {
		case i >= 0 && part.Value == nil:
			parts = slices.Delete(parts, i, i+1)
		case i >= 0:
			parts[i] = merged(parts[i], part)
		case part.Value != nil:
			parts = append(parts, part)
		}
	}
	patch.Parts = parts
	return patch
}

// nearest returns the index of the object that one manifest means by a name, or -1 if there is none or no telling.
// Of several it is the one whose folder has most in common with the manifest's. A namespace is often left to Kustomize.
func nearest(among []manifest, from manifest, k kind, name, namespace string) int {
	return nearestOf(among, from, func(m manifest) bool {
		return m.kind == k && m.name() == name && (m.namespace() == namespace || m.namespace() == "" || namespace == "")
	})
}

func nearestOf(among []manifest, from manifest, matches func(manifest) bool) int {
	found, most := -1, -1
	for i, m := range among {
		if !matches(m) {
			continue
		}
		switch shared := sharedFolders(m.dir(), from.dir()); {
		case shared > most:
			found, most = i, shared
		case shared == most:
			found = -1
		}
	}
	return found
}

func sharedFolders(a, b string) (count int) {
	these, those := strings.Split(a+string(filepath.Separator), string(filepath.Separator)), strings.Split(b+string(filepath.Separator), string(filepath.Separator))
	for count < min(len(these), len(those)) && these[count] == those[count] {
		count++
	}
	return count
}
