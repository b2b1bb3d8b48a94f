package config

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

const everyKey = `enable: &mine [syntax]
disable: [unused-ignore]
severity: {syntax: info}
fail-on: never
helm: 4
max-nesting: 6
kube-version: 1.30
api-versions: [apps/v1/Deployment]
values: [deploy/prod.yaml]
baseline: ../base.json
ignore:
  - paths: ["./charts/legacy/"]
    rules: *mine
    reason: frozen
`

func write(t *testing.T, dir, text string) string {
	t.Helper()
	name := filepath.Join(dir, FileName)
	charttest.WriteFile(t, name, text)
	return name
}

func named(names ...string) (list []*lint.Rule) {
	for _, name := range names {
		list = append(list, rules.Lookup(name))
	}
	return list
}

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	want := Config{
		Enable: named("syntax"), Disable: named("unused-ignore"),
		Severity: map[string]lint.Severity{"syntax": lint.Info}, FailOn: Never,
		Options: lint.Options{Helm: 4, MaxNesting: 6, KubeVersion: "1.30", APIVersions: []string{"apps/v1/Deployment"}},
		Values:  []string{filepath.Join(dir, "deploy", "prod.yaml")}, Baseline: filepath.Join(dir, "..", "base.json"),
		Ignore: []Ignore{{Dir: dir, Paths: []string{"charts/legacy"}, Rules: named("syntax")}},
	}
	for _, text := range []string{
		everyKey,
		source.BOM + strings.ReplaceAll(strings.TrimSpace(everyKey), "\n", "\r\n"),
		"---\n" + everyKey + "---\n",
	} {
		if got, err := Load(write(t, dir, text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "# nothing yet\n", "disable:\nignore:\n"} {
		if got, err := Load(write(t, dir, text)); err != nil || !reflect.DeepEqual(got, Config{}) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestLoadNamesLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"helm: 3\nfail_on: info":               `:2:1: unknown key "fail_on": did you mean fail-on?`,
		"colour: red":                          `:1:1: unknown key "colour": the keys are api-versions, baseline,`,
		"disable:\n  - syntax\n  - sintax":     `:3:5: unknown rule "sintax": did you mean syntax?`,
		"severity: {zzz: info}":                `:1:12: unknown rule "zzz"`,
		"severity: {syntax: fatal}":            `:1:20: unknown severity "fatal"`,
		"disable: syntax":                      `:1:10: expected a list`,
		"helm: [3]":                            `:1:7: expected a single value`,
		"- helm":                               `:1:1: expected a mapping`,
		"helm: 2":                              `:1:7: unknown Helm version "2"`,
		"helm: 3\nhelm: 4":                     `:2:1: "helm" is already set on line 1`,
		"fail-on: always":                      `:1:10: unknown level "always"`,
		"max-nesting: 0":                       `:1:14: "0" is not a depth`,
		"kube-version: latest":                 `:1:15: "latest" is not a Kubernetes version`,
		"api-versions: [apps v1]":              `:1:16: "apps v1" is not an API version`,
		"values: ['']":                         `:1:10: the path is empty`,
		"ignore: [{rules: [syntax]}]":          `:1:10: this entry has no paths`,
		"ignore: [{path: [a]}]":                `:1:11: unknown key "path": did you mean paths?`,
		"ignore: [{paths: ['a[']}]":            `:1:19: "a[" is not a glob pattern`,
		"helm: 3\n---\nhelm: 4":                `:3:1: a second YAML document`,
		"helm: 3\nvalues: a: b":                `:2: not valid YAML: mapping values are not allowed`,
		"values: a: b":                         `:1: not valid YAML: mapping values are not allowed`,
		"helm: 5\nenable: []\nfail-on: always": `:3:10: unknown level`,
	} {
		name := write(t, t.TempDir(), text)
		if _, err := Load(name); err == nil || !strings.Contains(err.Error(), name+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestFindTakesTheNearest(t *testing.T) {
	top := t.TempDir()
	team := filepath.Join(top, "team")
	outer, inner := write(t, top, ""), write(t, team, "")
	for chart, want := range map[string]string{"team": inner, "team/a/b": inner, "other.tgz": outer} {
		if got := Find(filepath.Join(top, chart)); got != want {
			t.Errorf("%s uses %s, want %s", chart, got, want)
		}
	}
}

func TestFlagsChooseRulesOverTheFile(t *testing.T) {
	rule := named("syntax")
	for name, test := range map[string]struct {
		file, flags Config
		runs        bool
	}{
		"by default":           {runs: true},
		"disabled in the file": {file: Config{Enable: rule, Disable: rule}},
		"enabled by a flag":    {Config{Disable: rule}, Config{Enable: rule}, true},
		"disabled by a flag":   {Config{Enable: rule}, Config{Disable: rule}, false},
		"only it":              {Config{Disable: rule}, Config{Only: rule}, true},
		"only another":         {Config{Enable: rule}, Config{Only: named("unused-ignore")}, false},
		"only, and enabled":    {flags: Config{Only: named("unused-ignore"), Enable: rule}, runs: true},
		"only, but disabled":   {flags: Config{Only: rule, Disable: rule}},
	} {
		if got := test.file.With(test.flags).Rules(); got == nil || slices.Contains(got, rule[0]) != test.runs {
			t.Errorf("%s: want runs = %v", name, test.runs)
		}
	}
}

func TestFlagsWin(t *testing.T) {
	file := Config{FailOn: Never, Values: []string{"a"}, Baseline: "old", Options: lint.Options{Helm: 3, KubeVersion: "1.20", MaxNesting: 2}}
	flags := Config{FailOn: lint.Info, Values: []string{"b"}, Options: lint.Options{Helm: 4}}
	want := Config{FailOn: lint.Info, Values: []string{"a", "b"}, Baseline: "old", Options: lint.Options{Helm: 4, KubeVersion: "1.20", MaxNesting: 2}}
	if got := file.With(flags); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestIgnores(t *testing.T) {
	file := source.NewFile(filepath.FromSlash("/repo/charts/old/templates/a.yaml"), nil)
	f := lint.Finding{Rule: "syntax", Span: file.Span(0, 0)}
	for pattern, want := range map[string]bool{
		"charts/old/**": true, "charts/old": true, "charts/*": true, "**/a.yaml": true, "charts/{new,old}": true, ".": true,
		"charts/ol": false, "old": false, "*.yaml": false, "charts/*/a.yaml": false,
	} {
		ignore := Ignore{Dir: filepath.FromSlash("/repo"), Paths: []string{pattern}}
		if got := (Config{Ignore: []Ignore{ignore}}).Ignores(f); got != want {
			t.Errorf("%s: got %v", pattern, got)
		}
		if ignore.Rules = named("unused-ignore"); ignore.covers(f) {
			t.Errorf("%s hides a rule that it does not name", pattern)
		}
	}
}
