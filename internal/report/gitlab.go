package report

import (
	"bytes"

	"github.com/chartlint/chartlint/internal/baseline"
	"github.com/chartlint/chartlint/rules/lint"
)

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
			End   int `json:"end"`
		} `json:"lines"`
	} `json:"location"`
}

// writeGitLab writes a Code Quality report.
func writeGitLab(out *bytes.Buffer, r *Report) error {
	severities := map[lint.Severity]string{lint.Error: "major", lint.Warning: "minor", lint.Info: "info"}
	fingerprints := baseline.Fingerprints(r.Dir, r.Findings)
	issues := make([]gitlabIssue, len(r.Findings))
	for i, f := range r.Findings {
		issue := gitlabIssue{Description: describe(f), CheckName: f.Rule, Fingerprint: fingerprints[i], Severity: severities[f.Severity]}
		issue.Location.Path = r.path(f.Span)
		issue.Location.Lines.Begin, issue.Location.Lines.End = f.Span.From().Line, f.Span.To().Line
		issues[i] = issue
	}
	return encodeJSON(out, issues, "  ")
}
