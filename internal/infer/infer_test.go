package infer_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/engine"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/internal/driver"
)

const pod = `-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: web
      image: web:1
`

func schemaOf(t *testing.T, dir string, strict bool) string {
	t.Helper()
	c, err := chart.NewLoader().Load(dir)
	charttest.Must(t, err)
	schema, result, err := driver.Infer(c, strict)
	if err != nil || result.Failed {
		t.Fatal(err, result.Findings)
	}
	return schema
}

// judge tells whether Helm's validator takes some values under a schema, and whether they install without one.
func judge(t *testing.T, dir, schema, given string) (taken, installs bool) {
	t.Helper()
	c, err := chart.NewLoader().Helm(dir)
	charttest.Must(t, err)
	supplied, err := chartutil.ReadValues([]byte(given))
	charttest.Must(t, err)
	root, err := chartutil.ToRenderValues(c, supplied, chartutil.ReleaseOptions{Name: "rel"}, nil)
	charttest.Must(t, err)
	taken = chartutil.ValidateAgainstSingleSchema(root["Values"].(chartutil.Values), []byte(schema)) == nil
	files, err := engine.Render(c, root)
	return taken, err == nil && !slices.ContainsFunc(slices.Collect(maps.Values(files)), func(text string) bool {
		refusals, err := apiserver.Server{}.Read([]byte(text))
		return err != nil || len(refusals) > 0
	})
}

// TestSchemaAgreesWithAnInstall holds each schema to Helm's engine and to the API server's validation.
func TestSchemaAgreesWithAnInstall(t *testing.T) {
	const render = `
-- templates/_h.tpl --
{{- define "render" }}{{ if typeIs "string" .v }}{{ tpl .v .root }}{{ else }}{{ toYaml .v }}{{ end }}{{ end }}`
	for name, c := range map[string]struct {
		defaults, rest string
		right, wrong   []string
	}{
		"spliced type": {"resources: {}", "      resources: {{- toYaml .Values.resources | nindent 8 }}",
			[]string{"resources: {limits: {cpu: 0.5, memory: 1Gi}}", "resources: null"},
			[]string{"resources: {limit: {cpu: 1}}", "resources: {limits: {memory: 512MB}}", "resources: [a]"}},
		"empty behind a guard": {"tolerations: []", "  {{- with .Values.tolerations }}\n  tolerations: {{- toYaml . | nindent 4 }}\n  {{- end }}",
			[]string{"tolerations: {}", `tolerations: ""`, "tolerations: [{key: a, operator: Exists}]"},
			[]string{"tolerations: [{key: a, operator: exists}]", "tolerations: {key: a}"}},
		"text in the stead of a list": {"env: []", `      env: {{- include "render" (dict "v" .Values.env "root" $) | nindent 8 }}` + render,
			[]string{`env: "- {name: A, value: b}"`, "env: [{name: A, value: b}]"},
			[]string{"env: [{name: A, value: 1}]", "env: {A: b}"}},
		"template code in an enum": {"policy: Always", "      imagePullPolicy: {{ tpl .Values.policy . }}",
			[]string{`policy: '{{ "Never" }}'`, "policy: Never"}, []string{"policy: always"}},
		"number as text": {"port: 80", "      ports: [{containerPort: {{ .Values.port }} }]",
			[]string{`port: "8080"`}, []string{"port: http", "port: 1.5"}},
		"quoted scalar": {"mode: fast", "      env:\n        - name: A\n          value: {{ .Values.mode | quote }}",
			[]string{"mode: 1", "mode: true"}, nil},
		"omitted key": {"probe: {enabled: true, exec: {command: [a]}}", `      livenessProbe: {{- omit .Values.probe "enabled" | toYaml | nindent 8 }}`,
			[]string{"probe: {enabled: false, periodSeconds: 5}"}, []string{"probe: {period: 5}"}},
		"label of a loop": {"selector: {}", "  nodeSelector:\n    {{- range $k, $v := .Values.selector }}\n    {{ $k }}: {{ $v | quote }}\n    {{- end }}",
			[]string{"selector: {gpu: true}"}, []string{"selector: {team: core db}", "selector: gpu"}},
		"one of two fields": {"{byName: false, port: 80}",
			"      {{- if .Values.byName }}\n      workingDir: {{ .Values.port }}\n      {{- else }}\n      ports: [{containerPort: {{ .Values.port }} }]\n      {{- end }}",
			[]string{"{byName: true, port: http}"}, nil},
		"field or longer text": {"{expose: false, port: 80}",
			"      args: [\"--listen={{ .Values.port }}\"]\n      {{- if .Values.expose }}\n      ports: [{containerPort: {{ .Values.port }} }]\n      {{- end }}",
			[]string{"port: localhost:80"}, nil},
		"section":             {"web: {dir: /a}", "      workingDir: {{ .Values.web.dir }}", []string{"web: {other: 1}"}, []string{"web: true"}},
		"argument":            {"key: a", "      workingDir: {{ .Values.key | b64enc }}", []string{"key: b"}, []string{"key: 1"}},
		"undeclared key":      {"{}", "      {{- with .Values.policy }}\n      imagePullPolicy: {{ . }}\n      {{- end }}", []string{"policy: Never"}, []string{"policy: never"}},
		"default that is off": {"{pull: false, policy: sometimes}", "      {{- if .Values.pull }}\n      imagePullPolicy: {{ .Values.policy }}\n      {{- end }}", nil, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := charttest.Write(t, "-- values.yaml --\n"+c.defaults+"\n"+pod+c.rest+"\n")
			schema := schemaOf(t, dir, false)
			for _, given := range slices.Concat([]string{"{}"}, c.right, c.wrong) {
				want := !slices.Contains(c.wrong, given)
				if taken, installs := judge(t, dir, schema, given); taken != want || installs != want {
					t.Errorf("%s: the schema takes it: %t; it installs: %t\n%s", given, taken, installs, schema)
				}
			}
		})
	}
}

