package editor

import (
	"fmt"
	"strings"
	"testing"
)

func TestHover(t *testing.T) {
	for text, want := range map[string]string{
		`pl‸ain {{ . }}`:                   "",
		`{{ no‸pe }}`:                      "",
		`{{ .Values.na‸me }}`:              ".Values.name: a string\n\nThe name to show.\n\ndefault: demo\n\ndot: the root context",
		"{{ .Values.name‸ | \n{{ if }}":    ".Values.name: a string\n\nThe name to show.\n\ndefault: demo\n\ndot: the root context",
		`{{ .Values.im‸age.tag }}`:         ".Values.image: a map\n\ndefault:\n  repository: nginx\n  tag: v1\n\ndot: the root context",
		`{{ with .Values.debug }}{{ ‸. }}`: ".Values.debug: a boolean\n\ndefault: false",
		`{{ $‸n := .Release.Name }}`:       ".Release.Name: a string\n\ndot: the root context",
		`{{ index .Values "my-‸key" }}`:    ".Values.my-key: a number\n\ndefault: 1",
		`{{ 1 | def‸ault`:                  "default(any, ...any) any",
		`{{ mustTo‸Yaml . }}`:              "mustToYaml(any) string\n\nOnly Helm 4 has it.",
		`{{ include "demo.t‸ag" . }}`:      "demo/templates/_helpers.tpl:2\n\nPrints the tag.\n\n{{.tag}}",

		inHelpers + `{{ define "demo.tag" }}{{ .t‸ag }}`: ".Values.image.tag: a string\n\nThe tag to pull.\n\ndefault: v1\n\ndot: .Values.image: a map",

		container + "  - po‸rts: {{ .Values. }}": "Container.ports: a list of ContainerPort",
		container + "  - pro‸ts: 1":              "",

		inProd + "image: {ta‸g: v2}":            ".Values.image.tag: a string\n\nThe tag to pull.\n\ndefault: v1",
		inProd + "image:\n  rep\n  ta‸g: v2":    ".Values.image.tag: a string\n\nThe tag to pull.\n\ndefault: v1",
		inProd + "mo‸de: fast":                  ".Values.mode: a string\n\none of: fast, safe",
		inProd + "resources:\n  lim‸its: {}":    ".Values.resources.limits: a map, each a quantity",
		inProd + "servers:\n  b:\n    po‸rt: 1": ".Values.servers[].port: a number\n\ndefault: 80",
	} {
		m := inShop(t, text)
		m.askTwice(t, func(d *Document) {
			if _, got := d.Hover(m.cursor); got != want {
				t.Errorf("%s: got %q, want %q", text, got, want)
			}
		})
	}
}

func TestDefinition(t *testing.T) {
	for text, want := range map[string]string{
		`{{ include "demo.t‸ag" . }}`:                              "templates/_helpers.tpl:2",
		`{{ template "demo.‸args" .}}`:                             "templates/_helpers.tpl:3",
		`{{ include "abs‸ent" . }}`:                                "",
		`{{ include (print $.Template.BasePath "/p‸od.yaml") $ }}`: "templates/pod.yaml:1",
		`{{ .Values.na‸me }}`:                                      "values.yaml:2",
		`{{ toYaml .Values.image‸}}`:                               "values.yaml:4",
		`{{ .Values.image.undec‸lared }}`:                          "values.yaml:4",
		`{{ range $h := .Values.hosts }}{{ $h.dom‸ain`:             "values.yaml:10",
		inHelpers + `{{ define "demo.tag" }}{{ .t‸ag }}`:           "values.yaml:6",
		inProd + "db:\n  us‸er: me":                                "charts/db/values.yaml:1",
	} {
		m := inShop(t, text)
		m.askTwice(t, func(d *Document) {
			got := ""
			for _, place := range d.Definition(m.cursor) {
				got += fmt.Sprintf("%s:%d", d.relative(place.File.Path), place.From().Line)
			}
			if got != want {
				t.Errorf("%s: got %q, want %q", text, got, want)
			}
		})
	}
}

func outline(symbols []Symbol) string {
	var parts []string
	for _, s := range symbols {
		part := strings.TrimSpace(fmt.Sprintf("%s %d-%d %s", s.Name, s.Span.From().Line, s.Span.To().Line, s.Detail))
		if s.Children != nil {
			part += " (" + outline(s.Children) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func TestSymbols(t *testing.T) {
	for text, want := range map[string]string{
		"‸{{ define \"a\" }}\nkind: Inner\n{{ if 1 }}{{ end }}\n{{ end }}\n{{ define \"b\" }}\n{{ if .\n{{ define \"c\" }}{{ end }}": "a 1-4, b 5-6, c 7-7",
		"‸kind: Pod\nmetadata:\n  labels: {}\n  name: {{ .Release.Name }}\n---\nkind: \"Service\"\n---\n{{ . }}":                     "Pod 1-5 {{ .Release.Name }}, Service 6-7",
		inProd + "‸a: &a\n  b: 1\n  half\n  c: [x]\nd: *a\n":                                                                         "a 1-4 (b 2-2 1, c 4-4 (0 4-4 x)), d 5-5",
	} {
		m := inShop(t, text)
		m.askTwice(t, func(d *Document) {
			if got := outline(d.Symbols()); got != want {
				t.Errorf("%s: got %q, want %q", text, got, want)
			}
		})
	}
}
