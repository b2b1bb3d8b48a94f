package lsp

import (
	"fmt"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const navigable = `-- values.yaml --
name: demo
image:
  tag: v1
hosts:
  - domain: example.com
-- templates/_helpers.tpl --
{{/* The tag. */}}
{{ define "demo.tag" }}{{ .tag }}{{ end }}
-- templates/config.yaml --
{{/* nothing */}}
-- templates/NOTES.txt --
plain 😀 {{ include "demo.tag" .Values.image }} {{ template "demo.tag" .Values.image}}
{{ include (print $.Template.BasePath "/config.yaml") $ }} {{ include "absent" $ }}
{{ range $host := .Values.hosts }}{{ toJson . }} {{ $host.domain }}{{ end }}
{{ .Values.image.digest }} {{ .Values.name }}
`

func TestDefinition(t *testing.T) {
	e := start(t, navigable)
	e.open(notes)
	e.open(helpers)
	for _, test := range []struct{ file, at, want string }{
		{notes, `demo.tag" .Values.image }}`, "templates/_helpers.tpl:2"},
		{notes, `tag" .Values.image}}`, "templates/_helpers.tpl:2"},
		{notes, "config.yaml", "templates/config.yaml:1"},
		{notes, "absent", ""},
		{notes, "plain", ""},
		{notes, "name }}", "values.yaml:1"},
		{notes, "}}\n{{ include (print", "values.yaml:2"},
		{notes, "image.digest", "values.yaml:2"},
		{notes, "digest", "values.yaml:2"},
		{notes, "domain", "values.yaml:5"},
		{helpers, "tag }}", "values.yaml:3"},
	} {
		result, err := e.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: e.at(test.file, test.at)})
		e.must(err)
		got := ""
		locations, _ := result.(protocol.LocationSlice)
		for _, l := range locations {
			got += fmt.Sprintf("%s:%d", strings.TrimPrefix(string(l.URI), string(e.id("").URI)+"/"), l.Range.Start.Line+1)
		}
		if got != test.want {
			t.Errorf("at %q: got %q, want %q", test.at, got, test.want)
		}
	}
}

func TestHover(t *testing.T) {
	e := start(t, navigable)
	e.open(notes)
	e.open(helpers)
	for _, test := range []struct {
		file, at string
		want     []string
	}{
		{notes, "plain", nil},
		{notes, "toJson", nil},
		{notes, "name }}", []string{".Values.name", "string", "default: demo"}},
		{notes, ". }}", []string{".Values.hosts"}},
		{notes, "domain", []string{"default: example.com", "dot: "}},
		{notes, "demo.tag", []string{"demo/templates/_helpers.tpl:2", "{{.tag}}"}},
		{helpers, "tag }}", []string{".Values.image.tag", "default: v1", "dot: .Values.image"}},
	} {
		result, err := e.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: e.at(test.file, test.at)})
		e.must(err)
		got := ""
		if result != nil {
			got = result.Contents.(*protocol.MarkupContent).Value
		}
		if got != "" && test.want == nil {
			t.Errorf("at %q: got %q, want nothing", test.at, got)
		}
		for _, want := range test.want {
			if !strings.Contains(got, want) {
				t.Errorf("at %q: got %q, want it to hold %q", test.at, got, want)
			}
		}
	}
}
