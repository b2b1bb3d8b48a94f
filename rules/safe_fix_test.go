package rules_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"helm.sh/helm/v3/pkg/chartutil"
	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/internal/fix"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

// TestSafeFixesSpareWorkarounds renders charts under the values with which a user gets around their fault.
// The safe fixes must keep that render, and the unsafe ones must change it, or the case would show nothing.
func TestSafeFixesSpareWorkarounds(t *testing.T) {
	const (
		configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n"
		service   = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  ports: [{port: 80}]\n"
		env       = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n    - name: web\n      image: web:1\n      env:\n        - name: A\n          value: "
	)
	for name, test := range map[string]struct{ defaults, template, user string }{
		"password with quotes":        {`password: "1234"`, env + "{{ .Values.password }}", `password: '"1234"'`},
		"boolean with quotes":         {"debug: true", env + "{{ .Values.debug }}", `debug: '"true"'`},
		"string through toJson":       {"port: 80", env + "{{ toJson .Values.port }}", `port: "80"`},
		"string through default":      {"port: 80", env + "{{ .Values.port | default 80 }}", `port: "'80'"`},
		"label with quotes":           {"tier: 1", configMap + "  labels:\n    tier: {{ .Values.tier }}", `tier: '"1"'`},
		"list as a string":            {"ranges: [a, b]", service + "  loadBalancerSourceRanges: {{ .Values.ranges }}", `ranges: "[10.0.0.0/8, 10.1.0.0/16]"`},
		"map as a string":             {"labels: {a: b}", configMap + "  labels: {{ .Values.labels }}", `labels: "{c: d}"`},
		"size with a unit":            {"bytes: 5242880", configMap + "data:\n  max: {{ .Values.bytes | quote }}", "bytes: 5Mi"},
		"lines indented to suit":      {`text: "a\nb"`, configMap + "data:\n  text: |\n    {{ .Values.text | indent 4 }}", `text: "a\n    b"`},
		"lines with no indent":        {`text: "a\nb"`, configMap + "data:\n  text: |\n    {{ .Values.text }}", `text: "a\n    b"`},
		"lines given to tpl":          {`text: "a\nb"`, configMap + "data:\n  text: |\n    {{ tpl .Values.text . }}", `text: "a\n    b"`},
		"string for a helper of maps": {"data: {}", `{{ define "render" }}{{ typeIs "string" . | ternary . (toYaml .) }}{{ end -}}` + "\n" + configMap + "data:\n  {{ include \"render\" .Values.data }}", `data: "a: b\n  c: d"`},
		"empty map within a line":     {"m: {}", configMap + "data:\n  text: |\n    key: {{ toYaml .Values.m }}", ""},
		"block without its key":       {"labelled: true\nm: {}", configMap + "{{- if .Values.labelled }}\n  labels:\n{{- end }}\n  {{- toYaml .Values.m | nindent 2 }}", "labelled: false\nm: {namespace: a}"},
		"name that was empty":         {"", configMap + "  labels:\n    app: web{{ .Release.name }}", ""},
		"string for a template":       {"x: {a: b}", `{{ define "x" }}<{{ . }}>{{ end -}}` + "\n" + configMap + "data:\n  x: {{ template \"x\" .Values.x | upper | b64enc }}", "x: text"},
		"number with more after":      {"more: false", configMap + "data:\n  a: 1\n  {{- if .Values.more }}\n    more\n  {{- end }}", "more: true"},
		"number with a prefix":        {"v: false", configMap + "data:\n  {{ if .Values.v }}a: v{{ else }}a: {{ end }}3", "v: true"},
		"helper in text and map":      {"", `{{ define "port" }}port: 80{{ end -}}` + "\n" + configMap + "data:\n  app.yaml: |\n    {{ include \"port\" . }}\n  {{ if not .Values.off }}{{ include \"port\" . }}{{ end }}", "'off': true"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, []txtar.File{{Name: "values.yaml", Data: []byte(test.defaults)}, {Name: "templates/t.yaml", Data: []byte(test.template + "\n")}})
			before := f.meaning(t, test.user)
			if !json.Valid([]byte(before)) {
				t.Fatalf("the workaround does not work: %s", before)
			}
			if f.mend(t, false); f.meaning(t, test.user) != before {
				t.Fatalf("a safe fix changes\n%s to\n%s", before, f.meaning(t, test.user))
			}
			if f.mend(t, true); f.meaning(t, test.user) == before {
				t.Errorf("no fix changes\n%s", before)
			}
		})
	}
}

// TestFixesOfWhatNoValueReachesAreSafe keeps the safe fixes from being given up altogether.
func TestFixesOfWhatNoValueReachesAreSafe(t *testing.T) {
	for _, labels := range []string{
		"\n    tier: 1",
		"\n    tier: {{ int .Values.tier }}",
		"\n    tier: {{ eq .Values.name \"a\" }}",
		" {{ dict \"name\" .Values.name }}",
		"\n    {{ toYaml .Values.labels | indent 4 }}",
	} {
		f := newFixture(t, []txtar.File{
			{Name: "values.yaml", Data: []byte("tier: 1\nname: a\nlabels: {a: b, c: d}")},
			{Name: "templates/t.yaml", Data: []byte("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: web\n  labels:" + labels + "\n")},
		})
		if f.helmFault(t, false) == nil {
			t.Errorf("%q has no fault", labels)
		}
		if f.mend(t, false); f.helmFault(t, false) != nil {
			t.Errorf("%q, after the safe fixes: %v", labels, f.helmFault(t, false))
		}
	}
}

// mend applies the fixes of the default rules. Unsafe ones get one round, as two may undo each other.
func (f *fixture) mend(t *testing.T, unsafe bool) {
	t.Helper()
	result, err := fix.Run(func(overlay map[string][]byte) ([]lint.Finding, error) {
		if unsafe && len(overlay) > 0 {
			return nil, nil
		}
		f.overlay = overlay
		defer func() { f.overlay = nil }()
		return f.findings(t, rules.Defaults()), nil
	}, unsafe)
	charttest.Must(t, err)
	if errs := result.Write(); len(errs) > 0 {
		t.Fatal(errs)
	}
}

// meaning returns what Helm's engine renders under a user's values, as JSON, or why that is not YAML.
func (f *fixture) meaning(t *testing.T, user string) string {
	t.Helper()
	supplied, err := chartutil.ReadValues([]byte(user))
	charttest.Must(t, err)
	rendered, err := f.render(supplied)
	charttest.Must(t, err)
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(rendered)) {
		text, err := yaml.YAMLToJSON([]byte(rendered[name]))
		if err != nil {
			return err.Error()
		}
		out.Write(append(text, '\n'))
	}
	return out.String()
}
