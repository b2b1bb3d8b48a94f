package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// plainChart has faults that each analyzer must see. Some are on the first or the last line of a file.
const plainChart = `-- Chart.yaml --
apiVersion: v2
name: demo
version: 1.0
-- values.yaml --
idle: true
base: {tag: latest}
image: {tag: latest}
hosts: []
labels: {}
version: 1.10
-- templates/_helpers.tpl --
{{- define "demo.name" -}}
{{ .Release.name }}
{{- end }}
-- templates/pod.yaml --
apiVersion: {{ .Values.api.version }}
---
apiVersion: v1
kind: Pod
metadata:
  name: web{{ include "demo.name" . }}
  labels:
    version: {{ .Values.version | quote }}
    {{ toYaml .Values.labels | indent 4 }}
spec:
  containers:
    - name: web
      image: web:{{ .Values.image.tag }}
      args:
        - {{ .Values.base.tag | quote }}
        {{- range .Values.hosts }}
        - "eee {{ .Release.Name }}"
        {{- end }}
      imagePolicy: Always
-- templates/account.yaml --
{"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "web", "label": {}}}
`

var plainFindings = []string{
	"Chart.yaml:3:1-3:13 chart-metadata",
	"templates/_helpers.tpl:2:12-2:17 builtin-field",
	"templates/account.yaml:1:77-1:82 unknown-field",
	"templates/pod.yaml:1:16-1:35 nil-deref",
	"templates/pod.yaml:9:5-9:43 indent",
	"templates/pod.yaml:17:19-17:27 dot-scope",
	"templates/pod.yaml:19:7-19:18 unknown-field",
	"values.yaml:1:1-1:5 unused-value",
	"values.yaml:6:10-6:14 lossy-scalar",
}

// A form writes the files of a chart in another way, and returns the path to lint.
type form func(t *testing.T, files []txtar.File) string

func edited(edit func(string) string) form {
	return func(t *testing.T, files []txtar.File) string {
		for i, file := range files {
			files[i].Data = []byte(edit(string(file.Data)))
		}
		return charttest.WriteFiles(t, files)
	}
}

func replaced(pairs ...string) form { return edited(strings.NewReplacer(pairs...).Replace) }

func moved(from, to string) form {
	return func(t *testing.T, files []txtar.File) string {
		dir := charttest.WriteFiles(t, files)
		charttest.Must(t, os.Rename(filepath.Join(dir, from), filepath.Join(dir, to)))
		return dir
	}
}

func inFolder(name string) form {
	return func(t *testing.T, files []txtar.File) string {
		dir := filepath.Join(t.TempDir(), name)
		charttest.Must(t, os.Rename(charttest.WriteFiles(t, files), dir))
		return dir
	}
}

// linked moves a part of the chart out of it, and leaves a symbolic link.
func linked(name string) form {
	return func(t *testing.T, files []txtar.File) string {
		dir, target := charttest.WriteFiles(t, files), filepath.Join(t.TempDir(), "target")
		charttest.Must(t, os.Rename(filepath.Join(dir, name), target))
		symlink(t, target, filepath.Join(dir, name))
		return dir
	}
}

func packaged(t *testing.T, files []txtar.File) string {
	path := filepath.Join(t.TempDir(), "demo-1.0.tgz")
	charttest.Must(t, os.WriteFile(path, charttest.Pack(t, files), 0o644))
	return path
}

func TestEveryFormGivesTheSameFindings(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, write := range map[string]form{
		"plain":            replaced(),
		"CRLF":             edited(crlf),
		"BOM":              edited(func(text string) string { return source.BOM + text }),
		"no final newline": edited(func(text string) string { return strings.TrimSuffix(text, "\n") }),
		"all three":        edited(func(text string) string { return source.BOM + crlf(strings.TrimSuffix(text, "\n")) }),
		"non-ASCII text":   replaced("eee", "é図🙂"),
		"non-ASCII path":   inFolder("gráfico-図"),
		"spaces in path":   inFolder("my charts [old]"),
		"linked chart":     linked("."),
		"linked folder":    linked("templates"),
		"linked template":  linked("templates/pod.yaml"),
		"linked values":    linked("values.yaml"),
		".yml":             moved("templates/pod.yaml", "templates/pod.yml"),
		".json":            moved("templates/account.yaml", "templates/account.json"),
		"anchor":           replaced("base: {", "base: &b {", "image: {tag: latest}", "image: *b"),
		"merge key":        replaced("base: {", "base: &b {", "image: {tag: latest}", "image: {<<: *b}"),
		"packaged":         packaged,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := placesIn(t, write(t, txtar.Parse([]byte(plainChart)).Files))
			if !slices.Equal(got, plainFindings) {
				t.Errorf("got\n%s", strings.Join(got, "\n"))
			}
		})
	}
}

func TestValuesWhoseLinesEndInCR(t *testing.T) {
	dir := charttest.Write(t, plainChart)
	path := filepath.Join(dir, "values.yaml")
	data, err := os.ReadFile(path)
	charttest.Must(t, err)
	text := strings.ReplaceAll(string(data), "\n", "\r")
	charttest.WriteFile(t, path, text)
	if got := placesIn(t, dir); !slices.Equal(got, plainFindings) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	result := new(Linter).Fix(t.Context(), []string{dir}, true)
	if fixed, _ := os.ReadFile(path); string(fixed) != strings.Replace(text, "1.10", `"1.10"`, 1) || len(result.Errors) > 0 {
		t.Errorf("the fixes give %q and %v", fixed, result.Errors)
	}
}

