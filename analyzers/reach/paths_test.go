package reach_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
)

const (
	// probe stands for HERE in a test's templates: a call that the facts list, and that prints probeOutput.
	probe       = `{{ b32enc "probe" }}`
	probeOutput = "OBZG6YTF"
	never       = "never"
)

// walked is a small chart with its facts.
type walked struct {
	*reach.Facts
	dir  string
	tree *values.Tree
}

// walk analyses a chart of one template. More files may follow the template, as in a txtar archive.
func walk(t *testing.T, defaults, template string) walked {
	t.Helper()
	archive := fmt.Sprintf("-- values.yaml --\n%s\n-- templates/a.yaml --\n%s\n", defaults, template)
	dir := charttest.Write(t, strings.ReplaceAll(archive, "HERE", probe))
	c, err := chart.NewLoader().Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range c.LintedTemplates() {
		if len(each.Tree().Problems) > 0 {
			t.Fatalf("%s: %s", each.Name, each.Tree().Problems[0].Message)
		}
	}
	tree := values.Analyze(c, nil)
	return walked{reach.Of(flow.Analyze(c, tree, flow.Options{NewestMinor: 34})), dir, tree}
}

// routeToProbe returns the way to HERE that needs the fewest changes.
func (w walked) routeToProbe() (best reach.Route, found bool) {
	least := cond.Never
	for _, call := range w.Calls["b32enc"] {
		if route, ok := w.Route(call.Frame, call.When); ok && w.Conds.Cost(route.When) < least {
			best, found, least = route, true, w.Conds.Cost(route.When)
		}
	}
	return best, found
}

func (w walked) render(t *testing.T, given map[string]any) string {
	t.Helper()
	c, err := chart.NewLoader().Helm(w.dir)
	if err != nil {
		t.Fatal(err)
	}
	if err := chartutil.ProcessDependenciesWithMerge(c, given); err != nil {
		t.Fatal(err)
	}
	root, err := chartutil.ToRenderValues(c, given, chartutil.ReleaseOptions{Name: "rel"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	files, err := engine.Render(c, root)
	if err != nil {
		return err.Error()
	}
	var all strings.Builder
	for text := range maps.Values(files) {
		all.WriteString(text)
	}
	return all.String()
}

// pathCase says when a chart gets to HERE: never, under the defaults (""), or under some changes.
type pathCase struct{ name, defaults, template, when string }

// testPaths checks each condition in words, and that Helm gets there under the values solved from it.
func testPaths(t *testing.T, cases []pathCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			w := walk(t, c.defaults, c.template)
			route, ok := w.routeToProbe()
			when, given := never, map[string]any{}
			if ok {
				when = w.Describe(route)
				maps.Copy(given, w.Witnesses(route, nil, nil)[0].Values)
			}
			if when != c.when {
				t.Errorf("reached when %q, want %q", when, c.when)
			}
			if out := w.render(t, given); strings.Contains(out, probeOutput) != ok {
				t.Errorf("under %v Helm gives %q", given, out)
			}
		})
	}
}

