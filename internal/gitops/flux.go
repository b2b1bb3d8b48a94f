package gitops

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/release"
	"github.com/chartlint/chartlint/internal/setting"
)

// readFlux adds the release of a HelmRelease.
func (r *repository) readFlux(m manifest) {
	spec := m.get("spec")
	d := r.newDraft(m, fluxName(m), cmp.Or(spec.text("targetNamespace"), m.namespace()))
	d.release.SkipSchema = spec.isTrue("install", "disableSchemaValidation")
	if !d.findFluxChart(spec) {
		return
	}
	var targeted []*setting.Layer
	for _, ref := range spec.get("valuesFrom").items() {
		targeted = append(targeted, d.addReference(ref)...)
	}
	d.addInline(spec.get("values"))
	d.release.Layers = append(d.release.Layers, targeted...)
	if spec.get("postRenderers").exists() {
		d.notify(spec.get("postRenderers").Key, "%s is checked as it is before its postRenderers", m.name())
	}
	d.finish()
}

// fluxName returns the name that Flux gives a release. It shortens one that Helm would refuse for its length.
func fluxName(m manifest) string {
	const limit, kept, hashed = 53, 40, 12
	name := m.name()
	if target := m.text("spec", "targetNamespace"); target != "" {
		name = target + "-" + name
	}
	if name = cmp.Or(m.text("spec", "releaseName"), name); len(name) > limit {
		name = name[:kept] + "-" + fmt.Sprintf("%x", sha256.Sum256([]byte(name)))[:hashed]
	}
	return name
}

// referred returns the source that a reference names, or the zero manifest.
func (d *draft) referred(ref node) manifest {
	i := nearest(d.manifests, d.from, kind(fluxSource+ref.text("kind")), ref.text("name"), cmp.Or(ref.text("namespace"), d.from.namespace()))
	if i < 0 {
		return manifest{}
	}
	return d.manifests[i]
}

// findFluxChart sets the release's chart, and reports whether it is at hand.
func (d *draft) findFluxChart(spec node) (ok bool) {
	template, ref := spec.get("chart", "spec"), spec.get("chartRef")
	if ref.exists() {
		from := d.referred(ref)
		if template = from.get("spec"); ref.text("kind") != "HelmChart" || !from.exists() {
			d.release.Chart, ok = d.stored(artifact(ref, template))
			return ok
		}
	}
	name, sourceRef := template.get("chart"), template.get("sourceRef")
	root := ""
	switch sourceKind := sourceRef.text("kind"); {
	case name.text() == "":
		d.notify(d.from.at, "%s names no chart and patches no HelmRelease that was found, so it is not checked", d.from.name())
	case sourceKind == "GitRepository" || sourceKind == "Bucket" || strings.HasPrefix(name.text(), "."):
		if root, ok = d.findInRepository(name.text()); !ok {
			d.release.Chart, ok = d.unpublished(name.text(), name.Key)
		}
	default:
		url := d.referred(sourceRef).text("spec", "url")
		d.release.Chart, ok = d.stored(published{name.text(), strings.TrimPrefix(template.text("version"), "*"), url, name.Key})
	}
	if ok {
		d.addValuesFiles(template, root)
	}
	return ok
}

// artifact returns the chart of an OCIRepository, given the reference to it and its spec, which may be absent.
func artifact(ref, spec node) published {
	p := published{name: ref.text("name"), at: ref.Key}
	if url := strings.TrimSuffix(spec.text("url"), "/"); url != "" {
		p.url, p.name = path.Split(url)
	}
	// A registry has no plus sign in a tag, and a tag that is no version says nothing of the chart's.
	if tag := strings.ReplaceAll(spec.text("ref", "tag"), "_", "+"); strings.ContainsAny(tag, "0123456789") && strings.Contains(tag, ".") {
		p.versions = tag
	}
	p.versions = cmp.Or(spec.text("ref", "semver"), p.versions)
	return p
}

