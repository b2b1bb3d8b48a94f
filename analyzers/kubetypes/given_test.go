package kubetypes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
)

const tooManyTeeth = "{apiVersion: example.com/v1, kind: Gear, spec: {teeth: 51}}"

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		charttest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		charttest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

func TestReadDefinitions(t *testing.T) {
	const manifest = "apiVersion: v2\nname: gears\nversion: 1.0.0\n"
	aliased := strings.NewReplacer("phase: {type: string}", "phase: &teeth {type: integer, maximum: 50}", "teeth: {type: integer, minimum: 3, maximum: 50}", "teeth: *teeth")
	for name, c := range map[string]struct {
		path  string
		files map[string]string
	}{
		"file":      {"gear.txt", map[string]string{"gear.txt": gearCRD}},
		"windows":   {"a.yaml", map[string]string{"a.yaml": source.BOM + strings.ReplaceAll(strings.TrimSpace(gearCRD), "\n", "\r\n")}},
		"documents": {"a.yaml", map[string]string{"a.yaml": "# note\n---\nkind: Other\n---\n" + gearCRD + "---\n"}},
		"aliases":   {"a.yaml", map[string]string{"a.yaml": aliased.Replace(gearCRD)}},
		"list":      {"a.yaml", map[string]string{"a.yaml": "kind: List\nitems:\n- " + strings.ReplaceAll(gearCRD, "\n", "\n  ")}},
		"folder":    {".", map[string]string{"a/b/gear.yml": gearCRD, "README.md": "{", "kustomization.yaml": "resources: []"}},
		"chart":     {".", map[string]string{"Chart.yaml": manifest, "crds/a.yaml": gearCRD, "templates/a.yaml": "{{ .Values.a }}: ["}},
		"templates": {".", map[string]string{"c/Chart.yaml": manifest, "c/templates/a.yaml": "{{- if .Values.a }}\n" + gearCRD + "{{- end }}\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			given, err := ReadDefinitions(filepath.Join(writeFiles(t, c.files), c.path))
			charttest.Must(t, err)
			for _, each := range []*Definitions{given, DefinitionsOf(given.Texts())} {
				if got := refusalsIn(t, NewSchemas(&chart.Chart{}).With(each), tooManyTeeth); !strings.Contains(got, "at most 50") {
					t.Errorf("got %q", got)
				}
			}
		})
	}
}