func TestGuardsNarrow(t *testing.T) {
	testPaths(t, []pathCase{
		{"switch", "a: false", `{{ if .Values.a }}HERE{{ end }}`, "a is true"},
		{"else", "a: true", `{{ if .Values.a }}{{ else }}HERE{{ end }}`, "a is false"},
		{"arms join", "a: false", `{{ if .Values.a }}x{{ else }}y{{ end }}HERE`, ""},
		{"contradiction", "a: false", `{{ if .Values.a }}{{ if not .Values.a }}HERE{{ end }}{{ end }}`, never},
		{"and", "{a: false, b: true}", `{{ if and .Values.a (not .Values.b) }}HERE{{ end }}`, "a is true and b is false"},
		{"in a variable", `a: ""`, `{{ $on := not (empty .Values.a) }}{{ if and $on (not .Values.a) }}HERE{{ end }}`, never},
		{"assigned on a branch", "a: false", `{{ $on := false }}{{ if .Values.a }}{{ $on = true }}{{ end }}{{ if $on }}HERE{{ end }}`, "a is true"},
		{"shadowed on a branch", "a: true", `{{ $on := false }}{{ if .Values.a }}{{ $on := true }}{{ end }}{{ if $on }}HERE{{ end }}`, never},
		{"in a caller", "a: false", `{{ define "h" }}HERE{{ end }}{{ if .Values.a }}{{ include "h" . }}{{ end }}`, "a is true"},
		{"against a caller", "a: false", `{{ define "h" }}{{ if not .Values.a }}HERE{{ end }}{{ end }}{{ if .Values.a }}{{ include "h" . }}{{ end }}`, never},
		{"in a helper's result", "a: false", `{{ define "h" }}{{ if .Values.a }}true{{ end }}{{ end }}{{ if include "h" . }}HERE{{ end }}`, "a is true"},
		{"compared helper", "a: false", `{{ define "h" }}{{ .Values.a }}{{ end }}{{ if eq (include "h" .) "true" }}HERE{{ end }}`, "a is true"},
		{"one value at a time", "m: a", `{{ if and (eq .Values.m "b") (eq .Values.m "c") }}HERE{{ end }}`, never},
		{"equal", "m: a", `{{ if eq .Values.m "b" }}HERE{{ end }}`, `m is "b"`},
		{"number", "count: 1", `{{ if gt (int .Values.count) 2 }}HERE{{ end }}`, "count is 3"},
		{"number out of range", "count: 1", `{{ if and (gt (int .Values.count) 2) (lt (int .Values.count) 2) }}HERE{{ end }}`, never},
		{"key of an empty map", "m: {}", `{{ if and .Values.m.k (not .Values.m) }}HERE{{ end }}`, never},
		{"set key is present", "m: {}", `{{ if and .Values.m.k (not (hasKey .Values.m "k")) }}HERE{{ end }}`, never},
		{"section is not nulled", "m: {k: 1}", `{{ if not .Values.m }}HERE{{ end }}`, never},
		{"kind", "m: text", `{{ if kindIs "map" .Values.m }}HERE{{ end }}`, never},
		{"a string is no map", "m: a", `{{ if and (eq .Values.m "a") (kindIs "map" .Values.m) }}HERE{{ end }}` +
			"\n-- values.schema.json --\n" + `{"properties": {"m": {"type": ["string", "object"]}}}`, never},
		{"default", `m: ""`, `{{ if not (.Values.m | default "x") }}HERE{{ end }}`, never},
	})
}

func TestRefusalsEndPaths(t *testing.T) {
	testPaths(t, []pathCase{
		{"fail", "a: false", `{{ if .Values.a }}{{ fail "no" }}HERE{{ end }}`, never},
		{"fail in a helper", "a: false", `{{ define "h" }}{{ if .Values.a }}{{ fail "no" }}{{ end }}{{ end }}{{ include "h" . }}{{ if .Values.a }}HERE{{ end }}`, never},
		{"fail in another file", "a: false", "{{ if .Values.a }}HERE{{ end }}\n-- templates/b.yaml --\n" + `{{ if .Values.a }}{{ fail "no" }}{{ end }}`, never},
		{"required", `a: ""`, `{{ required "set a" .Values.a }}{{ if not .Values.a }}HERE{{ end }}`, never},
		{"required is satisfied", `a: ""`, `{{ required "set a" .Values.a }}HERE`, ""},
		{"required takes false", "a: false", `{{ required "set a" .Values.a }}{{ if not .Values.a }}HERE{{ end }}`, ""},
		{"collected messages", "a: false", `{{ define "h" }}{{ if .Values.a }}bad{{ end }}{{ end }}` +
			`{{ $m := without (list (include "h" .)) "" | join "\n" }}{{ if $m }}{{ fail $m }}{{ end }}{{ if .Values.a }}HERE{{ end }}`, never},
	})
}

