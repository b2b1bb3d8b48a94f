package gitops

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
)

// kind is a group and a kind, as in helm.toolkit.fluxcd.io/HelmRelease.
type kind string

// The kinds that declare releases, and those that they refer to.
const (
	helmRelease       kind = "helm.toolkit.fluxcd.io/HelmRelease"
	application       kind = "argoproj.io/Application"
	applicationSet    kind = "argoproj.io/ApplicationSet"
	kustomization     kind = "kustomize.config.k8s.io/Kustomization"
	fluxKustomization kind = "kustomize.toolkit.fluxcd.io/Kustomization"
	fluxSource             = "source.toolkit.fluxcd.io/"
)

// manifest is one object of a file.
type manifest struct {
	node
	kind kind
	// at is the line of its kind.
	at      source.Span
	repeats []values.Repeat
	// patched is set for an object that a patch elsewhere adds to.
	patched bool
}

func (m manifest) name() string      { return m.text("metadata", "name") }
func (m manifest) namespace() string { return m.text("metadata", "namespace") }
func (m manifest) dir() string       { return filepath.Dir(m.at.File.Path) }

func (m manifest) declaresRelease() bool {
	return m.kind == helmRelease || m.kind == application || m.kind == applicationSet
}

var (
	// wanted matches the documents that are worth parsing, and declaring those that must parse.
	wanted = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`kind["']?\s*:\s*["']?(?:Helm(?:Release|Repository|Chart)|OCIRepository|Application|ConfigMap|Secret)|configMapGenerator:`)
	})
	declaring = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^kind\s*:\s*["']?(?:HelmRelease|Application)\b`)
	})
)

// The limits on one file of manifests.
const (
	maxDocuments = 10_000
	maxValues    = 500_000
)

// readManifests returns the objects of a file that may matter to a release. What does not parse,
// or is too large to, counts only if it declares a release or the user has named the file.
func readManifests(file *source.File, named bool) (manifests []manifest, problems []values.Problem, err error) {
	tooLarge := func(limit int, of string) error {
		if !named && !declaring().MatchString(file.Text) {
			return nil
		}
		return fmt.Errorf("%s: too large: it has more than %d %s", file.Path, limit, of)
	}
	if strings.Count(file.Text, "\n---") >= maxDocuments {
		return nil, nil, tooLarge(maxDocuments, "documents")
	}
	count := 0
	for _, text := range documents(file) {
		if !named && !wanted().MatchString(text.Text()) {
			continue
		}
		matters := func() bool { return named || declaring().MatchString(text.Text()) }
		if size := setting.CheckSize(text.Text()); size != nil {
			if matters() {
				err = fmt.Errorf("%s:%d: this document is %w", file.Path, text.From().Line, size)
			}
			continue
		}
		doc, problem := values.ReadPart(text)
		if problem != nil && matters() {
			problems = append(problems, *problem)
		}
		if count += countOf(doc.Root); count > maxValues {
			return nil, nil, tooLarge(maxValues, "values")
		}
		objects := []node{{doc.Root}}
		if top := objects[0]; top.text("kind") == "List" {
			objects = top.get("items").items()
		}
		for _, object := range objects {
			if m := newManifest(object, doc.Repeats); m.at.File != nil {
				manifests = append(manifests, m)
			}
		}
	}
	return manifests, problems, err
}

func countOf(w values.Written) int {
	count := 1
	for _, part := range w.Parts {
		count += countOf(part)
	}
	return count
}

func newManifest(object node, repeats []values.Repeat) manifest {
	m := manifest{node: object, at: object.get("kind").Place(), repeats: repeats}
	m.kind = kind(kubetypes.GroupOf(object.text("apiVersion")) + "/" + object.text("kind"))
	// Kustomize does not insist on a kind.
	if key := cmp.Or(object.get("configMapGenerator").Key, object.get("patches").Key, object.get("patchesJson6902").Key); key.File != nil {
		m.kind, m.at = kustomization, key
	}
	return m
}

// documents returns the text of each YAML document of a file, from its separator on.
func documents(file *source.File) (texts []source.Span) {
	start, at := 0, 0
	for line := range strings.Lines(file.Text) {
		if rest, ok := strings.CutPrefix(line, "---"); ok && at > 0 && (rest == "" || strings.ContainsAny(rest[:1], " \t\n")) {
			texts, start = append(texts, file.Span(start, at)), at
		}
		at += len(line)
	}
	return append(texts, file.Span(start, at))
}
