package rules

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&Rule{
	Name:     "whitespace-trim",
	Group:    Kubernetes,
	Severity: lint.Error,
	Summary:  "A trim marker that joins two lines",
	Doc: "`{{-` and `-}}`" + ` remove all white space beside them, line breaks included. When both sides of a line break are
trimmed on some branch, the next line joins the one before it: a key becomes part of a value, of a comment or of ` + "`---`" + `,
or loses its indentation. It is a warning where the result still parses.

Pieces of one scalar that are joined on purpose are not reported.

The fix drops the marker or, where a block is printed, adds ` + "`nindent`" + `. It is unsafe where it brings text out of a
comment, or where some branch takes its indentation from the marker's line.`,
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

func checkWhitespaceTrim(p *Pass) {
	p.eachShapeFault(func(m *layout.Manifest, shape *layout.Fault, f fault) {
		if t := p.typeOf(m, shape.Lands); shape.Parses && t != nil && t.Shape == kubetypes.Any {
			f.Severity, f.claim = lint.Warning, lint.Claim{}
		}
		reportCut(p, shape, f)
	})
	for i := range p.Kube.Misfits {
		m := &p.Kube.Misfits[i]
		if cut := lostIndentation(m); cut != nil {
			reportCut(p, &layout.Fault{Cause: layout.Glued, At: m.Node.At, Cut: cut, Want: -1}, p.inResource(m.Placement, m.When))
		}
	}
}

// lostIndentation returns the marker that moves a field up to a level where it is unknown, or nil.
func lostIndentation(m *kube.Misfit) *layout.Cut {
	if m.Field == "" || m.Node.Kind != layout.Key || m.Node.InFlow {
		return nil
	}
	if _, misspelt := nearestField(m); misspelt {
		return nil
	}
	return m.Node.At.LostIndentation(m.Node.Column)
}

func reportCut(p *Pass, shape *layout.Fault, f fault) {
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
	if shape.Detail == "" {
		f.Message = written + " takes the indentation of the next line"
	}
	f.relate(shape.At.Span(), "this text is pulled up")
	f.relate(shape.Other.Span(), "it joins this line")
	f.relateTrail(shape.At.Trail)
	f.Fix, f.Help = untrim(shape, written)
	p.reportFault(f)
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
