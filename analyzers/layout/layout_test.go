package layout_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/chart/charttest"
)

// example is a template, and what a test makes of its layout.
type example struct{ name, template, want string }

func each(t *testing.T, examples []example, result func(*testing.T, *fixture) string) {
	t.Helper()
	t.Parallel()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			if got := result(t, newFixture(t, e.template)); got != e.want {
				t.Errorf("got  %s\nwant %s\n%s", got, e.want, e.template)
			}
		})
	}
}

// sound returns the outline of a template that has no fault.
func sound(t *testing.T, f *fixture) string {
	if len(f.Faults) > 0 {
		t.Errorf("faults: %s", f.listFaults())
	}
	f.checkAgainstHelm(t)
	return f.outline()
}

func TestDocuments(t *testing.T) {
	each(t, []example{
		{"nothing", "", ""},
		{"only comments", "# one\n\n# two", ""},
		{"marker first", "---\nk: 1", "doc(k(1))"},
		{"two", "k: 1\n---\nl: 2", "doc(k(1)) doc(l(2))"},
		{"empty between markers", "k: 1\n---\n# nothing\n---\nl: 2", "doc(k(1)) doc(l(2))"},
		{"comment on the marker", "k: 1\n--- # next\nl: 2", "doc(k(1)) doc(l(2))"},
		{"guarded", "{{- if .Values.b }}\nk: 1\n{{- end }}", "doc(k(1)) if b"},
		{"guarded marker", "k: 1\n{{- if .Values.b }}\n---\nl: 2\n{{- end }}", "doc(k(1)) doc(l(2)) if b"},
		{"one for each item", "{{- range .Values.list }}\n---\nk: 1\n{{- end }}", "doc(k(1)) if list again doc(k(1)) if list>1"},
		{"first line indented", "  k: 1\nl: 2", "doc(k(1), l(2))"},
		{"marker ends a block scalar", "k: |\n  text\n---\nl: 2", "doc(k(block)) doc(l(2))"},
		{"dashes in a value", "k: a --- b", "doc(k(a --- b))"},
	}, sound)
}

func TestKeys(t *testing.T) {
	each(t, []example{
		{"nested", "k:\n  l:\n    m: 1\n  o: 2\np: 3", "doc(k(l(m(1)), o(2)), p(3))"},
		{"no value", "k:\nl: 1", "doc(k(), l(1))"},
		{"odd widths", "k:\n l:\n      m: 1\n o: 2", "doc(k(l(m(1)), o(2)))"},
		{"quoted", "\"k: 1\": 1\n'l': 2", "doc(k: 1(1), l(2))"},
		{"space before the colon", "k : 1", "doc(k(1))"},
		{"colon and slash inside", "a.io/b:c: 1", "doc(a.io/b:c(1))"},
		{"printed", "{{ .Values.word }}: 1", "doc(<.Values.word>(1))"},
		{"partly printed", "x-{{ .Values.word }}.conf: 1", "doc(x-<.Values.word>.conf(1))"},
		{"printed constant", `{{ "k" }}{{ 1 }}: 1`, "doc(k1(1))"},
		{"comments between", "k: # note\n# far left\n      # far right\n  l: 1", "doc(k(l(1)))"},
		{"from a helper", "k:\n  {{- include \"two\" . | nindent 2 }}\n  l: 1", "doc(k(h1(1), h2(2), l(1)))"},
		{"from a helper in a helper", "k:\n{{ include \"wrapped\" . | indent 4 }}", "doc(k(outer(h1(1), h2(2))))"},
		{"one line needs no indent", "k:\n  {{ include \"one\" . }}", "doc(k(h1(1)))"},
		{"anchor and merge", "k: &base\n  l: 1\nm:\n  <<: *base", "doc(k(l(1)), m(<<(opaque)))"},
	}, sound)
}

func TestItems(t *testing.T) {
	each(t, []example{
		{"indented", "k:\n  - 1\n  - 2", "doc(k(-(1), -(2)))"},
		{"level with the key", "k:\n- 1\nl: 2", "doc(k(-(1)), l(2))"},
		{"of mappings", "k:\n- l: 1\n  m: 2\n- l: 3", "doc(k(-(l(1), m(2)), -(l(3))))"},
		{"of lists", "k:\n- - 1\n  - 2\n- - 3", "doc(k(-(-(1), -(2)), -(-(3))))"},
		{"value on the next line", "k:\n-\n  l: 1", "doc(k(-(l(1))))"},
		{"empty", "k:\n-\n- 1", "doc(k(-(), -(1)))"},
		{"dash with no space is text", "k:\n- -v\n- --all", "doc(k(-(-v), -(--all)))"},
		{"ends in a colon", "k:\n- --host:", "doc(k(-(--host())))"},
		{"helper after the dash", "k:\n  - {{ include \"two\" . | indent 4 | trim }}", "doc(k(-(h1(1), h2(2))))"},
	}, sound)
}

