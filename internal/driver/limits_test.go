package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/chart/charttest"
)

const configMap = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n"

// numbered repeats a text, with its count from 0 for each @ and the next count for each ^.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.NewReplacer("@", strconv.Itoa(i), "^", strconv.Itoa(i+1)).Replace(text))
	}
	return all.String()
}

// TestExtremeCharts shows that the analysis ends, and what it says. A chart that it cannot bound
// overflows the stack, or runs until the test binary's own deadline.
func TestExtremeCharts(t *testing.T) {
	const call = `  a: {{ include "demo.h0" . | quote }}` + "\n"
	repeat := strings.Repeat
	aliases := "a0: &a0 [x, x]\n" + numbered(60, "a^: &a^ [*a@, *a@]\n")
	for _, c := range []struct {
		name, values, helpers, data string
		// want is part of an error, a notice or a message. With none, the chart has no error of its own.
		want string
	}{
		{name: "nested blocks", data: repeat("{{if 1}}", 100_000) + repeat("{{end}}", 100_000), want: "blocks are nested more than 200 deep"},
		{name: "nested parentheses", data: "{{" + repeat("(", 100_000) + "1" + repeat(")", 100_000) + "}}", want: "parentheses are nested more than 200 deep"},
		{name: "else ifs", data: "{{if 0}}" + repeat("{{else if 0}}", 100_000) + "{{end}}", want: "more than 2000 else-if arms"},
		{name: "chain of fields", data: "{{ .Values" + repeat(".a", 100_000) + " }}", want: "more than 1000 fields"},
		{name: "long pipeline", data: "  a: {{ .Release.Name" + repeat(" | quote", 20_000) + " }}"},
		{name: "nested loops", values: "a: []", data: "{{range .Values.a}}" + repeat("{{range .}}", 150) + "# a\n" + repeat("{{end}}", 151), want: "part of it was not checked"},
		{name: "helper that calls itself", helpers: `{{define "demo.h0"}}{{include "demo.h0" .}}{{end}}`, data: call, want: "nothing ends the recursion"},
		{name: "helpers that call each other", data: call, want: "nothing ends the recursion",
			helpers: `{{define "demo.h0"}}{{include "demo.h1" .}}{{end}}{{define "demo.h1"}}{{template "demo.h0" .}}{{end}}`},
		{name: "recursion with a changing argument", data: call, want: "nothing ends the recursion",
			helpers: `{{define "demo.h0"}}{{include "demo.h0" (dict "a" .)}}{{include "demo.h0" (list . .)}}{{end}}`},
		{name: "each helper calls the next twice", data: call, want: "nests calls more than 48 deep",
			helpers: numbered(60, `{{define "demo.h@"}}{{include "demo.h^" .}}{{include "demo.h^" .}}{{end}}`) + `{{define "demo.h60"}}x{{end}}`},
		{name: "twice with different arguments", data: call, want: "runs more than 400000 actions",
			helpers: numbered(60, `{{define "demo.h@"}}{{include "demo.h^" (dict "a" .)}}{{include "demo.h^" (dict "b" .)}}{{end}}`) + `{{define "demo.h60"}}x{{end}}`},
		{name: "tpl of itself", values: `a: "{{ tpl .Values.a . }}{{ tpl .Values.a . }}"`, data: "  a: {{ tpl .Values.a . | quote }}", want: "nothing ends the recursion"},
		{name: "alias bomb", values: aliases, data: "  a: {{ toYaml .Values.a60 | quote }}", want: "aliases"},
		{name: "deep values", values: "a: " + repeat("[", 5000) + repeat("]", 5000), want: "1000"},
		{name: "huge indent", data: `  a: {{ "x" | nindent 2000000000 }}`, want: "2000000000 spaces"},
		{name: "huge counts", data: `  a: {{ repeat 2000000000 "xx" | quote }}{{ range until 2000000000 }}{{ end }}{{ range 2000000000 }}{{ end }}`},
		{name: "value that doubles", values: "a: x",
			data: "{{$a := .Values.a}}" + repeat(`{{$a = printf "%s%s" $a $a}}`, 100) + "  a: {{$a}}"},
		{name: "constant that doubles", data: `{{$a := "xx"}}` + repeat("{{$a = print $a $a}}{{$a = cat $a $a}}", 100) + "  a: {{$a}}"},
		{name: "list that doubles", data: "{{$a := list .Release.Name}}" + repeat("{{$a = concat $a $a}}", 100) + "  a: {{toJson $a | quote}}"},
		{name: "nested loops of known length", data: repeat("{{range until 60}}", 30) + "  a: b\n" + repeat("{{end}}", 30), want: "runs more than 400000 actions"},
		{name: "many ifs that each may end a key", data: numbered(2000, "{{if .Values.a@}} y{{else}}: {{end}}"), want: "[yaml-syntax]"},
		{name: "conditions too costly to join", want: "part of its output was not checked",
			data: "{{$_ := or" + numbered(15, " .Values.a@") + "}}  a:" + numbered(15, "{{if and .Values.a@ .Values.b@}}\n  - x{{end}}")},
		{name: "many keys", data: numbered(5000, "  k@: v\n") + "  k0: v", want: "[duplicate-key]"},
		{name: "many ifs on a line", values: numbered(2000, "a@: false\n"), data: "  a: x" + numbered(2000, "{{if .Values.a@}}y{{end}}")},
		{name: "chain of assignments", values: "a: x", data: "{{$a := .Values.a}}" + repeat(`{{$a = printf "%s-x" $a}}`, 2000) + "  a: {{quote $a}}"},
		{name: "chain of assignments under ifs", values: "a: x\n" + numbered(2000, "b@: false\n"),
			data: "{{$a := .Values.a}}" + numbered(2000, `{{if .Values.b@}}{{$a = printf "%s-x" $a}}{{end}}`) + "  a: {{quote $a}}"},
		{name: "deep block YAML", data: "  a:\n    " + repeat("- ", 5000) + "x", want: "must be a string"},
		{name: "deep flow YAML", data: "  a: " + repeat("[", 5000) + repeat("]", 5000), want: "must be a string"},
		{name: "many comments", data: repeat("# chartlint:ignore indent\n", 20_000), want: "[unused-ignore]"},
		{name: "large file", data: repeat("#", 6<<20), want: "no file of more than 5 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := charttest.Write(t, fmt.Sprintf("-- values.yaml --\n%s\n-- templates/_helpers.tpl --\n%s\n-- templates/a.yaml --\n%s%s\n",
				c.values, c.helpers, configMap, c.data))
			result := new(Linter).Run(t.Context(), []string{dir})
			said := everythingSaid(result)
			if !strings.Contains(said, c.want) || c.want == "" && len(result.Errors) > 0 || strings.Contains(said, "internal error") {
				t.Errorf("want %q, got\n%.2000s", c.want, said)
			}
		})
	}
}

func TestSchemaBomb(t *testing.T) {
	definitions := numbered(50, `"a@": {"allOf": [{"$ref": "#/definitions/a^"}, {"$ref": "#/definitions/a^"}]}, `)
	dir := charttest.Write(t, "-- values.schema.json --\n"+`{"$ref": "#/definitions/a0", "definitions": {`+definitions+`"a50": {}}}`)
	if said := everythingSaid(new(Linter).Run(t.Context(), []string{dir})); !strings.Contains(said, "values are not checked against it") {
		t.Errorf("got %s", said)
	}
}

func TestArchiveBomb(t *testing.T) {
	zeros := make([]byte, 4<<20)
	files := []txtar.File{{Name: "Chart.yaml"}}
	for i := range 26 {
		files = append(files, txtar.File{Name: strconv.Itoa(i), Data: zeros})
	}
	path := filepath.Join(t.TempDir(), "bomb.tgz")
	charttest.Must(t, os.WriteFile(path, charttest.Pack(t, files), 0o644))
	if said := everythingSaid(new(Linter).Run(t.Context(), []string{path})); !strings.Contains(said, "bomb.tgz: too large") {
		t.Errorf("got %s", said)
	}
}
