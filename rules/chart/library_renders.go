package chart

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "library-renders",
	Group:    lint.Charts,
	Severity: lint.Warning,
	Summary:  "A manifest in a library chart, which Helm ignores",
	Doc: `In a chart of ` + "`type: library`" + `, Helm reads only the templates whose names start with an underscore.
Any other is skipped with no message: its objects are never installed and its defines do not exist.

Notes, documentation and empty files are left alone.`,
	Wrong: `-- Chart.yaml --
apiVersion: v2
name: base
version: 0.1.0
type: library
-- templates/serviceaccount.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}
`,
	Right: `-- Chart.yaml --
apiVersion: v2
name: base
version: 0.1.0
type: library
-- templates/_serviceaccount.tpl --
{{- define "base.serviceAccount" -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}
{{- end }}
`,
	Check: checkLibraryRenders,
})

func checkLibraryRenders(p *lint.Pass) {
	for _, c := range p.Chart.Linted() {
		for _, file := range c.Unrendered {
			if !slices.Contains([]string{".yaml", ".yml", ".json", ".tpl"}, filepath.Ext(file.Path)) || strings.TrimSpace(file.Text) == "" {
				continue
			}
			name := filepath.Base(file.Path)
			f := lint.Finding{
				Span:    file.Line(1),
				Message: "Helm ignores " + name + ": a library chart renders nothing",
				Help:    "make it a define in _" + name + " for other charts to include",
			}
			if strings.Contains(file.Text, `define "`) {
				f.Message = "Helm ignores " + name + " and its defines: in a library chart it reads only files that start with _"
				f.Help = "rename it to _" + name
			}
			p.Report(f)
		}
	}
}
