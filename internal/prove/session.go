package prove

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// maxCached bounds each cache of a session, so that earlier proofs leave the memory to later ones.
const maxCached = 32

// session is the child's view of one chart, with the work that its claims share.
type session struct {
	path string
	// helm is the version that the templates are adapted to.
	helm    int
	chart   *helmchart.Chart
	loadErr error
	schemas *kubetypes.Schemas
	texts   map[*helmchart.File]*text
	// conditions are the values paths that switch dependencies, each from its own chart.
	conditions []string
	validators validators

	selections map[string]*selection
	releases   map[string]*release
	// renders holds what the current template gave, without any probe, in each release.
	template string
	renders  map[*release]*output
}

// release is a chart and its values, ready for the engine.
type release struct {
	*selection
	*invocation
	top chartutil.Values
}

func newSession(loader *chart.Loader, chartPath string) *session {
	s := &session{
		path:       chartPath,
		texts:      map[*helmchart.File]*text{},
		validators: validators{},
		selections: map[string]*selection{},
		releases:   map[string]*release{},
		renders:    map[*release]*output{},
	}
	if s.chart, s.loadErr = loader.Helm(chartPath); s.loadErr != nil {
		return s
	}
	s.index(s.chart)
	return s
}

// learnKinds gives the session the custom kinds that the analysis had. A plain render needs none.
func (s *session) learnKinds(loader *chart.Loader, given *kubetypes.Definitions) {
	if s.schemas != nil || s.loadErr != nil {
		return
	}
	var c *chart.Chart
	if c, s.loadErr = loader.Load(s.path); s.loadErr == nil {
		s.schemas = kubetypes.NewSchemas(c).With(given)
	}
}

// schemasOf returns the kinds that the crds/ of a chart and its dependencies define.
func schemasOf(c *helmchart.Chart) *kubetypes.Schemas {
	return kubetypes.SchemasOf(func() []string {
		var files []string
		for _, crd := range c.CRDObjects() {
			files = append(files, source.Normalize(string(crd.File.Data)))
		}
		return files
	})
}

func (s *session) index(c *helmchart.Chart) {
	for _, file := range c.Templates {
		content := source.Normalize(string(file.Data))
		s.texts[file] = &text{name: file.Name, content: content, digest: sha256.Sum256([]byte(content))}
	}
	for _, dependency := range c.Metadata.Dependencies {
		if condition := strings.TrimSpace(dependency.Condition); condition != "" {
			s.conditions = append(s.conditions, strings.Split(condition, ",")...)
		}
	}
	for _, sub := range c.Dependencies() {
		s.index(sub)
	}
}

// release prepares a witness as helm template does.
func (s *session) release(w reach.Witness) (*release, error) {
	return cached(s.releases, w, func() (*release, error) {
		in, err := newInvocation(w, s.chart.Metadata.KubeVersion)
		if err != nil {
			return nil, err
		}
		r, err := s.prepare(in, false)
		if err != nil {
			return nil, err
		}
		return r, s.validators.validate(r.chart, r.coalesced())
	})
}

// prepare chooses the dependencies of an invocation, and coalesces its values. bare leaves out the values.yaml of the chart itself.
func (s *session) prepare(in *invocation, bare bool) (*release, error) {
	chosen, err := cached(s.selections, []any{bare, s.switches("", in.values)}, func() (*selection, error) {
		c := cloneChart(s.chart)
		if bare {
			c.Values = map[string]any{}
		}
		if err := chartutil.ProcessDependenciesWithMerge(c, in.values); err != nil {
			return nil, err
		}
		return newSelection(c, s.texts), nil
	})
	if err != nil {
		return nil, err
	}
	// Helm's own validation would fetch what the schema refers to.
	top, err := chartutil.ToRenderValuesWithSchemaValidation(chosen.chart, in.values, in.options, in.capabilities, true)
	return &release{chosen, in, top}, err
}

func (r *release) coalesced() map[string]any { return r.top["Values"].(chartutil.Values) }

// switches returns the part of the values that may decide which dependencies are enabled.
func (s *session) switches(prefix string, values map[string]any) map[string]any {
	found := map[string]any{}
	for key, value := range values {
		path := prefix + "." + key
		if inner, ok := value.(map[string]any); ok {
			maps.Copy(found, s.switches(path, inner))
		} else if value == nil || strings.Contains(path, ".tags.") ||
			slices.ContainsFunc(s.conditions, func(condition string) bool { return strings.HasSuffix(path, "."+condition) }) {
			found[path] = value
		}
	}
	return found
}

// cached returns what build gave for an equal key before, or else calls it.
func cached[T any](cache map[string]T, key any, build func() (T, error)) (value T, err error) {
	encoded, err := json.Marshal(key)
	if err != nil {
		return value, err
	}
	value, ok := cache[string(encoded)]
	if ok {
		return value, nil
	}
	if value, err = build(); err != nil {
		return value, err
	}
	if len(cache) == maxCached {
		clear(cache)
	}
	cache[string(encoded)] = value
	return value, nil
}

// cloneChart copies what processing the dependencies changes.
func cloneChart(c *helmchart.Chart) *helmchart.Chart {
	clone, metadata := *c, *c.Metadata
	clone.Metadata, metadata.Dependencies = &metadata, nil
	for _, dependency := range c.Metadata.Dependencies {
		metadata.Dependencies = append(metadata.Dependencies, new(*dependency))
	}
	clone.SetDependencies()
	for _, sub := range c.Dependencies() {
		clone.AddDependency(cloneChart(sub))
	}
	return &clone
}
