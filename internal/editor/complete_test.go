package editor

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/source"
)

const (
	inHelpers = "-- templates/_helpers.tpl --\n"
	inProd    = "-- values-prod.yaml --\n"
	container = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n"
)

func TestComplete(t *testing.T) {
	// A label after ! must be absent, and "only" first allows no other label.
	for text, want := range map[string]string{
		`{{ .‸ }}`:                                                        "Values Release Chart Files",
		`a: {{ .Values.‸`:                                                 "name image optional mode db global !my-key",
		`{{ .Values.ima‸ }}`:                                              "image !ima",
		`{{ .Values.image.‸ | quote }}`:                                   "only tag repository digest",
		`{{ .Values.db.‸`:                                                 "only user global",
		`{{ .Release.‸`:                                                   "Name IsUpgrade",
		`{{ .Files.‸`:                                                     "Get Glob",
		`{{ (.Values.image).‸`:                                            "tag",
		`{{ if and (not .Values.image.‸`:                                  "tag",
		`{{ with .Values.image }}{{ .‸`:                                   "only tag repository digest",
		`{{ with .Values.image }}{{ $.‸`:                                  "Values",
		`{{ with .Values.image }}{{ end }}{{ .‸`:                          "Values !tag",
		`{{ with .Values.image }}{{ else with .‸`:                         "Values !tag",
		`{{ with .Values.image }}{{ .Values.‸`:                            "only",
		`{{ range .Values.hosts }}{{ .‸ }}{{ end }}`:                      "only domain",
		`{{ range $k, $v := .Values.servers }}{{ $v.‸`:                    "only port weight",
		`{{ $m := merge (dict "a" 1) .Values.image }}{{ $m.‸`:             "a tag",
		`{{ if false }}{{ .Values.image.‸`:                                "tag",
		"{{ if .Values.\n{{ $i := .Values.image }}{{ print ( }}\n{{ $i.‸": "tag",
		`{{ $a := 1 }}{{ if 1 }}{{ $b := 1 }}{{ end }}{{ range $c, $d := .Values.hosts }}{{ $‸`: "only $ $a $c $d",

		"{{ printf\n  \"%s\"\n  (index .Values.image.‸\n{{ end }}": "tag",

		`{{ index .Values "‸`:            "my-key name",
		`{{ index .Values "image" "t‸"`:  "tag",
		`{{ hasKey .Values.image "‸" }}`: "tag",
		`{{ include "demo.‸`:             "only demo.tag demo.args demo.version ports",
		`{{ template "‸" . }}`:           "demo.tag",
		`{{ .Files.Get "‸`:               "files/motd.txt",
		`{{ print "‸" }}`:                "only",
		`{{ print "a"‸ }}`:               "only",
		`{{/* .Values.‸ */}}`:            "only",
		`{{- ‸`:                          "range toYaml",
		`{{ .Values.name | qu‸ }}`:       "quote !range",

		inHelpers + `{{ define "demo.tag" }}{{ .‸`:                                             "only tag repository digest",
		inHelpers + "{{ define \"demo.args\" }}{{ if .‸\n{{ end }}{{ define \"b\" }}{{ end }}": "only ctx size",
		inHelpers + `{{ define "demo.args" }}{{ .ctx.Values.image.‸ }}{{ end }}`:               "tag",
		inHelpers + `{{ define "new" }}{{ .Values.‸`:                                           "image",
		inHelpers + `{{ define "new" }}{{ .context.Values.‸`:                                   "image",
		"-- charts/db/templates/x.yaml --\n{{ .Values.‸":                                       "only user global",
		"-- charts/db/templates/x.yaml --\n{{ .Values.global.‸":                                "only region",

		"‸":                                 "apiVersion kind metadata",
		"apiVersion: ‸":                     "v1 apps/v1 !apps/v1beta1",
		"apiVersion: apps/v1\nkind: D‸":     "Deployment !Pod",
		container + "    - ‸":               "image ports",
		container + "  - name: a\n    ima‸": "image !containers",
		container + "  - name: a\n  ‸":      "volumes !image",
		container + "  - stdin: ‸":          "only true false",
		container + "  - args:\n    - |\n      a: |\n        ‸":                                     "only",
		container + "  {{- if .a }}\n  - ports:\n{{- /* c */}}\n    - na‸\n":                        "containerPort",
		container + "---\nkind: Service\napiVersion: v1\nspec:\n  ‸":                                "clusterIP !containers",
		"apiVersion: {{ include \"demo.version\" . }}\nkind: Deployment\nspec:\n  ‸":                "replicas",
		"apiVersion: {{ include \"absent\" . }}\nkind: {{ default \"Job\" .Values.k }}\nspec:\n  ‸": "backoffLimit",
		"apiVersion: example.com/v1\nkind: Odd\nmetadata:\n  ‸":                                     "labels",
		"a: b # ‸": "only",

		"-- templates/_ports.tpl --\n{{ define \"a\" }}\nkind: Pod\nspec:\n{{ end }}\n{{ define \"ports\" }}\n- name: {{ .\n  pro‸": "protocol",
		inHelpers + "{{ define \"new\" }}\n‸": "only",

		inProd + "‸":                                  "image my-key optional db",
		inProd + "name: x\nima‸\ndebug: true":         "image !name !debug",
		inProd + "image:\n  t‸\n  digest: x":          "only tag repository",
		inProd + "hosts:\n- domain: a\n- ‸":           "only domain",
		inProd + "servers:\n  mine:\n    ‸":           "only port weight",
		inProd + "db:\n  ‸":                           "user",
		inProd + "resources:\n  ‸":                    "limits requests",
		inProd + "mode: ‸":                            "only fast safe",
		inProd + "debug: t‸":                          "only true false",
		inProd + "name: '{{ .Values.image.‸ }}'":      "tag",
		"-- values.yaml --\nname: a\nopt‸\nimage: {}": "optional !name !opt",
	} {
		t.Run(text, func(t *testing.T) {
			m := inShop(t, text)
			m.askTwice(t, func(d *Document) {
				_, items := d.Complete(m.cursor)
				var labels []string
				for _, item := range items {
					labels = append(labels, item.Label)
				}
				wanted, only := strings.CutPrefix(want, "only")
				if only && len(labels) != len(strings.Fields(wanted)) {
					t.Errorf("got %v, want %s", labels, want)
				}
				for label := range strings.FieldsSeq(wanted) {
					if label, absent := strings.CutPrefix(label, "!"); slices.Contains(labels, label) == absent {
						t.Errorf("got %v, want %s", labels, want)
					}
				}
			})
		})
	}
}

func TestCompleteReplacesWhatIsTyped(t *testing.T) {
	for text, want := range map[string]Item{
		"{{ .Values.image.«t»‸ }}":    {Label: "tag", Detail: "a string", Documentation: "The tag to pull.\n\ndefault: v1"},
		`{{ include "«demo.t»‸" }}`:   {Label: "demo.tag", Kind: DefineKind, Detail: "demo/templates/_helpers.tpl"},
		"{{ «nind»‸ }}":               {Label: "nindent", Kind: FunctionKind, Detail: "nindent(int, string) string"},
		container + "  - «po»‸":       {Label: "ports", Kind: FieldKind, Suffix: ": ", Detail: "a list of ContainerPort"},
		container + "  - «po»‸rs: []": {Label: "ports", Kind: FieldKind, Detail: "a list of ContainerPort"},
	} {
		m := inShop(t, text)
		m.askTwice(t, func(d *Document) {
			typed, items := d.Complete(m.cursor)
			if m.expectPlaces(t, []source.Span{typed}); !slices.Contains(items, want) {
				t.Errorf("%s: got %v, want %v among them", text, items, want)
			}
		})
	}
}
