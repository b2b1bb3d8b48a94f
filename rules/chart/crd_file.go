package chart

import (
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "crd-file",
	Group:    lint.Charts,
	Severity: lint.Error,
	Summary:  "A file in `crds/` that is not YAML, or not a CustomResourceDefinition",
	Doc: `Helm installs the files of ` + "`crds/`" + ` as they stand, so an action there is never run and breaks the YAML. Helm 4's lint
also fails any other kind of object there, which is a warning.`,
	Wrong: `-- crds/widget.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
  labels:
    {{- include "demo.labels" . | nindent 4 }}
`,
	Right: `-- crds/widget.yaml --
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
`,
	FilesOnly: true,
	Check:     checkCRDFiles,
})

// maxDecodedCRD is the size past which a well-formed document is cut off at its spec. Definitions run to megabytes.
const maxDecodedCRD = 4 << 10

func checkCRDFiles(p *lint.Pass) {
	for _, c := range p.Chart.Linted() {
		for _, file := range c.CRDs() {
			checkCRDFile(p, file)
		}
	}
}

func checkCRDFile(p *lint.Pass, file *source.File) {
	documents, err := kubetypes.Documents(file.Text)
	if err != nil {
		p.Report(pastLimit(file.Line(1), err))
	}
	start := 0
	for _, document := range documents {
		head := document
		if len(document) > maxDecodedCRD && kubetypes.WellFormed(document) {
			head, _, _ = strings.Cut(document, "\nspec:")
		}
		if f, ok := crdFault(file.Span(start, start+len(head))); ok && (f.Severity == 0 || p.Helm != 3) {
			p.Report(f)
		}
		start += len(document) + len("\n---")
	}
}

func crdFault(document source.Span) (lint.Finding, bool) {
	file, text := document.File, document.Text()
	lineAt := func(offset int) source.Span { return file.Line(file.Position(document.Start + offset).Line) }
	if err := kubetypes.CheckLimits(text); err != nil {
		return pastLimit(lineAt(0), err), true
	}
	var object *struct{ APIVersion, Kind string }
	err := yaml.Unmarshal([]byte(text), &object)
	switch {
	case err != nil:
		line, cause := chart.Explain(err)
		f := lint.Finding{Span: file.Line(document.From().Line + line - 1), Message: "Helm cannot decode this file: " + cause}
		if at := strings.Index(text, "{{"); at >= 0 {
			f.Help = "crds/ is not rendered: write plain YAML, or move the file to templates/"
			if action := lineAt(at); action.Start >= f.Span.Start {
				f.Span = action
			}
		}
		return f, true
	case object == nil || object.Kind == "" && strings.HasPrefix(file.Text[document.End:], "\nspec:"):
		return lint.Finding{}, false // empty, or its kind comes after the part that is read
	case object.Kind != "CustomResourceDefinition" || object.APIVersion != "" && !strings.HasPrefix(object.APIVersion, "apiextensions.k8s.io"):
		return lint.Finding{
			Span:     lineAt(strings.Index(text, "\nkind:") + 1),
			Severity: lint.Warning,
			Message:  "this is not a CustomResourceDefinition, which Helm 4's lint fails in crds/",
			Help:     "move it to templates/",
		}, true
	}
	return lint.Finding{}, false
}

func pastLimit(at source.Span, err error) lint.Finding {
	return lint.Finding{Span: at, Message: "chartlint cannot read this file: " + err.Error()}
}
