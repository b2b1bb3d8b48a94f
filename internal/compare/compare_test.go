// The tests are archives in testdata, with a case in each folder:
//
//	-- name/FILE --       a file of both versions; Chart.yaml may be left out
//	-- name/old/FILE --   a file of the old version only, and name/new/FILE of the new one
//	-- name/user.yaml --  optional: the values of -f
//	-- name/want --       "FILE:LINE RULE SEVERITY" for each finding, or "notice", optionally followed by
//	                      texts that it must hold, joined by &; with no want, there must be none
//
// Each case runs twice. With proofs, Helm's engine must confirm every finding that has one.
package compare_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/compare"
	"github.com/chartlint/chartlint/internal/driver"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

func TestMain(m *testing.M) {
	if prove.IsChild() {
		prove.Child()
	}
	os.Exit(m.Run())
}

type versions struct {
	old, next []txtar.File
	user      []byte
	want      []string
}

func (v *versions) add(file txtar.File) {
	side, name, _ := strings.Cut(file.Name, "/")
	switch side {
	case "old":
		v.old = append(v.old, txtar.File{Name: name, Data: file.Data})
	case "new":
		v.next = append(v.next, txtar.File{Name: name, Data: file.Data})
	case "user.yaml":
		v.user = file.Data
	case "want":
		v.want = strings.FieldsFunc(string(file.Data), func(r rune) bool { return r == '\n' })
	default:
		v.old, v.next = append(v.old, file), append(v.next, file)
	}
}

// run returns the findings, and a line for each finding and notice in the form of want.
func (v *versions) run(t *testing.T, withProofs bool) (findings []lint.Finding, lines []string) {
	t.Helper()
	old, next := charttest.WriteFiles(t, v.old), charttest.WriteFiles(t, v.next)
	linter := driver.Linter{Prove: withProofs}
	if v.user != nil {
		linter.Flags.Values = []string{filepath.Join(filepath.Dir(next), "user.yaml")}
		if err := os.WriteFile(linter.Flags.Values[0], v.user, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	result := linter.Breaking(t.Context(), []string{next}, driver.Upgrade{Against: old, Name: "rel", Namespace: "default"})
	if result.Errors != nil || result.Refuted > 0 {
		t.Fatalf("%d findings are refuted, errors: %v", result.Refuted, result.Errors)
	}
	place := func(span source.Span) string {
		return fmt.Sprintf("%s:%d", strings.TrimPrefix(source.Relative(next, span.File.Path), "../"), span.From().Line)
	}
	for _, f := range result.Findings {
		line := fmt.Sprintf("%s %s %s %s | when %s; | %s", place(f.Span), f.Rule, f.Severity, f.Message, cmp.Or(f.When, "always"), f.Help)
		for _, related := range f.Related {
			line += " | " + related.Message + " at " + place(related.Span)
		}
		lines = append(lines, line)
	}
	for _, notice := range result.Notices {
		lines = append(lines, "notice "+notice.Message)
	}
	return result.Findings, lines
}

func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		cases := map[string]*versions{}
		for _, file := range archive.Files {
			name, inside, _ := strings.Cut(file.Name, "/")
			if cases[name] == nil {
				cases[name] = &versions{}
			}
			cases[name].add(txtar.File{Name: inside, Data: file.Data})
		}
		for name, v := range cases {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+name, func(t *testing.T) {
				t.Parallel()
				v.check(t)
			})
		}
	}
}

func (v *versions) check(t *testing.T) {
	_, lines := v.run(t, false)
	for _, want := range v.want {
		fields := strings.SplitN(want+" ", " ", 4)
		if fields[0] == "notice" {
			fields = strings.SplitN(want, " ", 2)
		}
		start, texts := strings.Join(fields[:len(fields)-1], " "), strings.Split(strings.TrimSpace(fields[len(fields)-1]), " & ")
		i := slices.IndexFunc(lines, func(line string) bool {
			return strings.HasPrefix(line, start) && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(line, text) })
		})
		if i < 0 {
			t.Errorf("missing: %s", want)
		} else {
			lines = slices.Delete(lines, i, i+1)
		}
	}
	for _, line := range lines {
		t.Errorf("unwanted: %s", line)
	}
	proved, _ := v.run(t, true)
	for _, f := range proved {
		if f.Proof == nil && f.Severity == lint.Error || f.Proof != nil && f.Proof.Verdict != lint.Confirmed {
			t.Errorf("not confirmed: %s: %+v", f.Message, f.Proof)
		}
	}
}

// TestExamples runs the examples of the manual.
func TestExamples(t *testing.T) {
	for _, rule := range upgrade.Rules {
		for example, fires := range map[string]bool{rule.Wrong: true, rule.Right: false} {
			var v versions
			for _, file := range txtar.Parse([]byte(example)).Files {
				if !strings.HasPrefix(file.Name, "old/") {
					file.Name = "new/" + file.Name
				}
				v.add(file)
			}
			findings, lines := v.run(t, true)
			if fires != slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Rule == rule.Name }) {
				t.Errorf("%s gives %q on\n%s", rule.Name, lines, example)
			}
		}
	}
}

func TestDeclaresBreak(t *testing.T) {
	for step, want := range map[string]bool{
		"1.4.2 2.0.0": true, "1.4.2 2.0.0-rc.1": true, "0.3.1 0.4.0": true, "0.9.0 1.0.0": true, "0.0.1 0.0.2": true, "2.0.0-rc.1 2.0.0": true,
		"1.4.2 1.5.0": false, "1.4.2 1.4.3": false, "0.3.1 0.3.2": false, "1.0.0 1.0.0": false, "2.0.0 1.0.0": false, "1.0.0 latest": false,
	} {
		old, next, _ := strings.Cut(step, " ")
		if got := compare.DeclaresBreak(&chart.Chart{Meta: &helmchart.Metadata{Version: old}}, &chart.Chart{Meta: &helmchart.Metadata{Version: next}}); got != want {
			t.Errorf("%s to %s: got %t", old, next, got)
		}
	}
}