func TestScalars(t *testing.T) {
	each(t, []example{
		{"plain", "k: two words", "doc(k(two words))"},
		{"comment after it", "k: one # note: x", "doc(k(one))"},
		{"hash and colon inside", "k: http://host/#top", "doc(k(http://host/#top))"},
		{"on the next line", "k:\n  one", "doc(k(one))"},
		{"plain over two lines", "k: one\n  two\nl: 1", "doc(k(one, opaque), l(1))"},
		{"double quotes", `k: "a: #b \" c"`, `doc(k(quoted a: #b \" c))`},
		{"single quotes", `k: 'a: "b"'`, `doc(k(quoted a: "b"))`},
		{"quoted over two lines", "k: \"one\n  l: two\"\nm: 1", "doc(k(quoted one   l: two), m(1))"},
		{"printed", "k: {{ .Values.word }}", "doc(k(<.Values.word>))"},
		{"partly printed", "k: {{ .Values.word }}:{{ .Values.port }}", "doc(k(<.Values.word>:<.Values.port>))"},
		{"printed between quotes", `k: "v{{ .Values.port }}"`, "doc(k(quoted v<.Values.port>))"},
		{"quote", "k: {{ quote .Values.word }}", "doc(k(quoted <.Values.word>))"},
		{"toYaml of a scalar", "k: {{ toYaml .Values.word }}", "doc(k(encoded <toYaml .Values.word>))"},
		{"empty collections", "k: {}\nl: []", "doc(k({}), l([]))"},
		{"tagged", "k: !!str 1", "doc(k(opaque))"},
		{"unknown text on a line of its own", "k:\n  {{- .Values.snippet | nindent 2 }}\nl: 1", "doc(k(opaque), l(1))"},
	}, sound)
}

func TestBlockScalars(t *testing.T) {
	each(t, []example{
		{"holds anything", "k: |\n  a: b: c\n  - \"\n    # d\nl: 1", "doc(k(block), l(1))"},
		{"folded and chomped", "k: >- # note\n  one\n\n  two\nl: 1", "doc(k(block), l(1))"},
		{"empty", "k: |\nl: 1", "doc(k(block), l(1))"},
		{"stated margin", "k: |2\n     one\n  two", "doc(k(block))"},
		{"as an item", "k:\n- |\n  one\n- two", "doc(k(-(block), -(two)))"},
		{"tab after the margin", "k: |\n  one\n  \ttwo", "doc(k(block))"},
		{"helper inside", "k: |\n  {{- include \"two\" . | nindent 2 }}\nl: 1", "doc(k(block), l(1))"},
		{"toYaml inside", "k: |\n  {{- toYaml .Values.labels | nindent 2 }}", "doc(k(block, block <toYaml .Values.labels>))"},
		{"text of several lines", "k: |\n{{ .Values.lines | indent 2 }}\nl: 1", "doc(k(block), l(1))"},
		{"branch inside", "k: |\n  one\n  {{- if .Values.a }}\n  two\n  {{- end }}\nl: 1", "doc(k(block), l(1))"},
	}, sound)
}

func TestFlowStyle(t *testing.T) {
	each(t, []example{
		{"list", "k: [1, \"a, b\", 'c']", "doc(k(-(1), -(quoted a, b), -(quoted c)))"},
		{"mapping", "k: {l: 1, m: [2]}", "doc(k(l(1), m(-(2))))"},
		{"mapping in a list", "k: [{l: 1}, m: 2]", "doc(k(-(l(1)), -(m(2))))"},
		{"empty inside", "k: {l: [], m: { }}", "doc(k(l([]), m({})))"},
		{"trailing comma", "k: [1, 2,]", "doc(k(-(1), -(2)))"},
		{"over several lines", "k: [\n  1, # note ]\n  2\n  ]\nl: 3", "doc(k(-(1), -(2)), l(3))"},
		{"printed items", "k: [{{ .Values.port }}, {{ quote .Values.word }}]", "doc(k(-(<.Values.port>), -(quoted <.Values.word>)))"},
		{"branch inside", "k: [1{{ if .Values.a }}, 2{{ end }}]", "doc(k(-(1) if !a, -(1) if a, -(2) if a))"},
		{"as an item", "k:\n- [1]\n- {l: 2}", "doc(k(-(-(1)), -(l(2))))"},
	}, sound)
}