func TestMapsChange(t *testing.T) {
	testPaths(t, []pathCase{
		{"set", "m: {}", `{{ $_ := set .Values.m "k" 1 }}{{ if not .Values.m.k }}HERE{{ end }}`, never},
		{"set on a branch", "a: false", `{{ $d := dict }}{{ if .Values.a }}{{ $_ := set $d "k" 1 }}{{ end }}{{ if $d.k }}HERE{{ end }}`, "a is true"},
		{"set in a helper", "{}", `{{ define "h" }}{{ $_ := set . "k" 1 }}{{ end }}{{ $d := dict }}{{ include "h" $d }}{{ if $d.k }}HERE{{ end }}`, ""},
		{"set lasts into the next file", "{}", "{{ if not .Values.k }}HERE{{ end }}\n-- templates/b.yaml --\n" + `{{ $_ := set .Values "k" 1 }}`, never},
		{"unset", "m: {k: 1, j: 1}", `{{ $_ := unset .Values.m "k" }}{{ if .Values.m.k }}HERE{{ end }}`, never},
		{"copy is apart", "m: {j: 1}", `{{ $_ := set (deepCopy .Values.m) "k" 1 }}{{ if not .Values.m.k }}HERE{{ end }}`, ""},
		{"merge keeps the first", "{}", `{{ if eq (merge (dict "k" "a") (dict "k" "b")).k "a" }}HERE{{ end }}`, ""},
		{"merge fills what is empty", "{}", `{{ if eq (merge (dict "k" "") (dict "k" "b")).k "b" }}HERE{{ end }}`, ""},
		{"mergeOverwrite keeps the last", "{}", `{{ if eq (mergeOverwrite (dict "k" "a") (dict "k" "b")).k "a" }}HERE{{ end }}`, never},
		{"merge is deep", "m: {in: {a: 1}}", `{{ $_ := merge .Values.m (dict "in" (dict "b" 2)) }}{{ if not .Values.m.in.b }}HERE{{ end }}`, never},
		{"omit", "m: {k: 1, j: 1}", `{{ if hasKey (omit .Values.m "k") "k" }}HERE{{ end }}`, never},
		{"pick", "m: {k: false, j: 1}", `{{ if (pick .Values.m "k").k }}HERE{{ end }}`, "m.k is true"},
		{"dig", "m: {}", `{{ if dig "a" "b" false .Values.m }}HERE{{ end }}`, "m.a.b is set"},
	})
}

func TestLoopsRepeat(t *testing.T) {
	testPaths(t, []pathCase{
		{"body", "l: []", `{{ range .Values.l }}HERE{{ end }}`, "l is not empty"},
		{"else", "l: []", `{{ range .Values.l }}{{ else }}HERE{{ end }}`, ""},
		{"second item", "l: []", `{{ range $i, $_ := .Values.l }}{{ if $i }}HERE{{ end }}{{ end }}`, "l has 2 entries or more"},
		{"carried variable", "l: []", `{{ $seen := false }}{{ range .Values.l }}{{ if $seen }}HERE{{ end }}{{ $seen = true }}{{ end }}`, "l has 2 entries or more"},
		{"flag after the loop", "l: [{tls: false}]", `{{ $any := false }}{{ range .Values.l }}{{ if .tls }}{{ $any = true }}{{ end }}{{ end }}{{ if $any }}HERE{{ end }}`, "l[].tls is true"},
		{"known items", "{a: false, b: true}", `{{ range list "a" }}{{ if index $.Values . }}HERE{{ end }}{{ end }}`, "a is true"},
		{"appended", "a: false", `{{ $l := list }}{{ if .Values.a }}{{ $l = append $l 1 }}{{ end }}{{ range $l }}HERE{{ end }}`, "a is true"},
		{"continue", "a: true", `{{ range list 1 }}{{ if $.Values.a }}{{ continue }}{{ end }}HERE{{ end }}`, "a is false"},
		{"continue goes on", "{}", `{{ range list 1 2 }}{{ if eq . 1 }}{{ continue }}{{ end }}HERE{{ end }}`, ""},
		{"break does not", "{}", `{{ range list 1 2 }}{{ if eq . 1 }}{{ break }}{{ end }}HERE{{ end }}`, never},
		{"break leaves the inner loop", "{}", `{{ range list 1 }}{{ range list 1 }}{{ break }}{{ end }}HERE{{ end }}`, ""},
		{"continue guards the rest", "l: [{tls: false}]", `{{ range .Values.l }}{{ if not .tls }}{{ continue }}{{ end }}{{ if not .tls }}HERE{{ end }}{{ end }}`, never},
	})
}

