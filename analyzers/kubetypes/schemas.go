package kubetypes

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Schemas finds the type of a kind for one release. It may be shared between
// goroutines. A nil Schemas knows the built-in kinds and those of the catalogue.
type Schemas struct {
	// sources are asked in order, and the first that defines a kind counts. The catalogue comes after them.
	sources [InCatalogue]func() *Definitions
}

// NewSchemas returns the kinds that a chart and its dependencies can use. No
// file is read until a custom kind is asked for.
func NewSchemas(c *chart.Chart) *Schemas {
	s := &Schemas{}
	s.sources[InCRDs] = definitionsInChart(c, InCRDs, (*chart.Chart).CRDs)
	s.sources[InTemplates] = definitionsInChart(c, InTemplates, templateFiles)
	s.sources[InFiles] = definitionsInChart(c, InFiles, otherFiles)
	return s
}

// SchemasOf is NewSchemas for plain YAML with LF line ends: the files of crds/, and what a render printed.
func SchemasOf(files func() []string) *Schemas {
	s := &Schemas{}
	s.sources[InCRDs] = sync.OnceValue(func() *Definitions { return definitionsIn(InCRDs, files()) })
	return s
}

// With returns schemas that also know the definitions which the user gave. Those may be nil.
func (s *Schemas) With(given *Definitions) *Schemas {
	with := &Schemas{}
	if s != nil {
		*with = *s
	}
	with.sources[Given] = func() *Definitions { return given }
	return with
}

func definitionsInChart(c *chart.Chart, origin Origin, files func(*chart.Chart) []*source.File) func() *Definitions {
	return sync.OnceValue(func() *Definitions { return definitionsIn(origin, definingTexts(c, origin, files)) })
}

// definingTexts returns the files of a chart and its dependencies that may hold a definition, each once however many aliases share it.
func definingTexts(c *chart.Chart, origin Origin, files func(*chart.Chart) []*source.File) []string {
	var texts []string
	seen := map[string]bool{}
	for _, each := range c.All() {
		if each.Path != "" && seen[each.Path] {
			continue
		}
		seen[each.Path] = true
		for _, file := range files(each) {
			switch {
			case !strings.Contains(file.Text, definitionKind):
			case origin == InCRDs:
				texts = append(texts, file.Text)
			default:
				texts = append(texts, withoutActions(file.Text))
			}
		}
	}
	return texts
}

func templateFiles(c *chart.Chart) []*source.File {
	var files []*source.File
	for _, t := range c.Templates {
		files = append(files, t.File)
	}
	return files
}

// otherFiles returns the YAML files outside crds/, which a template or a hook may install through .Files.
func otherFiles(c *chart.Chart) []*source.File {
	var files []*source.File
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		if isManifestName(name) && !strings.HasPrefix(name, "crds/") {
			files = append(files, c.Files[name])
		}
	}
	return files
}

// Index finds the built-in kinds and those of crds/ ahead of the first Lookup.
func (s *Schemas) Index() {
	builtins()
	s.sources[InCRDs]()
}

// Installed returns, sorted, what .Capabilities.APIVersions has of the kinds of crds/
// once they are installed: each group/version that they serve, and each group/version/Kind.
func (s *Schemas) Installed() []string {
	var served []string
	for _, d := range s.sources[InCRDs]().kinds {
		for _, apiVersion := range d.Served() {
			served = append(served, apiVersion, apiVersion+"/"+d.Kind)
		}
	}
	slices.Sort(served)
	return slices.Compact(served)
}

// Definition returns what defines a custom kind, whether or not it has that version, or nil.
func (s *Schemas) Definition(apiVersion, kind string) *Definition {
	id := groupKind{GroupOf(apiVersion), kind}
	// The name of a custom group must have a dot.
	if !strings.Contains(id.group, ".") || KindsOf(apiVersion) != nil {
		return nil
	}
	if s != nil {
		for _, definitions := range s.sources {
			if definitions == nil {
				continue
			}
			if d := definitions().find(id); d != nil {
				return d
			}
		}
	}
	return catalogued(id)
}

// Lookup returns the type of a kind. When the kind is not known, the type
// still describes apiVersion, kind and metadata, and allows any other field.
func (s *Schemas) Lookup(apiVersion, kind string) (t *Type, known bool) {
	if goType, ok := builtins()[kindID{apiVersion, kind}]; ok {
		return typeOf(goType), true
	}
	if v := s.Definition(apiVersion, kind).version(apiVersion); v != nil && v.root != nil {
		return v.root(), true
	}
	if strings.HasSuffix(kind, "List") {
		return listKind, false
	}
	return unknownKind, false
}
