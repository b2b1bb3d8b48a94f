package chart_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
)

const umbrella = `-- Chart.yaml --
apiVersion: v2
name: demo
version: 0.1.0
dependencies:
  - {name: web, version: 1.x, alias: front}
  - {name: web, version: 1.x, alias: back}
  - {name: base, version: 1.0.0}
  - {name: redis, version: 1.0.0, alias: cache}
-- .helmignore --
ci/
*.bak
-- ci/ha-values.yaml --
-- ci/notes.yaml --
-- crds/thing.yaml --
-- values.yaml --
-- templates/a.yaml --
{{ include "x.deep" . }} {{ include "x.first" . }} {{ include "x.empty" . }} {{ include "x.sub" . }}
-- templates/a.yaml.bak --
-- templates/.swap --
-- templates/_a.tpl --
{{ define "x.first" }}a{{ end }}{{ define "x.empty" }}{{ end }}
-- templates/_b.tpl --
{{ define "x.first" }}b{{ end }}{{ define "x.deep" }}b{{ end }}
-- templates/_0/_0.tpl --
{{ define "x.deep" }}0{{ end }}
-- charts/web/Chart.yaml --
{apiVersion: v2, name: web, version: 1.2.0}
-- charts/web/templates/b.yaml --
{{ define "x.sub" }}web{{ end }}{{ define "x.empty" }}web{{ end }}
-- charts/base.tgz/Chart.yaml --
{apiVersion: v2, name: base, version: 1.0.0, type: library}
-- charts/base.tgz/templates/_base.tpl --
{{ define "x.sub" }}base{{ end }}
-- charts/base.tgz/templates/ignored.yaml --
{{ end }}
`

func load(t *testing.T, l *chart.Loader, path string) *chart.Chart {
	t.Helper()
	c, err := l.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func equal(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\ngot  %q\nwant %q", what, got, want)
	}
}

func templateNames(c *chart.Chart) []string {
	var names []string
	for _, sub := range c.All() {
		for _, t := range sub.Templates {
			names = append(names, t.Name)
		}
	}
	return names
}

func TestLoadFolder(t *testing.T) {
	dir := charttest.Write(t, umbrella)
	c := charttest.Load(t, dir)
	equal(t, "templates", templateNames(c),
		"demo/templates/_0/_0.tpl", "demo/templates/_a.tpl", "demo/templates/_b.tpl", "demo/templates/a.yaml",
		"demo/charts/front/templates/b.yaml", "demo/charts/back/templates/b.yaml", "demo/charts/base/templates/_base.tpl")
	equal(t, "files", slices.Sorted(maps.Keys(c.Files)), ".helmignore", "crds/thing.yaml")
	equal(t, "hidden", c.Hidden, "ci", "templates/.swap", "templates/a.yaml.bak")
	equal(t, "notices", c.Notices(), "dependency redis is not in charts/: run helm dependency build")
	if len(c.CIValues) != 1 || c.CIValues[0].Path != filepath.Join(dir, "ci", "ha-values.yaml") {
		t.Errorf("ci values: %v", c.CIValues)
	}
	front, back, base := c.Subcharts[0], c.Subcharts[1], c.Subcharts[2]
	if front.Templates[0].File != back.Templates[0].File || back.Templates[0].Chart != back || !slices.Equal(c.Linted(), []*chart.Chart{c, front}) {
		t.Error("two aliases must share their files, and be linted once")
	}
	if file := base.Unrendered[0]; !base.Vendored || !file.Archived || file.Path != filepath.Join(dir, "charts/base.tgz/templates/ignored.yaml") {
		t.Errorf("packaged library: %+v", file)
	}
}

func TestLoadArchive(t *testing.T) {
	path := filepath.Join(t.TempDir(), "demo-0.1.0.tgz")
	charttest.Must(t, os.WriteFile(path, charttest.Pack(t, txtar.Parse([]byte(umbrella)).Files), 0o644))
	c := charttest.Load(t, path)
	if c.Vendored || c.Subcharts[0].Vendored || !c.Subcharts[2].Vendored {
		t.Error("only an archive inside the chart is vendored")
	}
	if !c.Values.Archived || c.Values.Path != filepath.Join(path, "values.yaml") {
		t.Errorf("values: %+v", c.Values)
	}
}

func TestNamespaceAgreesWithHelm(t *testing.T) {
	dir := charttest.Write(t, umbrella)
	helm, err := chart.NewLoader().Helm(dir)
	charttest.Must(t, err)
	charttest.Must(t, chartutil.ProcessDependenciesWithMerge(helm, nil))
	values, err := chartutil.ToRenderValues(helm, nil, chartutil.ReleaseOptions{}, nil)
	charttest.Must(t, err)
	rendered, err := engine.Render(helm, values)
	charttest.Must(t, err)

	names := charttest.Load(t, dir).Namespace()
	var bodies []string
	for _, name := range []string{"x.deep", "x.first", "x.empty", "x.sub"} {
		bodies = append(bodies, names.Lookup(name).Body.String())
	}
	equal(t, "winners", bodies, strings.Fields(rendered["demo/templates/a.yaml"])...)
	equal(t, "names", names.Names(), "x.deep", "x.empty", "x.first", "x.sub")
	for name := range rendered {
		if names.Lookup(name) == nil {
			t.Errorf("no template %s", name)
		}
	}
}

