package gitops

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
)

// unapplied is a patch of a Kustomization that may change the values of a release, and that the search does not apply.
type unapplied struct {
	node
	// body is the patch itself.
	body string
}

// unappliedPatches returns the patches that are written inline, and the JSON patches in files.
func (r *repository) unappliedPatches() (patches []unapplied) {
	for _, m := range r.manifests {
		if m.kind != kustomization && m.kind != fluxKustomization {
			continue
		}
		for _, patch := range slices.Concat(m.get("patches").items(), m.get("patchesJson6902").items(), m.get("spec", "patches").items()) {
			text := patch.text("patch")
			if path := filepath.Join(m.dir(), filepath.FromSlash(patch.text("path"))); patch.get("target").exists() && !r.seen[path] && isFile(path) {
				if file, err := (values.Flags{}).ReadFile(path); err == nil {
					text = file.Text
				}
			}
			if slices.ContainsFunc([]string{"values", "valueFiles", "parameters"}, func(key string) bool { return strings.Contains(text, key) }) {
				patches = append(patches, unapplied{patch, text})
			}
		}
	}
	return patches
}

// mayChange reports whether the patch is aimed at a manifest. With no target, its own kind and name say so.
func (p unapplied) mayChange(m manifest) bool {
	target := p.get("target")
	if !target.exists() {
		words := strings.Fields(strings.NewReplacer(`"`, " ", "'", " ", ",", " ", "}", " ").Replace(p.body))
		return slices.Contains(words, m.text("kind")) && slices.Contains(words, m.name())
	}
	matches := func(pattern, text string) bool {
		matched, _ := regexp.MatchString("^(?:"+pattern+")$", text) // Kustomize refuses a bad pattern.
		return pattern == "" || matched
	}
	return matches(target.text("kind"), m.text("kind")) && matches(target.text("name"), m.name())
}
