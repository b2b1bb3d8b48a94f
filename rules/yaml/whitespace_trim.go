package yaml

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "whitespace-trim",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Cause:    lint.LostLineBreak,
	Summary:  "A trim marker that joins two lines",
	Doc: "`{{-` and `-}}`" + ` remove all white space beside them, line breaks included. When both sides of a line break are
trimmed on some branch, the next line joins the one before it: a key becomes part of a value, of a comment or of ` + "`---`" + `,
or loses its indentation. It is a warning where the result still installs.

It also looks inside the YAML files of a ConfigMap or a Secret, as ` + "`indent`" + ` does. Pieces of one scalar that are joined on purpose are not reported.

The fix drops the marker or, where a block is printed, adds ` + "`nindent`" + `. It is unsafe where it brings text out of a
comment, where some branch takes its indentation from the marker's line, or before a string of the user's, which
may bring its own line break.`,
	Wrong: `-- values.yaml --
immutable: false
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
{{- if .Values.immutable -}}
immutable: true
{{- end }}
metadata:
  name: web
`,
	Right: `-- values.yaml --
immutable: false
-- templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
{{- if .Values.immutable }}
immutable: true
{{- end }}
metadata:
  name: web
`,
	Check: checkWhitespaceTrim,
})

func checkWhitespaceTrim(p *lint.Pass) {
	p.EachShapeFault(layout.LostLineBreak, func(m *layout.Manifest, shape *layout.Fault, f lint.Fault) {
		if t := p.Kube.TypeOf(m, shape.Lands); shape.Parses && t != nil && t.Shape == kubetypes.Any {
			f.Severity = lint.Warning
		} else if shape.Parses && shape.MakesKey() && refusesStrangers(t) {
			f.Severity = lint.Error
		}
		reportCut(p, shape, f)
	})
	for m := range kube.Having(p.Kube.Misfits, kube.LostIndent) {
		reportCut(p, &layout.Fault{Cause: layout.Glued, At: m.Node.At, Cut: m.Cut(), Want: -1}, p.InResource(m.Placement, m.When))
	}
}

func reportCut(p *lint.Pass, shape *layout.Fault, f lint.Fault) {
	marker := shape.Cut.Markers[0]
	written := "-}}"
	f.Span = marker.File.Span(marker.Start, marker.End+2)
	if strings.HasSuffix(marker.File.Text[:marker.Start], "{{") {
		written, f.Span = "{{-", marker.File.Span(marker.Start-2, marker.End)
	}
	what := "the next line"
	if shape.Cut.Action != nil {
		what = "what the action prints"
	}
	f.Message = fmt.Sprintf("%s joins %s to %s", written, what, shape.Detail)
	if shape.Cause == layout.OnMarker {
		f.Message += ": Helm installs that, but helm lint and other readers of YAML refuse it"
	} else if shape.Detail == "" {
		f.Message = written + " takes the indentation of the next line"
	}
	f.Relate(shape.At.Span(), "this text is pulled up")
	f.Relate(shape.Other.Span(), "it joins this line")
	f.RelateTrail(shape.At.Trail)
	f.Fix, f.Help = untrim(shape, written)
	p.ReportFault(f)
}

func untrim(shape *layout.Fault, written string) (*lint.Fix, string) {
	if action := shape.Cut.Action; action != nil && action.Span().From().Column > 1 && action.PrintsLines() {
		// Without the marker only the first line would be indented.
		width := action.Span().From().Column - 1
		if shape.Cause == layout.OnMarker {
			width = 0 // a document starts at the margin, however the action is indented
		}
		help := fmt.Sprintf("end the action with | nindent %d", width)
		if edits := nindentEdits(action, width); edits != nil {
			return &lint.Fix{Description: fmt.Sprintf("use nindent %d", width), Edits: edits}, help
		}
		return nil, help
	}
	// Where a helper starts with the text, its other callers may rely on the marker.
	fix := &lint.Fix{Description: "keep the line break", Safe: shape.Cut.Always && !shape.InComment && !shape.TakesEmpty}
	if action := shape.Cut.Action; action != nil && action.Action.MayBeUsersText() {
		fix.Safe = false
	}
	for _, marker := range shape.Cut.Markers {
		fix.Edits = append(fix.Edits, lint.Replace(marker, ""))
		fix.Safe = fix.Safe && !lendsIndentation(marker, shape.At.Span())
	}
	return fix, "write " + strings.ReplaceAll(written, "-", "")
}

// lendsIndentation reports whether the spaces before a marker's action are printed, and put the text at a column other than its own.
func lendsIndentation(marker, text source.Span) bool {
	line := marker.File.Line(marker.From().Line).Text()
	code := strings.TrimLeft(line, " ")
	return strings.HasPrefix(code, "{{") && !strings.HasPrefix(code, "{{-") && text.File != nil && len(line)-len(code) != text.From().Column-1
}
