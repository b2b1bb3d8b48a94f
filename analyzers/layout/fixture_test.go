package layout_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/chart/charttest"
)

// around is the chart that each template of the tests stands in. Each key of tests.yaml names
// the condition under which it is printed, so that an outline can spell conditions out.
const around = `-- values.yaml --
a: true
b: false
word: text
port: 80
table: {}
list: []
bare: []
labels: {app: demo, tier: web}
lines: "one\ntwo"
snippet: "given: 1"
-- ci/full-values.yaml --
table: {x: one}
list: [p]
-- templates/_helpers.tpl --
{{- define "one" -}}
h1: 1
{{- end }}
{{- define "two" -}}
h1: 1
h2: 2
{{- end }}
{{- define "wrapped" -}}
outer:
  {{- include "two" . | nindent 2 }}
{{- end }}
-- templates/tests.yaml --
always: 1
{{ if .Values.a }}a: 1{{ end }}
{{ if .Values.b }}b: 1{{ end }}
{{ if .Values.word }}word: 1{{ end }}
{{ if .Values.lines }}lines: 1{{ end }}
{{ if .Values.table }}table: 1{{ end }}
{{ if .Values.list }}list: 1{{ end }}
{{ if gt (len .Values.table) 1 }}table>1: 1{{ end }}
{{ if gt (len .Values.list) 1 }}list>1: 1{{ end }}
-- templates/x.yaml --
`

// fixture is the layout of one template.
type fixture struct {
	analysis
	*layout.Manifest
	dir, template string
	// tests holds the conditions that tests.yaml names.
	tests map[string]cond.Cond
}

func newFixture(t *testing.T, template string) *fixture {
	t.Helper()
	f := &fixture{dir: charttest.Write(t, around+template), template: template, tests: map[string]cond.Cond{}}
	f.analysis = analyze(charttest.Load(t, f.dir))
	for _, m := range f.Manifests {
		if path.Base(m.Frame.Template.Name) == "x.yaml" {
			f.Manifest = m
			continue
		}
		for _, doc := range m.Documents {
			for key := range doc.Children() {
				f.tests[key.Key] = f.conds.Or(f.tests[key.Key], key.When)
			}
		}
	}
	if f.Manifest == nil {
		t.Fatal("the template has no layout")
	}
	return f
}

// spell names what c adds to the condition within, as " if a & !b", or returns "" if it adds nothing.
func (f *fixture) spell(c, within cond.Cond) string {
	type named struct {
		name string
		cond cond.Cond
	}
	var simple []named
	for _, name := range slices.Sorted(maps.Keys(f.tests)) {
		simple = append(simple, named{name, f.tests[name]}, named{"!" + name, f.tests[name].Not()})
	}
	all := append([]named{{"", cond.True}}, simple...)
	for i, x := range simple {
		for _, y := range simple[i+1:] {
			all = append(all, named{x.name + " & " + y.name, f.conds.And(x.cond, y.cond)}, named{x.name + " | " + y.name, f.conds.Or(x.cond, y.cond)})
		}
	}
	for _, candidate := range all {
		if differs := f.conds.If(c, candidate.cond.Not(), candidate.cond); !f.conds.Possible(f.conds.And(within, differs)) {
			return strings.TrimSuffix(" if "+candidate.name, " if ")
		}
	}
	return " if other"
}

// outline writes the documents on one line: key(value) and -(value) for entries, and <value> for what is printed.
func (f *fixture) outline() string {
	var docs []string
	for _, doc := range f.Documents {
		docs = append(docs, f.outlineNode(doc, cond.True))
	}
	return strings.Join(docs, " ")
}

var styleNames = map[layout.Style]string{
	layout.Plain: "", layout.Quoted: "quoted ", layout.Block: "block ", layout.Encoded: "encoded ", layout.EmptyMap: "{}", layout.EmptyList: "[]",
}

func (f *fixture) outlineNode(n *layout.Node, within cond.Cond) string {
	var children []string
	for child := range n.Children() {
		children = append(children, f.outlineNode(child, n.When))
	}
	text := "(" + strings.Join(children, ", ") + ")"
	switch n.Kind {
	case layout.Document:
		text = "doc" + text
	case layout.Key:
		text = n.Key + f.outlineText(n) + text
	case layout.Item:
		text = "-" + text
	case layout.Scalar:
		if text = styleNames[n.Style]; n.Style != layout.EmptyMap && n.Style != layout.EmptyList {
			text = strings.TrimSpace(text + f.outlineText(n))
		}
	case layout.Splice:
		text = fmt.Sprintf("splice <%s>", n.Value)
	case layout.Opaque:
		text = "opaque"
	}
	if n.Again && (n.Parent == nil || !n.Parent.Again) {
		text = "again " + text
	}
	return text + f.spell(n.When, within)
}

func (f *fixture) outlineText(n *layout.Node) string {
	var forms []string
	for _, form := range n.Text.Forms(f.conds, n.When) {
		var text strings.Builder
		for _, part := range form.Parts {
			if text.WriteString(part.Text); part.Value != nil {
				fmt.Fprintf(&text, "<%s>", part.Value)
			}
		}
		forms = append(forms, strings.TrimSpace(text.String())+f.spell(form.When, n.When))
	}
	slices.Sort(forms)
	return strings.Join(forms, " / ")
}

// lineOf returns the line of the template on which a piece of output is written, or on which the action stands that prints it.
func lineOf(at layout.Origin) int {
	if outermost := at.Trail.Beyond(nil); outermost != nil {
		return outermost.Span().From().Line
	}
	return at.Span().From().Line
}