func TestSplices(t *testing.T) {
	each(t, []example{
		{"map", "k:\n  {{- toYaml .Values.table | nindent 2 }}", "doc(k(splice <.Values.table> if table, {} if !table))"},
		{"list", "k:\n{{ toYaml .Values.list | indent 2 }}", "doc(k(splice <.Values.list> if list, [] if !list))"},
		{"on the key's line", "k: {{- toYaml .Values.table | nindent 2 }}", "doc(k(splice <.Values.table> if table, {} if !table))"},
		{"among keys", "k:\n  l: 1\n  {{- with .Values.table }}\n  {{- toYaml . | nindent 2 }}\n  {{- end }}\n  m: 2", "doc(k(l(1), splice <.Values.table> if table, m(2)))"},
		{"among items", "k:\n- 1\n{{- with .Values.list }}\n{{ toYaml . }}\n{{- end }}\n- 2", "doc(k(-(1), splice <.Values.list> if list, -(2)))"},
		{"list level with its key", "{{- with .Values.list }}\nk:\n{{ toYaml . }}\n{{- end }}", "doc(k(splice <.Values.list>)) if list"},
		{"after a dash", "k:\n  - {{ toYaml .Values.labels | indent 4 | trim }}", "doc(k(-(splice <.Values.labels>)))"},
		{"through tpl", "k:\n  {{- tpl (toYaml .Values.labels) . | nindent 2 }}", "doc(k(splice <.Values.labels>))"},
	}, sound)
}

func TestBranchesJoin(t *testing.T) {
	each(t, []example{
		{"optional key", "k: 1\n{{- if .Values.a }}\nl: 2\n{{- end }}\nm: 3", "doc(k(1), l(2) if a, m(3))"},
		{"either key", "k:\n{{- if .Values.a }}\n  l: 1\n{{- else }}\n  m: 2\n{{- end }}\n  o: 3", "doc(k(l(1) if a, m(2) if !a, o(3)))"},
		{"nested tests", "k: 1\n{{- if .Values.a }}\n{{- if .Values.b }}\nl: 2\n{{- end }}\n{{- end }}", "doc(k(1), l(2) if a & b)"},
		{"or", "k: 1\n{{- if or .Values.a .Values.b }}\nl: 2\n{{- end }}", "doc(k(1), l(2) if a | b)"},
		{"either parent", "r:\n{{- if .Values.a }}\n  k:\n{{- else }}\n  l:\n{{- end }}\n    m: 1", "doc(r(k(m(1)) if a, l(m(1)) if !a))"},
		{"either text", "k: x{{ if .Values.a }}1{{ else }}2{{ end }}z", "doc(k(x1z if a / x2z if !a))"},
		{"either form", "k:\n{{- if .Values.a }}\n  l: 1\n{{- else }}\n  - 1\n{{- end }}\nm: 2", "doc(k(l(1) if a, -(1) if !a), m(2))"},
		{"same test twice", "k: 1\n{{- if .Values.b }}\nl:\n{{- end }}\n{{- if .Values.b }}\n  m: 2\n{{- end }}", "doc(k(1), l(m(2)) if b)"},
		{"test of a known start", "k: 1\n{{- if print (ternary \" ab\" \"c\" .Values.a) \"=\" .Values.word | trim | hasPrefix \"ab\" }}\nl: 2\n{{- end }}", "doc(k(1), l(2) if a)"},
		{"test of a known end", "k: 1\n{{- if print .Values.word \".conf\" | hasSuffix \".yaml\" }}\nl: 2\n{{- end }}", "doc(k(1))"},
		{"branch never taken", "k: 1\n{{- if false }}\n   l: 2\n{{- end }}", "doc(k(1))"},
	}, sound)
}

// A template with n tests in a row has 2^n paths, and still one node for each key.
func TestManyBranchesGiveOneTree(t *testing.T) {
	const tests = 200
	var defaults, template strings.Builder
	for i := range tests {
		fmt.Fprintf(&defaults, "on%d: true\n", i)
		fmt.Fprintf(&template, "{{- if .Values.on%d }}\n  k%[1]d:\n    l: 1\n{{- end }}\n", i)
	}
	facts := analyze(charttest.Load(t, charttest.Write(t, "-- values.yaml --\n"+defaults.String()+"-- templates/x.yaml --\nspec:\n"+template.String())))
	m := facts.Manifests[0]
	if len(m.Documents) != 1 || len(m.Faults) > 0 || m.Unknown != cond.False || len(facts.Notices) > 0 {
		t.Fatalf("%d documents, %d faults, notices %q", len(m.Documents), len(m.Faults), facts.Notices)
	}
	if keys := slices.Collect(m.Documents[0].Find("spec")[0].Children()); len(keys) != tests {
		t.Errorf("%d keys, want %d", len(keys), tests)
	}
}