// addValuesFiles adds the files that take the place of the chart's values.yaml. Their paths start at the root of the source.
func (d *draft) addValuesFiles(template node, root string) {
	files := template.get("valuesFiles").items()
	if old := template.get("valuesFile"); old.text() != "" {
		files = slices.Insert(files, 0, node{values.Written{Known: values.Known{Value: "values.yaml", Key: old.Key}}}, old)
	}
	for _, item := range files {
		name, path := item.text(), filepath.Join(root, filepath.FromSlash(item.text()))
		isOwn := path == filepath.Join(d.release.Chart, "values.yaml") || root == "" && filepath.Base(name) == "values.yaml"
		switch {
		case isOwn && len(d.release.Layers) == 0:
			continue // The defaults stay in force.
		case item.Key == files[0].Key:
			d.release.Defaults = release.Replaced
		}
		switch {
		case root != "" && source.Within(root, path) && isFile(path):
			d.addFile(path)
		case root == "" && d.addFromChart(name, ""), template.isTrue("ignoreMissingValuesFiles"):
		case root == "" && chart.IsChart(d.release.Chart):
			d.lacks(item.Key, name) // The path starts at the root of another repository.
		default:
			d.missFile(item)
		}
	}
}

// addReference adds the values of a ConfigMap or a Secret, if the repository has it.
// It returns the layer of one with a targetPath, which comes after the inline values.
func (d *draft) addReference(ref node) []*setting.Layer {
	key, isSecret := cmp.Or(ref.text("valuesKey"), "values.yaml"), ref.text("kind") == "Secret"
	if target := ref.text("targetPath"); target != "" {
		held, text, ok := d.entryOf(ref, key)
		if !ok {
			d.lacks(ref.Key, fmt.Sprintf("%s %s", ref.text("kind"), ref.text("name")))
			return nil
		}
		flags := values.Flags{Set: []string{target + "=" + text}}
		if bare := strings.Trim(text, `"'`); len(bare)+2 == len(text) {
			flags = values.Flags{SetString: []string{target + "=" + bare}}
		}
		return []*setting.Layer{d.assignment(held.Key, held.Span, flags, isSecret)}
	}
	var l *setting.Layer
	if path, ok := d.generatedFrom(ref, key); ok {
		l = d.addFile(path)
	} else if held, text, ok := d.entryOf(ref, key); ok {
		l = embedded(held, text)
		d.add(l)
	} else {
		d.lacks(ref.Key, fmt.Sprintf("%s %s", ref.text("kind"), ref.text("name")))
	}
	if l != nil {
		l.Secret = isSecret
	}
	// The line, and the parser's words, would show what is in the Secret.
	if l != nil && isSecret && l.Problem != nil {
		l.Problem = &values.Problem{Span: ref.Key, Message: fmt.Sprintf("%s of this Secret is not a YAML map: see its line %d", key, l.Problem.Span.From().Line)}
	}
	return nil
}

// entryOf returns one entry of the ConfigMap or Secret that a reference names, if the repository has it in the clear.
func (d *draft) entryOf(ref node, key string) (held node, text string, ok bool) {
	i := nearest(d.manifests, d.from, kind("/"+ref.text("kind")), ref.text("name"), d.from.namespace())
	if i < 0 || d.manifests[i].get("sops").exists() {
		return node{}, "", false
	}
	object := d.manifests[i]
	if held = object.get("stringData", key); held.exists() {
		return held, held.text(), true
	}
	if held = object.get("data", key); ref.text("kind") != "Secret" {
		return held, held.text(), held.exists()
	}
	data, err := base64.StdEncoding.DecodeString(held.text())
	return held, string(data), held.exists() && err == nil
}

// generatedFrom returns the file from which Kustomize makes one entry of the ConfigMap that a reference names.
// A Secret's is left alone, as it is most often encrypted.
func (d *draft) generatedFrom(ref node, key string) (string, bool) {
	fileOf := func(m manifest) string {
		for _, generator := range m.get("configMapGenerator").items() {
			for _, entry := range generator.get("files").texts() {
				name, file, renamed := strings.Cut(entry, "=")
				if !renamed {
					name, file = path.Base(entry), entry
				}
				if generator.text("name") == ref.text("name") && name == key {
					return filepath.Join(m.dir(), filepath.FromSlash(file))
				}
			}
		}
		return ""
	}
	i := nearestOf(d.manifests, d.from, func(m manifest) bool { return m.kind == kustomization && fileOf(m) != "" })
	if i < 0 || ref.text("kind") != "ConfigMap" {
		return "", false
	}
	return fileOf(d.manifests[i]), isFile(fileOf(d.manifests[i]))
}