func TestReadDefinitionsNamesTheBadFile(t *testing.T) {
	dir := writeFiles(t, map[string]string{"bad/a.yaml": gearCRD, "bad/b.yaml": "a: 1\n---\nb: 1\nc: d: e\n", "other.yaml": "kind: Pod\n", "large.yaml": ""})
	charttest.Must(t, os.Truncate(filepath.Join(dir, "large.yaml"), maxGivenFileBytes+1))
	for path, want := range map[string]string{
		"absent.yaml": "absent.yaml: ",
		"bad":         "b.yaml:4: not valid YAML",
		"other.yaml":  "other.yaml: it holds no CustomResourceDefinition",
		"large.yaml":  "large.yaml: too large",
	} {
		if _, err := ReadDefinitions(filepath.Join(dir, path)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func withTemplate(text string) *Schemas {
	return NewSchemas(&chart.Chart{Templates: []*chart.Template{{File: source.NewFile("/a.yaml", []byte(text))}}})
}

func TestDefinitionsInTemplates(t *testing.T) {
	switched := "{{- /*\nkind: Note\n*/}}\n{{- if .Values.crds }}\n" + strings.Replace(gearCRD, "metadata:\n", "metadata:\n  labels:\n{{ include \"labels\" . | indent 4 }}\n", 1) + "{{- end }}\n"
	for name, c := range map[string]struct{ old, new, object, want string }{
		"switch":         {"", "", "spec: {teeth: 51}", "at most 50"},
		"required":       {"", "", "spec: {}", "is required"},
		"escaped braces": {"            required:\n", "            description: |\n              {{`{{ .Name }}`}}\n            required:\n", "spec: {}", "is required"},
		"printed bound":  {"maximum: 50", "maximum: {{ .Values.most }}", "spec: {teeth: 51}", ""},
		"switched field": {"            - teeth\n", "            {{- if .Values.strict }}\n            - teeth\n            {{- end }}\n", "spec: {}", ""},
		"its sibling":    {"            - teeth\n", "            {{- if .Values.strict }}\n            - teeth\n            {{- end }}\n", "spec: {teeth: 51}", "at most 50"},
	} {
		got := refusalsIn(t, withTemplate(strings.Replace(switched, c.old, c.new, 1)), "{apiVersion: example.com/v1, kind: Gear, "+c.object+"}")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	printed := withTemplate(strings.Replace(gearCRD, "served: false", "served: {{ .Values.old }}", 1))
	if printed.Definition("example.com/v1beta1", "Gear").Refuses("example.com/v1beta1") {
		t.Error("a version that a value may serve is refused")
	}
}

func TestPrecedence(t *testing.T) {
	issuer := strings.NewReplacer("example.com", "cert-manager.io", "Gear", "Issuer").Replace(gearCRD)
	given := DefinitionsOf([]string{issuer})
	for want, s := range map[Origin]*Schemas{
		InCRDs:      withCRD(issuer).With(given),
		InTemplates: withTemplate(issuer).With(given),
		Given:       withCRD(gearCRD).With(given),
		InCatalogue: withCRD(gearCRD).With(nil),
	} {
		if got := s.Definition("cert-manager.io/v1", "Issuer").Origin; got != want {
			t.Errorf("got origin %d, want %d", got, want)
		}
	}
}

// FuzzDefinitions reads any text as a definition, from a file and from a template, and validates an object with it.
func FuzzDefinitions(f *testing.F) {
	for spec := range gearSpecs {
		f.Add(gearCRD, spec)
	}
	f.Add("{{- if .Values.a }}\n"+gearCRD+"{{- end }}", "{}")
	f.Fuzz(func(_ *testing.T, text, spec string) {
		var object map[string]any
		if yaml.Unmarshal([]byte("{apiVersion: example.com/v1, kind: Gear, spec: "+spec+"}"), &object) != nil {
			return
		}
		var given givenReader
		_ = given.add(source.NewFile("/a.yaml", []byte(text))) // what it kept before an error is read all the same
		for _, s := range []*Schemas{withCRD(text), withTemplate(text), new(Schemas).With(DefinitionsOf(given.texts))} {
			s.Validate(object)
			root, _ := s.Lookup("example.com/v1", "Gear")
			root.Sample(3)
		}
	})
}

func TestLimitsOfYAML(t *testing.T) {
	var stairs strings.Builder
	for level := range maxLevels + 1 {
		stairs.WriteString(strings.Repeat(" ", level) + "a:\n")
	}
	for name, c := range map[string]struct{ text, want string }{
		"a long text under many aliases": {"a: [&s " + strings.Repeat("x", 1<<16) + strings.Repeat(", *s", 200) + "]", "aliases of a document"},
		"an alias within its anchor":     {"a: &a [*a]", "levels"},
		"brackets":                       {"a: " + strings.Repeat("[", 300) + strings.Repeat("]", 300), "levels"},
		"JSON":                           {strings.Repeat(`{"a":`, 300) + "1" + strings.Repeat("}", 300), "levels"},
		"indentation":                    {stairs.String(), "levels"},
		"commas":                         {"a: [" + strings.Repeat("1,", maxDecodedParts+1) + "]", "lines and commas"},
		"documents":                      {strings.Repeat("a: b\n---\n", maxDocuments), "documents"},
	} {
		var given givenReader
		if err := given.add(source.NewFile("/a.yaml", []byte(c.text))); err == nil || !strings.Contains(err.Error(), "/a.yaml") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want the file's name and %q", name, err, c.want)
		}
	}
}
