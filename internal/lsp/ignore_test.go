package lsp

import (
	"strings"
	"testing"
	"text/template"
)

// render runs a template in which the function nope exists.
func render(t *testing.T, text string) string {
	parsed, err := template.New("").Funcs(template.FuncMap{"nope": func() string { return "x" }}).Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := parsed.Execute(&out, nil); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestIgnoreHereHidesTheFindingAndKeepsTheOutput(t *testing.T) {
	for name, text := range map[string]string{
		"first line":               "{{ nope }}\n",
		"indented":                 "a:\n  b: {{ nope }}\n",
		"after a blank line":       "a: |\n  one \n\n  {{ nope }}\n",
		"after a right trim":       "{{ 1 -}}\n  b {{ nope }}\n",
		"before a left trim":       "a:\n  {{- nope }}\n",
		"inside a long action":     "a: {{ print 1\n  2\n  nope }}\n",
		"below a negative number":  "a\n{{-1}}{{ nope }}\n",
		"below another suppressor": "a\n{{- /* chartlint:ignore syntax why */}}\n{{ nope }}\n",
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, "")
			e.edit(notes, text)
			e.expect(notes, "unknown-function", 1)
			after := e.choose(notes, "nope", "ignore unknown-function here")
			e.expect(notes, "unknown-function", 0)
			if got, want := render(t, after), render(t, text); got != want || strings.Count(after, "chartlint:ignore") != 1 {
				t.Errorf("%q renders %q, want %q from one comment", after, got, want)
			}
		})
	}
}

func TestIgnoreHereInYAML(t *testing.T) {
	e := start(t, "")
	e.edit("Chart.yaml", "apiVersion: v2\nname: demo\nversion: one\n")
	got := e.choose("Chart.yaml", "one", "ignore chart-metadata here")
	if want := "apiVersion: v2\nname: demo\n# chartlint:ignore chart-metadata\nversion: one\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	e.expect("Chart.yaml", "chart-metadata", 0)
}