func TestLoops(t *testing.T) {
	each(t, []example{
		{"items", "k:\n{{- range .Values.list }}\n- {{ . }}\n{{- end }}\nl: 1", "doc(k(-(<an item of .Values.list>) if list, again -(<an item of .Values.list>) if list>1), l(1))"},
		{"keys", "k:\n{{- range $k, $v := .Values.table }}\n  {{ $k }}: 1\n{{- end }}", "doc(k(<a key of .Values.table>(1) if table, again <a key of .Values.table>(1) if table>1))"},
		{"else", "k:\n{{- range .Values.list }}\n- 1\n{{- else }} []\n{{- end }}", "doc(k([])) if !list doc(k(-(1), again -(1) if list>1)) if list"},
		{"known entries are unrolled", "k:\n{{- range list \"l\" \"m\" }}\n  {{ . }}: 1\n{{- end }}", "doc(k(l(1), m(1)))"},
		{"test of the index", "k: [{{ range $i, $v := .Values.list }}{{ if $i }}, {{ end }}x{{ end }}]", "doc(k([] if !list, -(x) if list & !list>1, -(x) if list>1, -(x) if list>1))"},
	}, sound)
}

func TestTwins(t *testing.T) {
	each(t, []example{
		{"none", "k:\n  k: 1\nl:\n  k: 2", ""},
		{"written twice", "k: 1\nl: 2\nk: 3", "k at 1 and 3"},
		{"quoted and plain", "k: 1\n\"k\": 2", "k at 1 and 2"},
		{"in braces", "k: {l: 1, l: 2}", "l at 1 and 1"},
		{"in two items", "k:\n- l: 1\n- l: 2", ""},
		{"in two documents", "k: 1\n---\nk: 2", ""},
		{"under two tests", "r: 1\n{{- if .Values.a }}\nk: 1\n{{- end }}\n{{- if .Values.b }}\nk: 2\n{{- end }}", "k at 3 and 6 if a & b"},
		{"under opposite tests", "r: 1\n{{- if .Values.a }}\nk: 1\n{{- end }}\n{{- if not .Values.a }}\nk: 2\n{{- end }}", ""},
		{"from a helper", "h2: 0\n{{ include \"two\" . }}", "h2 at 1 and 2"},
		{"from a default", "k:\n  app: x\n  {{- toYaml .Values.labels | nindent 2 }}", "app at 2 and 3"},
		{"in a loop", "r: 1\n{{- range .Values.list }}\nk: 1\n{{- end }}", "k at 3 and 3 if list>1"},
		{"key of a loop", "r: 1\n{{- range $k, $v := .Values.table }}\n{{ $k }}: 1\n{{- end }}", ""},
		{"one map twice", "r: 1\n{{- with .Values.table }}\n{{ toYaml . }}\n{{ toYaml . }}\n{{- end }}", ".Values.table at 3 and 4 if table"},
	}, func(t *testing.T, f *fixture) string {
		var found []string
		repeats := cond.False
		for _, twin := range f.twins(f.Manifest) {
			key := twin.Key
			if twin.Source != nil {
				key = twin.Source.String()
			}
			found = append(found, fmt.Sprintf("%s at %d and %d%s", key, lineOf(twin.First.At), lineOf(twin.Second.At), f.spell(twin.When, cond.True)))
			repeats = f.conds.Or(repeats, twin.When)
		}
		for _, r := range f.renders(t) {
			if _, err := r.decode(yaml.UnmarshalStrict); (err != nil) != f.holds(repeats, r) {
				t.Errorf("the strict decoder says %v\n%s", err, r)
			}
		}
		return strings.Join(found, "; ")
	})
}

func TestQueries(t *testing.T) {
	f := newFixture(t, "spec:\n  items:\n  - name: one\n    {{- if .Values.a }}\n    port: 1\n    {{- end }}\n  - {{ .Values.word }}: two")
	doc := f.Documents[0]
	items := doc.Find("spec", "items", "[]")
	if len(items) != 2 || items[0].Root() != doc || items[0].Column != 2 {
		t.Fatalf("the items of %s are not found", f.outline())
	}
	for i, want := range []string{"spec items [] name", "spec items [] *"} {
		if got := strings.Join(slices.Collect(items[i].Children())[0].Path(), " "); got != want {
			t.Errorf("path %q, want %q", got, want)
		}
	}
	for key, want := range map[string]cond.Cond{"name": cond.False, "port": f.tests["a"].Not(), "image": cond.True} {
		if got := items[0].Lacks(f.conds, key); got != want {
			t.Errorf("the first item lacks %s%s", key, f.spell(got, cond.True))
		}
	}
	if items[1].Lacks(f.conds, "name") != cond.False {
		t.Error("a printed key may be any key")
	}
}
