package values

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
)

func analyze(t *testing.T, archive string, flags Flags) *Tree {
	t.Helper()
	t.Chdir(charttest.Write(t, archive))
	c := charttest.Load(t, ".")
	given, err := ReadGiven(flags)
	if err != nil {
		t.Fatal(err)
	}
	return Analyze(c, given)
}

func at(tree *Tree, path string) *Node {
	n := tree.Root
	for step := range strings.SplitSeq(strings.ReplaceAll(path, "[]", ".[]"), ".") {
		if step == "[]" {
			n = n.Item()
		} else {
			n = n.Child(step)
		}
	}
	return n
}

// summary gives a node's kinds, its flags and its known values, each after its origin.
func summary(n *Node) string {
	words := []string{n.Kinds.String()}
	for _, flag := range []struct {
		set  bool
		name string
	}{
		{n.Declared, "declared"}, {n.Documented, "documented"}, {n.Foreign, "foreign"}, {n.Partial, "partial"},
		{n.Anchored, "anchored"}, {n.Required, "required"}, {n.Enum != nil, fmt.Sprint("enum", n.Enum)},
	} {
		if flag.set {
			words = append(words, flag.name)
		}
	}
	for _, known := range n.Known {
		words = append(words, fmt.Sprint([]string{"default", "user", "ci", "example"}[known.Origin], "=", known.Value))
	}
	return strings.Join(words, ", ")
}

func expect(t *testing.T, tree *Tree, want map[string]string) {
	t.Helper()
	for path, want := range want {
		if got := summary(at(tree, path)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", path, got, want)
		}
	}
}

func TestEvidence(t *testing.T) {
	tree := analyze(t, `
-- values.yaml --
port: 80
name:
labels: {}
base: &base {size: 1}
copy: {<<: *base, own: 2}
hosts:
  - {name: a, path: /, tls: ""}
  - {name: b, tls: x, extra: 1}
pools: {z: {size: 1}, a: {size: 2}}
-- ci/one-values.yaml --
port: http
hosts: [{name: c, weight: 1}]
-- prod.yaml --
name: x
`, Flags{Files: []string{"prod.yaml"}, Set: []string{"count=3"}})
	expect(t, tree, map[string]string{
		"port":           "a number or a string, declared, default=80, ci=http",
		"name":           "a string, declared, default=<nil>, user=x",
		"count":          "a number, user=3",
		"absent.below":   "anything",
		"labels":         "a map, declared, default=map[]",
		"base.size":      "a number, declared, anchored, default=1",
		"copy.size":      "a number, declared, anchored, default=1",
		"copy.own":       "a number, declared, default=2",
		"hosts[].name":   "a string, declared, default=a, default=b, ci=c",
		"hosts[].path":   "a string, declared, partial, default=/",
		"hosts[].tls":    "a string, declared, partial, default=, default=x",
		"hosts[].extra":  "a number, partial, default=1",
		"hosts[].weight": "a number, partial, ci=1",
		"hosts[].none":   "anything, partial",
		"pools[].size":   "a number, declared, default=2, default=1",
	})
	if count, size := at(tree, "count").Kinds, at(tree, "base.size").Kinds; count != Int || size != Float {
		t.Errorf("kinds of numbers: %d from --set, %d from a file", count, size)
	}
	if n := at(tree, "hosts[].name"); n.String() != "hosts[].name" || len(n.Path()) != 3 || n.Place().From().Line != 7 {
		t.Errorf("%s is %q, at %v", n, n.Path(), n.Place().From())
	}
	var keys []string
	for _, child := range tree.Root.Children() {
		keys = append(keys, child.Key)
	}
	if got := strings.Join(keys, " "); got != "port name labels base copy hosts pools count absent" {
		t.Errorf("children: %s", got)
	}
}

const umbrella = `
-- Chart.yaml --
apiVersion: v2
name: app
version: 1.0.0
dependencies:
  - name: db
    version: 1.0.0
    alias: main
    import-values: [shared, {child: auth, parent: imported.auth}]
  - {name: db, version: 1.0.0, alias: spare}
-- values.yaml --
global: {region: eu}
main:
  port: http
  auth: {user: admin}
  global: {zone: a}
imported: {auth: {password: own}}
-- charts/db/Chart.yaml --
{apiVersion: v2, name: db, version: 1.0.0}
-- charts/db/values.yaml --
global: {region: us, tier: 1}
port: 5432
auth: {user: root, password: secret}
exports: {shared: {timeout: 5}}
-- charts/db/charts/disk/Chart.yaml --
{apiVersion: v2, name: disk, version: 1.0.0}
-- charts/db/charts/disk/values.yaml --
size: 1
`

