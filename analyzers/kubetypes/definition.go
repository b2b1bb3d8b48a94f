package kubetypes

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/chart/source"
)

const definitionKind = "CustomResourceDefinition"

// Origin says where a definition was found. Of two definitions of a kind, that with the lesser origin counts.
type Origin uint8

// The origins.
const (
	InCRDs Origin = iota
	InTemplates
	// Given is a file of --crds.
	Given
	// InFiles is any other file of the chart.
	InFiles
	InCatalogue
)

// Definition is what a CustomResourceDefinition says of its kind.
type Definition struct {
	Group, Kind   string
	ClusterScoped bool
	Origin        Origin

	versions func() []version
	// partial is set when the cluster may serve versions that are not listed.
	partial bool
}

type version struct {
	apiVersion string
	served     bool
	// ownsStatus is set when status is a subresource, so that the server drops what a manifest says of it.
	ownsStatus bool
	// root is nil for a version with no schema.
	root func() *Type
}

// Served returns the API versions that the definition serves, in its own order.
func (d *Definition) Served() []string {
	var served []string
	for _, v := range d.versions() {
		if v.served {
			served = append(served, v.apiVersion)
		}
	}
	return served
}

// Refuses reports whether the kind is surely not served at an API version.
// For a kind of the catalogue it never is, as the cluster may have another release of its operator.
func (d *Definition) Refuses(apiVersion string) bool {
	return d != nil && !d.partial && len(d.versions()) > 0 && !slices.Contains(d.Served(), apiVersion)
}

func (d *Definition) version(apiVersion string) *version {
	if d == nil {
		return nil
	}
	versions := d.versions()
	if i := slices.IndexFunc(versions, func(v version) bool { return v.apiVersion == apiVersion }); i >= 0 {
		return &versions[i]
	}
	return nil
}

type groupKind struct{ group, kind string }

// Definitions is a set of custom kinds. It never changes, so goroutines may share it. A nil *Definitions is empty.
type Definitions struct {
	kinds map[groupKind]*Definition
	texts []string
}

// DefinitionsOf returns the set that Texts was called on.
func DefinitionsOf(texts []string) *Definitions { return definitionsIn(Given, texts) }

// Texts returns the set as YAML, for another process.
func (d *Definitions) Texts() []string {
	if d == nil {
		return nil
	}
	return d.texts
}

// Then returns the kinds of both sets. Where both define one, d counts.
func (d *Definitions) Then(later *Definitions) *Definitions {
	if d == nil {
		return later
	}
	both := &Definitions{maps.Clone(later.kinds), slices.Concat(d.texts, later.texts)}
	maps.Copy(both.kinds, d.kinds)
	return both
}

func (d *Definitions) find(id groupKind) *Definition {
	if d == nil {
		return nil
	}
	return d.kinds[id]
}

func definitionsIn(origin Origin, texts []string) *Definitions {
	d := &Definitions{kinds: map[groupKind]*Definition{}, texts: texts}
	for _, text := range texts {
		for document := range strings.SplitSeq(strings.TrimPrefix(text, "---"), "\n---") {
			d.add(origin, outline(document).withoutLastActions().fields())
		}
	}
	return d
}

// add adds a definition, or those of a list. Of two for one kind the first counts, as Helm skips one that exists.
// One of v1beta1 is left out: it keeps unknown fields, and no cluster since 1.22 takes it.
func (d *Definitions) add(origin Origin, object map[string]outline) {
	if strings.HasSuffix(object["kind"].scalar(), "List") {
		for _, item := range object["items"].items() {
			d.add(origin, item)
		}
	}
	if object["apiVersion"].scalar() != "apiextensions.k8s.io/v1" || object["kind"].scalar() != definitionKind {
		return
	}
	spec := object["spec"].fields()
	id := groupKind{spec["group"].scalar(), spec["names"].fields()["kind"].scalar()}
	if d.kinds[id] == nil && id.group != "" && id.kind != "" {
		d.kinds[id] = &Definition{
			Group: id.group, Kind: id.kind, ClusterScoped: spec["scope"].scalar() == "Cluster", Origin: origin,
			versions: sync.OnceValue(func() []version { return versionsOf(id, spec["versions"]) }),
			partial:  origin >= InFiles || spec["versions"].hasActions(),
		}
	}
}

// versionsOf reads the versions of a definition. There are none if the name of one cannot be read.
func versionsOf(id groupKind, list outline) []version {
	var versions []version
	for _, item := range list.items() {
		name, ok := item["name"].value().(string)
		if !ok {
			return nil
		}
		_, ownsStatus := item["subresources"].fields()["status"]
		v := version{apiVersion: id.group + "/" + name, served: item["served"].value() != false, ownsStatus: ownsStatus}
		if item["schema"] != "" {
			v.root = sync.OnceValue(func() *Type {
				t := schemaOf(item["schema"].fields()["openAPIV3Schema"]).object(true)
				t.Name = id.kind
				return t
			})
		}
		versions = append(versions, v)
	}
	return versions
}

// VersionLines returns the line that gives an API version for each document of a file in crds/ that has it.
func VersionLines(file *source.File, apiVersion string) []source.Span {
	if !strings.Contains(file.Text, apiVersion) {
		return nil
	}
	var lines []source.Span
	start := 0
	for document := range strings.SplitSeq(file.Text, "\n---") {
		if outline(strings.TrimPrefix(document, "---")).fields()["apiVersion"].scalar() == apiVersion {
			lines = append(lines, file.Line(file.Position(start+strings.Index(document, apiVersion)).Line))
		}
		start += len(document) + len("\n---")
	}
	return lines
}
