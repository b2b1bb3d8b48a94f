package report

import (
	"encoding/json"
	"encoding/xml"
	"flag"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

func file(name, text string) *source.File {
	return source.NewFile(filepath.FromSlash("/repo/"+name), []byte(text))
}

func spanOf(f *source.File, text string) source.Span {
	at := strings.Index(f.Text, text)
	return f.Span(at, at+len(text))
}

func render(t *testing.T, format string, r Report) string {
	t.Helper()
	r.Dir = filepath.FromSlash("/repo")
	var out strings.Builder
	i := slices.IndexFunc(Formats(), func(f Format) bool { return f.Name == format })
	if err := Formats()[i].Write(&out, r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func decodeJSON[T any](t *testing.T, text string) (decoded T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return decoded
}

func decodeXML[T any](t *testing.T, text string) (decoded T) {
	t.Helper()
	if err := xml.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return decoded
}

func sample() Report {
	ingress := file("web/templates/ingress.yaml", "{{- range .Values.hosts }}\n  - host: {{ .Release.Name }}\n{{- end }}\n")
	packaged := file("db-0.1.0.tgz/templates/secret.yaml", "{{ lookup \"v1\"\n  \"Secret\" \"\" \"\" }}\n")
	packaged.Archived = true
	place, web := spanOf(ingress, ".Release"), filepath.FromSlash("/repo/web")
	return Report{
		Charts: []string{filepath.FromSlash("/repo/clean"), filepath.FromSlash("/repo/db-0.1.0.tgz"), web},
		Findings: []lint.Finding{{
			Rule: "dot-scope", Severity: lint.Error, Span: place,
			Message: ".Release is out of scope", Help: "write $.Release.Name", When: "hosts is not empty",
			Related: []lint.Related{lint.Relate(spanOf(ingress, "range"), "the dot moves here")},
			Fix:     &lint.Fix{Description: "add $", Safe: true, Edits: []lint.Edit{lint.Replace(place.Before(), "$")}},
			Proof: &lint.Proof{
				Verdict: lint.Confirmed, Stage: lint.StageRender, Chart: web, Fetch: []string{"redis"}, Observed: "nil pointer\n  at .Release",
				Witness: reach.Witness{Values: map[string]any{"hosts": []any{"a"}}, Args: []string{"--is-upgrade"}},
			},
		}, {
			Rule: "lookup", Severity: lint.Info, Span: packaged.Span(3, 31), Message: "lookup reads the cluster",
		}, {
			Rule: "indent", Severity: lint.Warning, Span: ingress.Span(27, 42), Message: "no indentation",
			Proof: &lint.Proof{Verdict: lint.Unproven, Stage: lint.StageYAML},
		}},
		Notices:    []lint.Notice{{Chart: web, Message: "dependency redis is not in charts/"}},
		Suppressed: 2, Refuted: 1, Version: "v1.2.3",
	}
}

func TestFormats(t *testing.T) {
	for _, format := range []string{"text", "line", "json", "github", "gitlab", "junit", "checkstyle"} {
		got, name := render(t, format, sample()), filepath.Join("testdata", format+".golden")
		if *update {
			if err := os.WriteFile(name, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(name); err != nil || got != source.Normalize(string(want)) {
			t.Errorf("%s differs from %s (%v):\n%s", format, name, err, got)
		}
	}
}

func TestSARIF(t *testing.T) {
	r := sample()
	r.Findings[0].Rule = rules.UnusedIgnore.Name
	run := decodeJSON[sarifLog](t, render(t, "sarif", r)).Runs[0]
	for _, rule := range run.Tool.Driver.Rules {
		if rule.ShortDescription.Text == "" || rule.FullDescription.Text == "" || rule.Help.Text == "" {
			t.Errorf("%s lacks a description", rule.ID)
		}
	}
	info, result := run.Results[0], run.Results[2]
	if info.Level != "note" || result.Level != "error" || run.Tool.Driver.Rules[result.RuleIndex].ID != result.RuleID {
		t.Errorf("wrong level or rule: %+v", run.Results)
	}
	want := sarifPhysical{sarifArtifact{"web/templates/ingress.yaml"}, sarifRegion{2, 14, 2, 22}}
	if got := result.Locations[0].Physical; got != want {
		t.Errorf("location = %+v, want %+v", got, want)
	}
	if got := result.Fixes[0].Changes[0].Replacements[0]; got != (sarifReplacement{sarifRegion{2, 14, 2, 14}, sarifText{Text: "$"}}) {
		t.Errorf("replacement = %+v", got)
	}
	if got := result.RelatedLocations[0]; got.Message.Text != "the dot moves here" || got.Physical.Region.StartColumn != 5 {
		t.Errorf("related = %+v", got)
	}
	if result.PartialFingerprints["chartlint/v1"] == info.PartialFingerprints["chartlint/v1"] {
		t.Error("two results share a fingerprint")
	}
}

func TestSARIFMessagesHoldNoMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"env[0].value":      "env[0].value",
		"{0}":               "{{0}}",
		`[see\](https://x)`: `\[see\\\](https://x)`,
	} {
		if got := sarifMessage(text).Text; got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestNoFindings(t *testing.T) {
	for format, want := range map[string]string{
		"json": `"findings": [],` + "\n" + `  "notices": [],`, "sarif": `"results": []`, "gitlab": "[]\n",
		"checkstyle": `<checkstyle version="4.3"></checkstyle>`, "junit": `tests="0"`,
	} {
		if got := render(t, format, Report{}); !strings.Contains(got, want) {
			t.Errorf("%s lacks %s:\n%s", format, want, got)
		}
	}
}

const (
	hostileName = "a:b,c %0A#?<&\"\x1b[2J\n::error::.yaml"
	hostileText = "\x1b]0;x\a\r\n::error::%0A]]></x>\"\x00\u009b\u202e\u2028\x7f"
)

func hostile() Report {
	f := file(hostileName, "\xff\x1b[31m \r \u009b here")
	place := spanOf(f, "here")
	return Report{
		Charts: []string{f.Path + "2"},
		Findings: []lint.Finding{{
			Rule: "syntax", Severity: lint.Error, Span: place, Message: hostileText, Help: hostileText + "\xff", When: hostileText,
			Related: []lint.Related{lint.Relate(place, hostileText)},
			Fix:     &lint.Fix{Description: hostileText, Edits: []lint.Edit{lint.Replace(place, hostileText)}},
			Proof: &lint.Proof{Verdict: lint.Confirmed, Chart: f.Path, Observed: hostileText,
				Witness: reach.Witness{Values: map[string]any{hostileText: hostileText}, Args: []string{hostileText}}},
		}},
		Notices: []lint.Notice{{Chart: f.Path, Message: hostileText}},
	}
}

func TestNoControlCharacterGetsOut(t *testing.T) {
	r := hostile()
	outputs := map[string]string{"closing": r.Closing()}
	for _, format := range Formats() {
		outputs[format.Name] = render(t, format.Name, r)
	}
	for name, out := range outputs {
		if !utf8.ValidString(out) || strings.ContainsAny(out, "\x00\a\x1b\r\x7f\u009b\u202e\u2028") || strings.Contains(out, "\n::") {
			t.Errorf("%s lets chart text out: %q", name, out)
		}
	}
}

func TestHostileTextSurvives(t *testing.T) {
	r := hostile()
	if got := decodeJSON[jsonReport](t, render(t, "json", r)).Findings[0]; got.Message != hostileText || got.File != hostileName {
		t.Errorf("json: %+v", got)
	}
	if got := decodeJSON[[]gitlabIssue](t, render(t, "gitlab", r))[0]; got.Location.Path != hostileName {
		t.Errorf("gitlab: %+v", got)
	}
	uri := decodeJSON[sarifLog](t, render(t, "sarif", r)).Runs[0].Results[0].Locations[0].Physical.Artifact.URI
	if got, err := url.Parse(uri); err != nil || got.IsAbs() || strings.TrimPrefix(got.Path, "./") != hostileName {
		t.Errorf("sarif: %s (%v)", uri, err)
	}
	if got := decodeXML[checkstyleReport](t, render(t, "checkstyle", r)).Files[0]; got.Name != Printable(hostileName) || got.Errors[0].Message != describe(r.Findings[0]) {
		t.Errorf("checkstyle: %+v", got)
	}
	if got := decodeXML[junitReport](t, render(t, "junit", r)).Suite.Cases[0]; got.Failure.Text != describe(r.Findings[0]) {
		t.Errorf("junit: %+v", got)
	}
	github := render(t, "github", r)
	if want := `::error file=a%3Ab%2Cc %250A#?<&"\x1b[2J\n%3A%3Aerror%3A%3A.yaml,line=1,`; !strings.HasPrefix(github, want) ||
		strings.Count(github, "\n") != 1 || strings.Count(github, "%0A") != 2 {
		t.Errorf("github: %s", github)
	}
	if line := render(t, "line", r); strings.Count(line, "\n") != 1 {
		t.Errorf("line: %s", line)
	}
}

func TestOrderFollowsThePathsShown(t *testing.T) {
	var r Report
	for _, path := range []string{"/repo/a.yaml", "/zoo/a.yaml"} {
		place := source.NewFile(filepath.FromSlash(path), nil).Span(0, 0)
		r.Findings = append(r.Findings, lint.Finding{Rule: "r", Severity: lint.Info, Span: place, Message: "m"})
	}
	if got, want := render(t, "line", r), "../zoo/a.yaml:1:1: info: m [r]\na.yaml:1:1: info: m [r]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClosing(t *testing.T) {
	r := sample()
	r.Dir, r.Fixed, r.Stale = filepath.FromSlash("/repo"), 4, 5
	want := `web: notice: dependency redis is not in charts/
  dot-scope  1 error
  indent     1 warning
  lookup     1 info
3 charts checked: 1 error, 1 warning, 1 info, 4 fixed, 2 suppressed, 1 refuted
5 entries of the baseline no longer match: --write-baseline drops them
1 can be mended with --fix
`
	if got := r.Closing(); got != want {
		t.Errorf("got:\n%s", got)
	}
}
