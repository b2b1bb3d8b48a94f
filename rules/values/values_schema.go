package values

import "github.com/chartlint/chartlint/rules/lint"

var _ = register(&lint.Rule{
	Name:     "values-schema",
	Group:    lint.Types,
	Severity: lint.Error,
	Summary:  "Values that break `values.schema.json`, or a schema that Helm cannot use",
	Doc: `Helm checks the values against the schema of the chart and of each enabled dependency, and
renders nothing if one of them fails. The rule makes the same check on the defaults, with ` + "`-f` and `--set`" + `
applied, and points at the value. A value from ` + "`--set`" + ` has no line, so the finding points at what the
schema demands of it.

It stays quiet about values that are left to the user: a required key, or one of several, that is absent or
empty by default, and an empty default where the schema sets a minimum length. An item of a list must have
its required keys. Helm 4 drops null defaults, so only Helm 3 refuses one.

A ` + "`$ref`" + ` to another file or to a URL is never followed. It gives a notice, and the rest of the schema still applies.`,
	Wrong: `-- values.yaml --
replicas: "2"
-- values.schema.json --
{"properties": {"replicas": {"type": "integer"}}}
`,
	Right: `-- values.yaml --
replicas: 2
-- values.schema.json --
{"properties": {"replicas": {"type": "integer"}}}
`,
	Check: checkValuesSchema,
})

func checkValuesSchema(p *lint.Pass) {
	for _, violation := range p.Values.Validate() {
		if violation.OnlyHelm3 && p.Helm == 4 {
			continue
		}
		f := lint.Finding{Span: violation.Span, Message: violation.Message}
		if violation.OnlyHelm3 {
			f.Help = "give it a value, or leave it out: Helm 3 checks a null default, which Helm 4 drops"
		}
		if violation.Keyword.File != nil {
			f.Related = []lint.Related{lint.Relate(violation.Keyword, "the schema demands it here")}
		}
		p.Report(f)
	}
}