func TestValuesWithNoContentAreNoValues(t *testing.T) {
	const template = "-- templates/NOTES.txt --\n{{ .Values.a.b }}\n"
	for _, values := range []string{"", "-- values.yaml --\n", "-- values.yaml --\n# Nothing to set.\n", "-- values.yaml --\n---\n", "-- values.yaml --\n{}\n"} {
		got := placesIn(t, charttest.Write(t, values+template))
		if want := []string{"templates/NOTES.txt:1:4-1:15 nil-deref"}; !slices.Equal(got, want) {
			t.Errorf("%q: got %q", values, got)
		}
	}
}

func TestWhatHelmRefusesIsNamedAndHidesNothing(t *testing.T) {
	const utf16 = "\xff\xfea\x00:\x00 \x001\x00\n\x00"
	for _, c := range []struct{ name, file, content, link, want string }{
		{name: "UTF-16 template", file: "templates/a.yaml", content: utf16, want: "UTF-16"},
		{name: "UTF-16 values", file: "values.yaml", content: utf16, want: "UTF-16"},
		{name: "Latin-1", file: "templates/a.yaml", content: "# caf\xe9\n", want: "0xE9 is not UTF-8"},
		{name: "control character", file: "templates/a.yaml", content: "# \x1b[0m\n", want: "U+001B"},
		{name: "binary", file: "templates/a.png", content: "\x89PNG\r\n\x1a\n\x00\x00", want: "binary"},
		{name: "broken archive", file: "charts/a.tgz", content: "<html>", want: "Helm cannot load charts/a.tgz"},
		{name: "dangling link", file: "templates/a.yaml", link: "nowhere", want: "symbolic link to nowhere"},
		{name: "link to itself", file: "templates/a.yaml", link: "a.yaml", want: "symbolic link to a.yaml"},
		{name: "link to the folder above", file: "templates/up", link: "..", want: "symbolic link loop"},
	} {
		t.Run(c.name, func(t *testing.T) {
			bad, other := charttest.Write(t, "-- templates/NOTES.txt --\n"), charttest.Write(t, plainChart)
			if path := filepath.Join(bad, c.file); c.link != "" {
				symlink(t, c.link, path)
			} else {
				charttest.WriteFile(t, path, c.content)
			}
			result := new(Linter).Run(t.Context(), []string{bad, other})
			if said := everythingSaid(result); !strings.Contains(said, c.want) {
				t.Errorf("no word of %q in\n%s", c.want, said)
			}
			if got := places(result, other); !slices.Equal(got, plainFindings) {
				t.Errorf("the other chart has %q", got)
			}
		})
	}
}

func TestBinaryFilesAreOneFinding(t *testing.T) {
	got := placesIn(t, charttest.Write(t, "-- templates/a.png --\n\x00\n-- templates/b.png --\n\x00\n"))
	if len(got) != 1 || !strings.HasPrefix(got[0], "templates/a.png:1:1") {
		t.Errorf("got %q", got)
	}
}

func TestOddBytesThatNeverReachYAML(t *testing.T) {
	got := placesIn(t, charttest.Write(t, "-- templates/NOTES.txt --\n\x1b[1mcaf\xe9\n"+
		"-- templates/a.yaml --\n{{/* caf\xe9 */}}{{ define \"demo.a\" }}\x1b{{ end }}# {{ include \"demo.a\" . | b64enc }}\t\u00e9\ufffd\n"))
	if len(got) > 0 {
		t.Errorf("got %q", got)
	}
}

func placesIn(t *testing.T, path string) []string {
	t.Helper()
	charts, errs := chart.Find([]string{path})
	result := new(Linter).Run(t.Context(), charts)
	if errs = append(errs, result.Errors...); len(errs) > 0 {
		t.Fatal(errs)
	}
	return places(result, path)
}

// places lists the errors and warnings of one chart, with .yaml for the other extensions of a manifest.
func places(result Result, path string) []string {
	var found []string
	for _, f := range result.Findings {
		if name, ok := strings.CutPrefix(f.Span.File.Path, path+string(filepath.Separator)); ok && f.Severity > lint.Info {
			name = strings.NewReplacer(".yml", ".yaml", ".json", ".yaml").Replace(filepath.ToSlash(name))
			from, to := f.Span.From(), f.Span.To()
			found = append(found, fmt.Sprintf("%s:%d:%d-%d:%d %s", name, from.Line, from.Column, to.Line, to.Column, f.Rule))
		}
	}
	return found
}

// everythingSaid returns the errors, the notices and the messages of a run, a line each.
func everythingSaid(result Result) string {
	var said strings.Builder
	for _, err := range result.Errors {
		fmt.Fprintln(&said, err)
	}
	for _, notice := range result.Notices {
		fmt.Fprintln(&said, notice.Message)
	}
	for _, f := range result.Findings {
		fmt.Fprintf(&said, "%s [%s]\n", f.Message, f.Rule)
	}
	return said.String()
}

func symlink(t *testing.T, target, path string) {
	t.Helper()
	if err := os.Symlink(target, path); err != nil {
		t.Skip(err) // Windows asks for a privilege
	}
}
