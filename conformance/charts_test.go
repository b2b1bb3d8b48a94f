package conformance

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"
	"helm.sh/helm/v3/pkg/releaseutil"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
)

// testCharts returns the whole cases, and the charts of the rules' tests, by name.
func testCharts(t *testing.T) map[string][]txtar.File {
	t.Helper()
	charts := map[string][]txtar.File{}
	for _, pattern := range []string{"../testdata/cases/*/*.txtar", "../rules/testdata/*.txtar"} {
		paths, err := filepath.Glob(pattern)
		charttest.Must(t, err)
		for _, path := range paths {
			archive, err := txtar.ParseFile(path)
			charttest.Must(t, err)
			for _, file := range archive.Files {
				name := strings.TrimSuffix(filepath.Base(path), ".txtar")
				if strings.Contains(pattern, "rules") {
					folder, inside, _ := strings.Cut(file.Name, "/")
					name, file.Name = name+"/"+folder, inside
				}
				charts[name] = append(charts[name], file)
			}
		}
	}
	return charts
}

// compareChart compares the verdicts on each object that a chart gives, under its defaults and under its witness.
func (c *cluster) compareChart(t *testing.T, files []txtar.File) {
	dir := charttest.WriteFiles(t, files)
	witness, _ := os.ReadFile(filepath.Join(dir, "witness.yaml"))
	for name, values := range map[string][]byte{"defaults": nil, "witness": witness} {
		if name == "witness" && len(values) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			documents, err := c.render(dir, values)
			if err != nil {
				t.Skipf("Helm sends nothing: %v", err)
			}
			var objects []map[string]any
			for _, document := range documents {
				// What is no object does not get as far as the server.
				if object, err := apiserver.Parse([]byte(document)); err == nil && object != nil {
					objects = append(objects, object)
				}
			}
			objects = slices.DeleteFunc(objects, func(object map[string]any) bool {
				return object["kind"] == "CustomResourceDefinition" && c.define(t, object) == nil
			})
			schemas := kubetypes.SchemasOf(func() []string { return documents })
			for _, object := range objects {
				c.compare(t, schemas, object)
			}
		})
	}
}

// render returns the documents of a chart's crds/, and those that its templates give under some values.
func (c *cluster) render(dir string, text []byte) ([]string, error) {
	loaded, err := chart.NewLoader().Helm(dir)
	if err != nil {
		return nil, err
	}
	values, err := chartutil.ReadValues(text)
	if err != nil {
		return nil, err
	}
	if err := chartutil.ProcessDependenciesWithMerge(loaded, values); err != nil {
		return nil, err
	}
	capabilities := chartutil.DefaultCapabilities.Copy()
	capabilities.KubeVersion = chartutil.KubeVersion{Version: "v1." + strconv.Itoa(c.minor) + ".0", Major: "1", Minor: strconv.Itoa(c.minor)}
	release := chartutil.ReleaseOptions{Name: "release-name", Namespace: "default", Revision: 1, IsInstall: true}
	// Helm's own validation of the values would fetch what a schema refers to.
	root, err := chartutil.ToRenderValuesWithSchemaValidation(loaded, values, release, capabilities, true)
	if err != nil {
		return nil, err
	}
	rendered, err := engine.Render(loaded, root)
	if err != nil {
		return nil, err
	}
	for _, crd := range loaded.CRDObjects() {
		rendered[crd.Filename] = string(crd.File.Data)
	}
	var documents []string
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		if !strings.HasSuffix(name, "NOTES.txt") {
			documents = slices.AppendSeq(documents, maps.Values(releaseutil.SplitManifests(rendered[name])))
		}
	}
	return documents, nil
}

// defineAll gives the cluster the definitions in some files, such as those that the catalogue is generated from.
func (c *cluster) defineAll(t *testing.T, patterns []string) {
	t.Helper()
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		charttest.Must(t, err)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			charttest.Must(t, err)
			for _, document := range releaseutil.SplitManifests(string(text)) {
				if object := parse(t, document); object["kind"] == "CustomResourceDefinition" {
					charttest.Must(t, c.define(t, object))
				}
			}
		}
	}
}

// define installs a CustomResourceDefinition until the test ends, and waits until its kind is served.
func (c *cluster) define(t *testing.T, definition map[string]any) error {
	t.Helper()
	t.Cleanup(c.kinds.Reset)
	if _, err := c.install(t, definition); err != nil {
		return err
	}
	group, _ := apiserver.At(definition, apiserver.Path{}.Key("spec").Key("group"))
	kind, _ := apiserver.At(definition, apiserver.Path{}.Key("spec").Key("names").Key("kind"))
	await(t, "the kind "+kind.(string), func() error {
		c.kinds.Reset()
		_, err := c.kinds.RESTMapping(schema.GroupKind{Group: group.(string), Kind: kind.(string)})
		return err
	})
	return nil
}
