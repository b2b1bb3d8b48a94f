package chart

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "unused-define",
	Group:    lint.Charts,
	Severity: lint.Info,
	Summary:  "A define in an application chart that nothing can call",
	Doc: `A define that no manifest reaches is dead code, and a sign that a template may call the wrong one. One that
is called only by such a define is reported too.

The rule stays quiet in a library chart, on a name that a computed ` + "`include`" + ` may turn out to be, on one that
` + "`values.yaml`" + ` or the README offers for use in ` + "`tpl`" + ` strings, and on one that an absent dependency may call.`,
	Wrong: `-- templates/_helpers.tpl --
{{- define "demo.name" }}demo{{ end }}
-- templates/NOTES.txt --
Installed demo.
`,
	Right: `-- templates/_helpers.tpl --
{{- define "demo.name" }}demo{{ end }}
-- templates/NOTES.txt --
Installed {{ include "demo.name" . }}.
`,
	Check:    checkUnusedDefine,
	Silences: (*usage.Facts).UnknownCalls,
})

func checkUnusedDefine(p *lint.Pass) {
	if p.Usage.Incomplete || p.Chart.IsLibrary() {
		return
	}
	names, charts := p.Chart.Namespace(), p.Chart.All()
	for _, define := range names.All() {
		if owner := define.Template.Chart; owner.Vendored || owner.IsLibrary() || p.Usage.Called(define.Name) || names.Open(define.Name) {
			continue
		}
		quoted := strconv.Quote(define.Name)
		offers := func(doc *source.File) bool { return doc != nil && strings.Contains(doc.Text, quoted) }
		if slices.ContainsFunc(charts, func(c *chart.Chart) bool { return offers(c.Values) || offers(c.Files["README.md"]) }) {
			continue
		}
		p.Report(lint.Finding{
			Span:    define.Template.Span(define.Header),
			Message: fmt.Sprintf("no manifest calls %s", quoted),
			Help:    "remove it, unless a parent chart or a user's values call it",
		})
	}
}
