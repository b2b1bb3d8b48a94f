package report

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/baseline"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

func writeSARIF(out *bytes.Buffer, r *Report) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: convert(r.Findings, r.sarifResult)}
	run.Tool.Driver = sarifDriver{Name: "chartlint", Version: r.Version, Rules: convert(rules.All(), sarifRuleOf)}
	names := rules.Names()
	for i, fingerprint := range baseline.Fingerprints(r.Dir, r.Findings) {
		result := &run.Results[i]
		result.RuleIndex = slices.Index(names, result.RuleID)
		result.PartialFingerprints = map[string]string{"chartlint/v1": fingerprint}
	}
	return encodeJSON(out, sarifLog{sarifSchema, "2.1.0", []sarifRun{run}}, "  ")
}

func sarifRuleOf(rule *lint.Rule) sarifRule {
	opening, _, _ := strings.Cut(strings.TrimSpace(rule.Doc), "\n\n")
	return sarifRule{
		ID:                   rule.Name,
		ShortDescription:     sarifText{Text: rule.Summary},
		FullDescription:      sarifText{Text: oneLine(opening)},
		Help:                 sarifText{Text: rule.Doc, Markdown: rules.Page(rule)},
		DefaultConfiguration: sarifConfiguration{sarifLevel(rule.Severity)},
	}
}

func sarifLevel(s lint.Severity) string {
	if s == lint.Info {
		return "note"
	}
	return s.String()
}

// sarifMessage keeps chart text from being read as a link, [text](target), or as a placeholder, {0}.
func sarifMessage(text string) sarifText {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{Text: strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")}
}

func (r *Report) sarifResult(f lint.Finding) sarifResult {
	result := sarifResult{
		RuleID: f.Rule, Level: sarifLevel(f.Severity), Message: sarifMessage(describe(f)),
		Locations: []sarifLocation{{Physical: r.sarifPhysical(f.Span)}},
	}
	for i, related := range f.Related {
		result.RelatedLocations = append(result.RelatedLocations,
			sarifLocation{i + 1, r.sarifPhysical(related.Span), sarifMessage(Printable(related.Message))})
	}
	if f.Fix != nil && len(f.Fix.Edits) > 0 {
		result.Fixes = []sarifFix{r.sarifFix(f.Fix)}
	}
	return result
}

func (r *Report) sarifFix(fix *lint.Fix) sarifFix {
	s := sarifFix{Description: sarifMessage(Printable(fix.Description))}
	s.Properties.Safe = fix.Safe
	for _, edit := range fix.Edits {
		place := r.sarifPhysical(edit.Span)
		i := slices.IndexFunc(s.Changes, func(c sarifChange) bool { return c.Artifact == place.Artifact })
		if i < 0 {
			i = len(s.Changes)
			s.Changes = append(s.Changes, sarifChange{Artifact: place.Artifact})
		}
		s.Changes[i].Replacements = append(s.Changes[i].Replacements,
			sarifReplacement{place.Region, sarifText{Text: edit.Text}})
	}
	return s
}

func (r *Report) sarifPhysical(s source.Span) sarifPhysical {
	from, to := s.From(), s.To()
	uri := url.URL{Path: r.path(s)}
	return sarifPhysical{sarifArtifact{uri.String()}, sarifRegion{from.Line, from.Column, to.Line, to.Column}}
}
