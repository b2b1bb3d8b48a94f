package concrete_test

import (
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
)

const defaults = `
enabled: false
name: ""
mode: a
size: 2
labels: {app: web}
extra: {}
zones: [{name: a, ports: [1, 2]}, {name: b, last: true}, {name: c}]
`

var overrides = []string{
	"{}",
	"{enabled: true, name: mine, mode: b, size: 5}",
	"{labels: {tier: front}, extra: {app: other, deep: {a: b}}, size: 0}",
	"{zones: [{name: z, ports: [3]}], mode: c}",
	"{zones: []}",
}

// render returns a template's output as it is worked out, and as Helm's engine gives it.
func render(t *testing.T, template, override string) (*concrete.Output, string) {
	t.Helper()
	dir := charttest.Write(t, "-- values.yaml --"+defaults+"-- templates/a.txt --\n"+template)
	given, err := chartutil.ReadValues([]byte(override))
	charttest.Must(t, err)
	c := charttest.Load(t, dir)
	facts := flow.Analyze(c, values.Analyze(c, nil), flow.Options{NewestMinor: kubetypes.NewestMinor})
	got := concrete.Of(facts).Under(concrete.Input{Values: given, Name: "rel", Namespace: "ns"}).Print(facts.Roots[0], concrete.PrintOptions{})

	loaded, err := chart.NewLoader().Helm(dir)
	charttest.Must(t, err)
	top, err := chartutil.ToRenderValues(loaded, given, chartutil.ReleaseOptions{Name: "rel", Namespace: "ns", IsInstall: true}, nil)
	charttest.Must(t, err)
	files, err := engine.Render(loaded, top)
	charttest.Must(t, err)
	return got, files["demo/templates/a.txt"]
}

func TestPrintAgreesWithHelm(t *testing.T) {
	for _, template := range []string{
		`{{ if and .Values.enabled (eq .Values.mode "b") }}both{{ else if ne .Values.mode "a" }}other{{ end }}`,
		`{{ gt (int .Values.size) 2 }} {{ eq (int .Values.size) 0 }} {{ len .Values.zones }} {{ kindIs "map" .Values.extra.deep }}`,
		`{{ $name := .Values.name | default .Chart.Name }}{{ if contains $name "remine" }}{{ $name }}{{ else }}{{ printf "%s-%s" .Release.Name $name | trunc 6 | quote }}{{ end }}`,
		`a:{{ toYaml .Values.labels | nindent 2 }}{{ .Values.absent }}`,
		"{{ define \"x\" }}\n a\n{{ toYaml . | indent 1 }} \n{{ end }}<{{ include \"x\" .Values.labels | trim | nindent 3 }}>",
		`{{ merge (dict) .Values.extra .Values.labels | toJson }}`,
		`{{ mergeOverwrite (deepCopy .Values.extra) .Values.labels (dict "deep" (dict "c" 1)) | toJson }}`,
		`{{ omit .Values.labels "app" | toJson }} {{ pick (toYaml .Values.extra | fromYaml) "app" | toJson }}`,
		`{{ range $key, $value := .Values.labels }}{{ $key }}={{ $value }} {{ end }}`,
		`{{ range .Values.zones }}{{ .name }}{{ range .ports }}:{{ . }}{{ end }}{{ if .last }}!{{ end }} {{ else }}none{{ end }}`,
		`{{ range .Values.zones }}{{ .name }}{{ if .last }}{{ break }}{{ end }}{{ end }}`,
		`{{ range until (int .Values.size) }}{{ add . 1 }}{{ end }}`,
		`{{ $m := dict }}{{ range .Values.zones }}{{ $_ := set $m .name $.Values.mode }}{{ end }}{{ range $k, $v := $m }}{{ $k }}{{ $v }}{{ end }}`,
		`{{ tpl .Values.name . }} {{ .Release.Namespace }} {{ .Release.IsUpgrade }}`,
	} {
		for _, override := range overrides {
			if got, want := render(t, template, override); got.Unsure != nil || got.Text != want {
				t.Errorf("%s\nunder %s: got %q, unsure of %v, want %q", template, override, got.Text, got.Unsure, want)
			}
		}
	}
}

func TestWhatCannotBeKnownIsMarked(t *testing.T) {
	for _, unknown := range []string{
		`{{ randAlpha 3 }}`,
		`{{ .Release.Revision }}`,
		`{{ if lookup "v1" "Secret" "" "" }}found{{ end }}`,
		`{{ tpl .Values.name . }}`,
		`{{ $last := "" }}{{ range .Values.zones }}{{ $last = .name }}{{ end }}{{ $last }}`,
		`{{ range $i, $_ := .Values.zones }}{{ if $i }},{{ end }}{{ $i }}{{ end }}`,
	} {
		got, _ := render(t, "before "+unknown+"  after", `{name: "{{ 1 }}"}`)
		after := concrete.Range{Start: strings.Index(got.Text, "after"), End: len(got.Text)}
		if got.Unsure == nil || !got.IsSure(concrete.Range{End: len("before")}) || !got.IsSure(after) {
			t.Errorf("%s: got %q, unsure of %v", unknown, got.Text, got.Unsure)
		}
	}
}