func TestOpenNames(t *testing.T) {
	open := func(archive string) []string {
		names := charttest.Load(t, charttest.Write(t, archive)).Namespace()
		return slices.DeleteFunc([]string{"x.y", "redis.y", "cache.y", "other"}, func(name string) bool { return !names.Open(name) })
	}
	const defines = "-- templates/_c.tpl --\n" + `{{ define "redis.x" }}{{ end }}{{ define "cache.x" }}{{ end }}` + "\n"
	equal(t, "all is there", open(defines))
	equal(t, "a dependency is absent", open(umbrella+defines), "redis.y", "cache.y", "other")
	equal(t, "a file does not parse", open(defines+"-- templates/_d.tpl --\n{{ define \"x.y\" }}{{ if }}"), "x.y")
}

func TestWrongVersionLosesItsAlias(t *testing.T) {
	c := charttest.Load(t, charttest.Write(t, strings.Replace(umbrella, "version: 1.2.0", "version: 2.0.0", 1)))
	if !slices.Contains(templateNames(c), "demo/charts/web/templates/b.yaml") || len(c.Subcharts) != 2 {
		t.Errorf("templates: %q", templateNames(c))
	}
}

func TestTextIsNormalisedAndBinaryIsNot(t *testing.T) {
	c := charttest.Load(t, charttest.Write(t, "-- templates/a.yaml --\n\ufeffa\r\n-- logo.png --\n\x00\r\n"))
	equal(t, "texts", []string{c.Templates[0].File.Text, c.Files["logo.png"].Text}, "a\n", "\x00\r\n")
}

func TestTreesAreShared(t *testing.T) {
	l := chart.NewLoader()
	a, b := load(t, l, charttest.Write(t, umbrella)), load(t, l, charttest.Write(t, umbrella))
	if a.Subcharts[2].Templates[0].Tree() != b.Subcharts[2].Templates[0].Tree() {
		t.Error("the library was parsed twice")
	}
	if a.Templates[0].Tree() == b.Templates[0].Tree() {
		t.Error("the loader keeps the trees of an application")
	}
}

func TestReloadAfterAnEdit(t *testing.T) {
	dir := charttest.Write(t, "-- templates/a.yaml --\na\n-- templates/b.yaml --\nb\n")
	l := chart.NewLoader()
	l.KeepTrees = true
	before := load(t, l, dir)
	l.Overlay = map[string][]byte{filepath.Join(dir, "templates", "b.yaml"): []byte("edited"), filepath.Join(dir, "templates", "c.yaml"): []byte("new")}
	after := load(t, l, dir)
	if after.Templates[0].Tree() != before.Templates[0].Tree() {
		t.Error("an unchanged file was parsed again")
	}
	equal(t, "buffers", []string{after.Templates[1].Tree().Text, after.Templates[2].Tree().Text}, "edited", "new")
}

func TestSymlinks(t *testing.T) {
	dir := charttest.Write(t, "-- shared/a.yaml --\na\n")
	charttest.Must(t, os.Symlink("shared", filepath.Join(dir, "templates")))
	charttest.Must(t, os.Symlink("nowhere", filepath.Join(dir, "templates", ".#a.yaml")))
	charttest.Must(t, os.WriteFile(filepath.Join(dir, ".helmignore"), []byte("/shared"), 0o644))
	equal(t, "templates", templateNames(charttest.Load(t, dir)), "demo/templates/a.yaml")
}

func TestRefusedInput(t *testing.T) {
	const manifest = "Chart.yaml --\n{apiVersion: v2, name: sub, version: 1.0.0, dependencies: [{name: sub, version: 1.0.0, alias: a}, {name: sub, version: 1.0.0, alias: b}]}\n"
	nested := func(depth int) string {
		var archive strings.Builder
		for i := range depth + 1 {
			fmt.Fprintf(&archive, "-- %s%s", strings.Repeat("charts/sub/", i), manifest)
		}
		return archive.String()
	}
	huge := strings.Repeat("a", 5<<20+1)
	for want, c := range map[string]struct {
		archive string
		link    string
	}{
		"big.txt: too large":    {archive: "-- big.txt --\n" + huge},
		"sub.tgz: too large":    {archive: "-- charts/sub.tgz/big.txt --\n" + huge},
		"nested more than":      {archive: nested(21)},
		"counting each alias":   {archive: nested(12)},
		"link: symbolic link l": {link: "."},
		"link: Helm cannot follow this symbolic link to nowhere": {link: "nowhere"},
	} {
		dir := charttest.Write(t, c.archive)
		if c.link != "" {
			charttest.Must(t, os.Symlink(c.link, filepath.Join(dir, "link")))
		}
		_, loadErr := chart.NewLoader().Load(dir)
		_, helmErr := chart.NewLoader().Helm(dir)
		for _, err := range []error{loadErr, helmErr} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestHelm4LoadsLargeFiles(t *testing.T) {
	huge := strings.Repeat("a", 5<<20+1)
	dir := charttest.Write(t, "-- big.txt --\n"+huge+"\n-- charts/sub.tgz/Chart.yaml --\n{apiVersion: v2, name: sub, version: 1.0.0}\n-- charts/sub.tgz/big.txt --\n"+huge)
	c, err := chart.NewLoader().For(4).Load(dir)
	if err != nil || c.Files["big.txt"] == nil || c.Subcharts[0].Files["big.txt"] == nil {
		t.Errorf("the files are not loaded: %v", err)
	}
}

func TestIgnoredManifest(t *testing.T) {
	dir := charttest.Write(t, "-- Chart.yaml --\n{apiVersion: v2, name: demo, version: 1.0.0}\n-- .helmignore --\n!README.md\n")
	if _, err := chart.NewLoader().Load(dir); err == nil || !strings.Contains(err.Error(), ".helmignore hides Chart.yaml") {
		t.Errorf("got %v, want the cause", err)
	}
}
