package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// The types of this file are the contract that docs/cli.md describes.
type (
	jsonReport struct {
		Version  int           `json:"version"`
		Findings []jsonFinding `json:"findings"`
		Notices  []jsonNotice  `json:"notices"`
		Summary  jsonSummary   `json:"summary"`
	}
	jsonFinding struct {
		Rule     string `json:"rule"`
		Severity string `json:"severity"`
		jsonSpan
		Message string        `json:"message"`
		Help    string        `json:"help,omitempty"`
		When    string        `json:"when,omitempty"`
		Related []jsonRelated `json:"related,omitempty"`
		Fix     *jsonFix      `json:"fix,omitempty"`
		Proof   *jsonProof    `json:"proof,omitempty"`
	}
	jsonPlace struct {
		File   string `json:"file"`
		Line   int    `json:"line"`
		Column int    `json:"column"`
	}
	jsonSpan struct {
		jsonPlace
		EndLine   int `json:"endLine"`
		EndColumn int `json:"endColumn"`
	}
	jsonRelated struct {
		jsonPlace
		Message string `json:"message"`
	}
	jsonFix struct {
		Description string     `json:"description"`
		Safe        bool       `json:"safe"`
		Edits       []jsonEdit `json:"edits"`
	}
	jsonEdit struct {
		jsonSpan
		Text string `json:"text"`
	}
	jsonProof struct {
		Verdict  lint.Verdict   `json:"verdict"`
		Stage    lint.Stage     `json:"stage"`
		Values   map[string]any `json:"values"`
		Args     []string       `json:"args"`
		Observed string         `json:"observed"`
		Fetch    []string       `json:"fetch,omitempty"`
	}
	jsonNotice struct {
		Chart   string `json:"chart"`
		Message string `json:"message"`
	}
	jsonSummary struct {
		Charts     int  `json:"charts"`
		Releases   *int `json:"releases,omitempty"`
		Errors     int  `json:"errors"`
		Warnings   int  `json:"warnings"`
		Infos      int  `json:"infos"`
		Suppressed int  `json:"suppressed"`
		Refuted    int  `json:"refuted"`
		Stale      int  `json:"stale,omitempty"`
	}
)

func writeJSON(out *bytes.Buffer, r *Report) error {
	return encodeJSON(out, jsonReport{
		Version:  1,
		Findings: convert(r.Findings, r.jsonFinding),
		Notices: convert(r.Notices, func(n lint.Notice) jsonNotice {
			return jsonNotice{source.Relative(r.Dir, n.Chart), n.Message}
		}),
		Summary: jsonSummary{
			Charts: len(r.Charts), Releases: r.Releases, Suppressed: r.Suppressed, Refuted: r.Refuted, Stale: r.Stale,
			Errors: count(r.Findings, lint.Error), Warnings: count(r.Findings, lint.Warning), Infos: count(r.Findings, lint.Info),
		},
	}, "  ")
}

func (r *Report) jsonFinding(f lint.Finding) jsonFinding {
	j := jsonFinding{
		Rule: f.Rule, Severity: f.Severity.String(), jsonSpan: r.jsonSpan(f.Span),
		Message: f.Message, Help: f.Help, When: f.When,
		Related: convert(f.Related, func(related lint.Related) jsonRelated {
			return jsonRelated{r.jsonSpan(related.Span).jsonPlace, related.Message}
		}),
	}
	if f.Fix != nil {
		j.Fix = &jsonFix{f.Fix.Description, f.Fix.Safe, convert(f.Fix.Edits, func(e lint.Edit) jsonEdit {
			return jsonEdit{r.jsonSpan(e.Span), e.Text}
		})}
	}
	if p := f.Proof; p != nil {
		j.Proof = &jsonProof{p.Verdict, p.Stage, p.Values, append([]string{}, p.Args...), p.Observed, p.Fetch}
		if p.Values == nil {
			j.Proof.Values = map[string]any{}
		}
	}
	return j
}

func (r *Report) jsonSpan(s source.Span) jsonSpan {
	from, to := s.From(), s.To()
	return jsonSpan{jsonPlace{r.path(s), from.Line, from.Column}, to.Line, to.Column}
}

// convert maps a slice. The result is never nil, so it encodes as an array.
func convert[From, To any](items []From, to func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = to(item)
	}
	return converted
}

// encodeJSON also escapes the control characters that JSON allows raw and a terminal would obey.
func encodeJSON[T any](out *bytes.Buffer, value T, indent string) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range text.String() {
		if r >= unicode.MaxASCII && isControl(r) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return nil
}
