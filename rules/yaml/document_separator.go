package yaml

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "document-separator",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Cause:    lint.LostSeparator,
	Summary:  "Objects that run together with no --- between them",
	Doc: `Two objects with no ` + "`---`" + ` between them are one mapping with repeated keys. Helm keeps the last and silently
drops the rest. It mostly happens in a ` + "`range`" + `, and shows only with a second entry.

The fix puts ` + "`---`" + ` before the object.`,
	Wrong: `-- values.yaml --
accounts: []
-- templates/accounts.yaml --
{{- range .Values.accounts }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ quote . }}
{{- end }}
`,
	Right: `-- values.yaml --
accounts: []
-- templates/accounts.yaml --
{{- range .Values.accounts }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ quote . }}
{{- end }}
`,
	Check: checkDocumentSeparator,
})

func checkDocumentSeparator(p *lint.Pass) {
	p.EachShapeFault(layout.LostSeparator, func(_ *layout.Manifest, shape *layout.Fault, f lint.Fault) {
		at := shape.At
		for version := range shape.Key.Named("apiVersion") {
			at = version.At
			break
		}
		p.Place(&f, at)
		f.Relate(shape.Other.Span(), "the object before it starts here")
		f.Message = "no --- comes before this object, so it merges with the one before it and only the last survives"
		f.Help = "put --- on the line above"
		f.Predicts = lint.Claim{Stage: lint.StageSchema, Place: shape.At.Span(), Expect: "duplicate field"}
		// Where one of the two keys is missing from here on, the object starts somewhere else.
		startsHere := shape.At.Literal == nil || shape.Key.Find("apiVersion") != nil && shape.Key.Find("kind") != nil
		if first := shape.At.Span(); startsHere && first.File != nil && first.From().Column == 1 && !strings.HasPrefix(first.Text(), "{{-") {
			// A helper may have other callers, who indent its output.
			f.Fix = &lint.Fix{Description: "add ---", Safe: len(f.Related) == 0 || shape.At.Trail == nil, Edits: []lint.Edit{lint.Replace(first.Before(), "---\n")}}
		}
		p.ReportFault(f)
	})
}