// withSubchart returns the files of a dependency with the alias cache, to follow the parent's template.
func withSubchart(defaults, template string) string {
	return `
-- Chart.yaml --
apiVersion: v2
name: demo
version: 0.1.0
dependencies:
  - {name: db, version: 0.1.0, alias: cache, condition: cache.enabled}
-- charts/db/Chart.yaml --
apiVersion: v2
name: db
version: 0.1.0
-- charts/db/values.yaml --
` + defaults + "\n-- charts/db/templates/a.yaml --\n" + template
}

func TestSubchartsSeeTheirValues(t *testing.T) {
	testPaths(t, []pathCase{
		{"alias", "{}", withSubchart("a: false", `{{ if .Values.a }}HERE{{ end }}`), "cache.a is true"},
		{"parent overrides", "cache: {a: true}", withSubchart("a: false", `{{ if .Values.a }}HERE{{ end }}`), ""},
		{"condition", "cache: {enabled: false}", withSubchart("{}", "HERE"), "cache.enabled is true"},
		{"global", "global: {a: false}", withSubchart("{}", `{{ if .Values.global.a }}HERE{{ end }}`), "global.a is true"},
		{"globals are always a map", "{}", withSubchart("{}", `{{ if not .Values.global.a }}HERE{{ end }}`), ""},
		{"parent reads the subchart's default", "{}", `{{ if .Values.cache.a }}HERE{{ end }}` + withSubchart("a: true", ""), ""},
		{"through Subcharts", "{}", `{{ if .Subcharts.cache.Values.a }}HERE{{ end }}` + withSubchart("a: false", ""), "cache.a is true"},
	})
}

func TestReach(t *testing.T) {
	const defaults = "m: {a: 1, b: 2}\nkey: a"
	for _, c := range []struct {
		name, template string
		m, a, b        tally.Extent
	}{
		{"nothing", "", tally.Unread, tally.Unread, tally.Unread},
		{"tested", `{{ if .Values.m.a }}{{ end }}`, tally.Touched, tally.Touched, tally.Unread},
		{"printed", `{{ .Values.m.a }}`, tally.Touched, tally.Whole, tally.Unread},
		{"spliced", `{{ toYaml .Values.m }}`, tally.Whole, tally.Unread, tally.Unread},
		{"omitted", `{{ omit .Values.m "a" | toYaml }}`, tally.Touched, tally.Unread, tally.Whole},
		{"computed key", `{{ index .Values.m .Values.key }}`, tally.Whole, tally.Unread, tally.Unread},
		{"passed and ignored", `{{ define "h" }}{{ .m.a }}{{ end }}{{ include "h" (dict "m" .Values.m) }}`, tally.Touched, tally.Whole, tally.Unread},
		{"branch never taken", `{{ if false }}{{ .Values.m.b }}{{ end }}`, tally.Touched, tally.Unread, tally.Whole},
		{"dot in a branch never taken", `{{ with .Values.m }}{{ if false }}{{ toYaml . }}{{ end }}{{ .a }}{{ end }}`, tally.Whole, tally.Whole, tally.Unread},
		{"variable in a branch never taken", `{{ $m := .Values.m }}{{ if false }}{{ toYaml $m }}{{ end }}`, tally.Whole, tally.Unread, tally.Unread},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := walk(t, defaults, c.template)
			m := w.tree.Root.Child("m")
			if got, want := [3]tally.Extent{w.Tally.Extent(m), w.Tally.Extent(m.Child("a")), w.Tally.Extent(m.Child("b"))}, [3]tally.Extent{c.m, c.a, c.b}; got != want {
				t.Errorf("m, m.a and m.b are reached as %v, want %v", got, want)
			}
		})
	}
}
