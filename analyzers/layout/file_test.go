package layout_test

import (
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/layout"
)

// inFile returns a ConfigMap with a file, whose first line is line 3.
func inFile(text string) string {
	return "data:\n  app.yaml: |\n    " + strings.ReplaceAll(text, "\n", "\n    ") + "\n  after: x"
}

// faultyFile holds the faults in app.yaml to what the decoder makes of that file in every render.
func faultyFile(t *testing.T, f *fixture) string {
	for _, r := range f.renders(t) {
		docs, err := r.decode(yaml.Unmarshal)
		if err != nil {
			t.Fatalf("the manifest does not parse: %v\n%s", err, r)
		}
		text := docs[0].(map[string]any)["data"].(map[string]any)["app.yaml"].(string)
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
			text = string(decoded)
		}
		faults := slices.DeleteFunc(slices.Clone(f.InFiles), func(fault layout.Fault) bool { return !f.holds(fault.When, r) })
		breaks := slices.ContainsFunc(faults, func(fault layout.Fault) bool { return !fault.Soft && !fault.Parses })
		for doc := range strings.SplitSeq(text, "\n---") {
			err = errors.Join(err, yaml.Unmarshal([]byte(doc), new(any)))
		}
		if err != nil && len(faults) == 0 || err == nil && breaks {
			t.Errorf("%d faults, and the decoder says %v\n%s", len(faults), err, r)
		}
	}
	return f.listFaults()
}

func TestFaultsInFiles(t *testing.T) {
	const config = "{{- define \"config\" -}}\nk: {{ .Values.port }}\n{{- if .Values.a }}\n  l: 2\n{{- end }}\n{{- end }}\n"
	each(t, []example{
		{"sound", inFile("k:\n  - 1\n  {{- with .Values.list }}\n  {{- toYaml . | nindent 6 }}\n  {{- end }}\nl: {}"), ""},
		{"list level with its key", inFile("{{- with .Values.list }}\nk:\n{{- toYaml . | nindent 4 }}\n{{- end }}"), ""},
		{"all of it from a value", inFile("{{- toYaml .Values.table | nindent 4 }}"), ""},
		{"several documents", inFile("- 1\n---\nk: 1"), ""},
		{"block scalar inside", inFile("k: |\n  a: b\n    c: d\nl: 1"), ""},
		{"JSON in any column", inFile("{\n    \"k\": 1,\n  {{- if .Values.a -}}\n \"l\": 2,\n{{- end }}\n  \"m\": 3\n}"), ""},
		{"between two columns", inFile("k:\n    l: 1\n  m: 2"), "Misaligned at 5"},
		{"in a later document", inFile("k: 1\n---\nl: 1\n  m: 2"), "UnderScalar at 6"},
		{"map level with its key", inFile("r:\n  {{- with .Values.table }}\n  k:\n    {{- toYaml . | nindent 6 }}\n  {{- end }}"), "Outside at 6 if table"},
		{"empty among items", inFile("k:\n  - 1\n  {{- toYaml .Values.list | nindent 6 }}"), "EmptyAmongEntries at 5 if !list"},
		{"trim marker", inFile("k: 1\n{{- if .Values.a -}}\nl: 2\n{{- end }}"), "Glued at 5 if a"},
		{"in base64", config + "data:\n  app.yaml: {{ include \"config\" . | b64enc }}", "UnderScalar at 8 if a"},
		{"in quoted base64", config + "data:\n  app.yaml: {{ include \"config\" . | b64enc | quote }}", "UnderScalar at 8 if a"},
		{"in quotes", config + "data:\n  app.yaml: {{ include \"config\" . | quote }}", "UnderScalar at 8 if a"},
	}, faultyFile)
}

func TestOnlyFilesOfYAMLAreRead(t *testing.T) {
	const lines = "\n    k: 1\n      l: 2"
	each(t, []example{
		{"partly printed name", "stringData:\n  {{ .Values.word }}.yml: |-" + lines, "UnderScalar at 4"},
		{"another extension", "data:\n  app.conf: |" + lines, ""},
		{"not in data", "spec:\n  app.yaml: |" + lines, ""},
		{"folded", "data:\n  app.yaml: >" + lines, ""},
		{"template of another language", inFile("k:\n  {% for x in y %}\n  - 1\n  {% endfor %}"), ""},
		{"template that Helm passes on", inFile("k:\n  {{ `{{ range .x }}` }}\n  - 1\n  {{ `{{ end }}` }}"), ""},
		{"text that only some programs take", inFile("k: @x"), ""},
		{"line that leaves the file", inFile("k:\n  {{- toYaml .Values.labels | nindent 3 }}"), "UnderScalar at 4"},
	}, func(_ *testing.T, f *fixture) string { return f.listFaults() })
}