func TestSubcharts(t *testing.T) {
	tree := analyze(t, umbrella, Flags{Set: []string{"spare.global.debug=true"}})
	expect(t, tree, map[string]string{
		"main.port":          "a number or a string, declared, default=http, default=5432",
		"spare.port":         "a number, declared, default=5432",
		"main.disk.size":     "a number, declared, default=1",
		"timeout":            "a number, declared, default=5",
		"main.global.region": "a string, declared, documented, default=eu",
		"main.global.tier":   "a number, declared, documented, default=1",
		"main.global.zone":   "a string, declared, documented, default=a",
		"spare.global.zone":  "anything, documented",
		"global.tier":        "anything, documented",
		"global.debug":       "a boolean, user=true",
	})
	for _, c := range tree.chart.All() {
		if tree.Of(c).Find("global").Find("region") != at(tree, "global.region") {
			t.Errorf("%s does not share the root's global", c.FullName)
		}
	}
	if own := at(tree, "main.global.tier"); own.Source() != at(tree, "global.tier") || !own.IsGlobal() {
		t.Errorf("a subchart's own global stands in for %v", own.Source())
	}
	if tree.Of(tree.chart.Subcharts[0]) != at(tree, "main") {
		t.Error("the subchart's values are not under its alias")
	}
}

func TestDefaultsAgreeWithHelm(t *testing.T) {
	tree := analyze(t, umbrella, Flags{})
	c, err := chart.NewLoader().Helm(".")
	if err != nil {
		t.Fatal(err)
	}
	if err := chartutil.ProcessDependenciesWithMerge(c, nil); err != nil {
		t.Fatal(err)
	}
	want, err := chartutil.CoalesceValues(c, nil)
	if err != nil || !reflect.DeepEqual(tree.defaults.Value, want.AsMap()) {
		t.Errorf("got %v\nHelm has %v, %v", tree.defaults.Value, want, err)
	}
}

func TestLibraryDeclaresNoGlobals(t *testing.T) {
	tree := analyze(t, "-- charts/lib/Chart.yaml --\n{apiVersion: v2, name: lib, version: 1.0.0, type: library}\n", Flags{})
	if at(tree, "global").Declared || at(tree, "lib.global") != at(tree, "global") {
		t.Errorf("global is %s", summary(at(tree, "global")))
	}
}

func TestSubchartSectionIsNoMap(t *testing.T) {
	for value, onlyHelm3 := range map[string]bool{"false": false, "null": true} {
		tree := analyze(t, "-- values.yaml --\ndb: "+value+"\n-- charts/db/Chart.yaml --\n{apiVersion: v2, name: db, version: 1.0.0}\n", Flags{})
		if len(tree.Problems) != 1 || tree.Problems[0].Span.Text() != "db" || tree.Problems[0].OnlyHelm3 != onlyHelm3 {
			t.Errorf("db: %s gives %v", value, tree.Problems)
		}
	}
}

func TestForeign(t *testing.T) {
	tree := analyze(t, `
-- Chart.yaml --
apiVersion: v2
name: app
version: 1.0.0
dependencies:
  - {name: redis, version: 1.0.0, alias: cache, import-values: [{child: a, parent: taken.in}]}
-- values.yaml --
cache: {enabled: true}
own: 1
-- charts/broken/Chart.yaml --
{apiVersion: v2, name: broken, version: 1.0.0}
-- charts/broken/values.yaml --
a: [
-- ci/bad-values.yaml --
a: b: c
`, Flags{})
	expect(t, tree, map[string]string{
		"cache.enabled": "a boolean, declared, foreign, default=true",
		"cache.x[].y":   "anything, foreign",
		"global.x":      "anything",
		"taken":         "anything, foreign",
		"broken.x":      "anything, foreign",
		"own":           "a number, declared, default=1",
		"other":         "anything",
	})
	if len(tree.Problems) != 2 {
		t.Errorf("problems: %v", tree.Problems)
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, text := range append(documents, examples) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tree := Analyze(chartWith(text), nil)
		for _, problem := range tree.Problems {
			charttest.CheckSpan(t, problem.Span)
		}
		var walk func(*Node)
		walk = func(n *Node) {
			for _, known := range append(n.Item().Known, n.Known...) {
				charttest.CheckSpan(t, known.Key)
				charttest.CheckSpan(t, known.Span)
			}
			for _, child := range n.Children() {
				walk(child)
			}
		}
		walk(tree.Root)
	})
}

func chartWith(values string) *chart.Chart {
	return &chart.Chart{Meta: &helmchart.Metadata{}, Values: source.NewFile("values.yaml", []byte(values))}
}

func BenchmarkAnalyze(b *testing.B) {
	for _, sections := range []int{100, 1000} {
		var text strings.Builder
		for i := range sections {
			fmt.Fprintf(&text, "section%d:\n  %s\n", i, strings.ReplaceAll(examples, "\n", "\n  "))
		}
		c := chartWith(text.String())
		b.Run(fmt.Sprint(sections), func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			b.ReportAllocs()
			for b.Loop() {
				Analyze(c, nil)
			}
		})
	}
}
