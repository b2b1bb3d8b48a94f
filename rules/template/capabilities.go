package template

import "github.com/chartlint/chartlint/rules/lint"

var _ = register(&lint.Rule{
	Name:     "capabilities",
	Group:    lint.Types,
	Severity: lint.Info,
	Summary:  "Output that depends on the cluster's version or APIs",
	Doc: "With no cluster to ask, `helm template` makes `.Capabilities`" + ` up: a version fixed when Helm was built,
and a list of APIs that has removed groups in it and no custom ones. What it renders may differ from
what an install gives.

It is reported once for a chart, at one of its own reads if it has any.`,
	Wrong: `-- templates/NOTES.txt --
{{ if .Capabilities.APIVersions.Has "monitoring.coreos.com/v1" }}Metrics are scraped.{{ end }}
`,
	Right: `-- values.yaml --
serviceMonitor: false
-- templates/NOTES.txt --
{{ if .Values.serviceMonitor }}Metrics are scraped.{{ end }}
`,
	Check: checkCapabilities,
})

func checkCapabilities(p *lint.Pass) {
	f := lint.Finding{
		Message: "the output depends on .Capabilities, which helm template makes up",
		Help:    "pass --kube-version and --api-versions wherever the chart is rendered with no cluster",
	}
	for _, own := range []bool{true, false} {
		for _, at := range p.Flow.ClusterReads {
			if (lint.SpotOf(at).Library == nil) == own && p.Remark(at, f) {
				return
			}
		}
	}
}
