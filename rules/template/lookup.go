package template

import "github.com/chartlint/chartlint/rules/lint"

var _ = register(&lint.Rule{
	Name:     "lookup",
	Group:    lint.Core,
	Severity: lint.Info,
	Summary:  "A template that reads the cluster",
	Doc: "`lookup` reads the cluster with the rights of whoever runs Helm. It finds nothing under\n" +
		"`helm template`, a client-side `--dry-run`" + ` and Argo CD, so what they show is not what an install gives.

Each call is reported once, and all the calls of a packaged library once together.`,
	Wrong: `-- templates/NOTES.txt --
{{ if lookup "v1" "Secret" .Release.Namespace "registry" }}Using your registry secret.{{ end }}
`,
	Right: `-- values.yaml --
registrySecret: ""
-- templates/NOTES.txt --
{{ if .Values.registrySecret }}Using your registry secret.{{ end }}
`,
	Check: checkLookup,
})

func checkLookup(p *lint.Pass) {
	done := map[lint.Spot]bool{}
	for _, call := range p.Flow.Calls["lookup"] {
		at := lint.SpotOf(call.Place)
		if done[at] || len(call.Args) != 4 {
			continue
		}
		what := "the cluster"
		if kind, _ := p.Flow.FixedText(call.Args[1]); kind == "Secret" {
			what = "a Secret, whose content the chart can then copy anywhere,"
		} else if kind != "" {
			what = "the cluster's " + kind + " objects"
		}
		done[at] = p.Remark(call.Place, lint.Finding{
			Message: "lookup reads " + what + " with the user's rights, and finds nothing under helm template, --dry-run and Argo CD",
		})
	}
}