func TestStrictRefusesOnlyWhatNothingReads(t *testing.T) {
	dir := charttest.Write(t, `-- values.yaml --
web: {dir: /a, idle: 1}
selector: {}
-- charts/db/Chart.yaml --
{apiVersion: v2, name: db, version: 1.0.0}
-- charts/db/templates/a.yaml --
# {{ .Values.size }}
`+pod+"      workingDir: {{ .Values.web.root | default .Values.web.dir }}\n  nodeSelector: {{- toYaml .Values.selector | nindent 4 }}\n")
	schema := schemaOf(t, dir, true)
	for given, want := range map[string]bool{
		"{}": true, "web: {root: /b}": true, "selector: {a: b}": true, "global: {a: b}": true, "enabled: true": true, "db: {size: 1}": true,
		"web: {dri: /b}": false, "junk: 1": false, "db: {szie: 1}": false,
	} {
		if taken, _ := judge(t, dir, schema, given); taken != want {
			t.Errorf("%s: the schema takes it: %t", given, taken)
		}
	}
}

func TestOwnSchemaIsNoEvidence(t *testing.T) {
	dir := charttest.Write(t, "-- values.yaml --\n# -- Where it runs\ndirectory: /a\n"+pod+"      workingDir: {{ .Values.directoryy }}\n")
	first := schemaOf(t, dir, true)
	charttest.Must(t, os.WriteFile(filepath.Join(dir, "values.schema.json"), []byte(first), 0o644))
	if second := schemaOf(t, dir, true); second != first || !strings.Contains(first, `"description":"Where it runs"`) {
		t.Errorf("first:\n%s\nthen:\n%s", first, second)
	}
	if found := new(driver.Linter).Run(t.Context(), []string{dir}).Findings; len(found) != 1 || found[0].Rule != "undefined-value" {
		t.Errorf("linting finds %v", found)
	}
}

// TestWordsAreThoseOfTheServer compares the enums with the values that validation lists when it refuses another.
func TestWordsAreThoseOfTheServer(t *testing.T) {
	const spec = `{dnsPolicy: X, restartPolicy: X, securityContext: {seccompProfile: {type: X}},
  containers: [{name: a, image: a, imagePullPolicy: X, ports: [{containerPort: 1, protocol: X}], livenessProbe: {httpGet: {port: 1, scheme: X}}}],
  tolerations: [{key: a, operator: X, effect: X}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: X}]}`
	compared := map[string]bool{}
	for _, object := range []struct{ version, kind, spec string }{
		{"v1", "Pod", spec},
		{"v1", "Service", "{type: X, sessionAffinity: X, internalTrafficPolicy: X, ipFamilyPolicy: X, ports: [{port: 1}]}"},
		{"v1", "Service", "{type: NodePort, externalTrafficPolicy: X, ports: [{port: 1}]}"},
		{"v1", "PersistentVolumeClaim", "{accessModes: [X]}"},
		{"apps/v1", "Deployment", "{strategy: {type: X}}"},
		{"batch/v1", "CronJob", "{concurrencyPolicy: X}"},
		{"networking.k8s.io/v1", "Ingress", "{rules: [{http: {paths: [{path: /, pathType: X}]}}]}"},
	} {
		refusals, err := apiserver.Server{}.Read([]byte("{apiVersion: " + object.version + ", kind: " + object.kind + ", metadata: {name: a}, spec: " + object.spec + "}"))
		charttest.Must(t, err)
		for _, r := range refusals {
			field, _ := kubetypes.SchemasOf(nil).Lookup(object.version, object.kind)
			for _, key := range r.Path.Keys() {
				if key == "[]" {
					field = field.Elem()
				} else {
					field = field.Field(key)
				}
			}
			_, supported, lists := strings.Cut(r.Message, "supported values:")
			if !lists || field == nil || field.Words() == nil {
				continue
			}
			compared[field.Name] = true
			for _, word := range regexp.MustCompile(`"(\w+)"`).FindAllStringSubmatch(supported, -1) {
				if !slices.Contains(field.Words(), word[1]) {
					t.Errorf("%s also takes %s", field.Name, word[1])
				}
			}
		}
	}
	if len(compared) < 15 {
		t.Errorf("only these were compared: %v", slices.Sorted(maps.Keys(compared)))
	}
}
