// The tests of a rule are one archive, testdata/RULE.txtar, with a small chart in each folder:
//
//	-- name/templates/x.yaml --   the chart's files; Chart.yaml may be left out
//	-- name/want --               "FILE:LINE SEVERITY" for each finding of the rule, optionally
//	                              followed by text that its message, help or condition must hold,
//	                              or by "unsafe fix"; with no want, the rule must stay quiet
//	-- name/flags --              optional: --helm 4, --kube-version 1.25, --api-versions a/v1,
//	                              --max-nesting 2, --set a=b, --set-string, --set-json, -f FILE
//	-- name/fixed/FILE --         optional: FILE after all the rule's fixes, safe or not
//	-- name/witness.yaml --       optional: values under which Helm's engine must fail to render
//	                              the chart, or render something that a strict decoder refuses
//
// Files named like name/charts/x.tgz/Chart.yaml are packed into that archive. A rule that compares
// charts takes them from folders one level down: name/a/Chart.yaml, name/b/Chart.yaml. The wrong and
// right examples of a rule may have flags too. Every default rule runs, but only the one under test
// is judged. Run one case with -run TestRules/RULE/name.
package rules_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/internal/fix"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func TestRules(t *testing.T) {
	for _, path := range glob(t, "testdata/*.txtar") {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rule := rules.Lookup(name)
			if rule == nil {
				t.Fatalf("%s is named after no rule", path)
			}
			cases := map[string][]txtar.File{}
			for _, file := range readArchive(t, path) {
				folder, inside, _ := strings.Cut(file.Name, "/")
				cases[folder] = append(cases[folder], txtar.File{Name: inside, Data: file.Data})
			}
			for _, folder := range slices.Sorted(maps.Keys(cases)) {
				t.Run(folder, func(t *testing.T) { testRule(t, rule, newFixture(t, cases[folder])) })
			}
		})
	}
}

func testRule(t *testing.T, rule *lint.Rule, f *fixture) {
	found := f.findingsOf(t, rule)
	unmatched := slices.Clone(found)
	for _, want := range f.want {
		place, rest, _ := strings.Cut(want, " ")
		severity, text, _ := strings.Cut(rest, " ")
		i := slices.IndexFunc(unmatched, func(got lint.Finding) bool {
			return f.place(got) == place && got.Severity.String() == severity && strings.Contains(words(got), text)
		})
		if i < 0 {
			t.Errorf("missing: %s", want)
			continue
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	for _, got := range unmatched {
		t.Errorf("unwanted: %s %s %s", f.place(got), got.Severity, words(got))
	}
	if f.witness != nil && f.helmFault(t, slices.Contains([]string{"invalid-field", "object-name", "empty-selector", "dangling-ref"}, rule.Name)) == nil {
		t.Error("Helm renders valid objects under witness.yaml")
	}
	if len(f.fixed) > 0 {
		testFixes(t, rule, f)
	}
}

// applyFixes writes all the fixes of a rule, safe or not.
func applyFixes(t *testing.T, rule *lint.Rule, f *fixture) {
	t.Helper()
	result, err := fix.Run(func(overlay map[string][]byte) ([]lint.Finding, error) {
		f.overlay = overlay
		defer func() { f.overlay = nil }()
		return f.findingsOf(t, rule), nil
	}, true)
	if err != nil {
		t.Fatal(err)
	}
	if errs := result.Write(); len(errs) > 0 {
		t.Fatal(errs)
	}
}

func testFixes(t *testing.T, rule *lint.Rule, f *fixture) {
	applyFixes(t, rule, f)
	for _, want := range f.fixed {
		if got, err := os.ReadFile(filepath.Join(f.dir, want.Name)); err != nil || string(got) != string(want.Data) {
			t.Errorf("%s after fixing (%v):\n%s\nwant:\n%s", want.Name, err, got, want.Data)
		}
	}
}

func words(f lint.Finding) string {
	parts := []string{f.Message, f.Help, f.When}
	if f.Fix != nil && !f.Fix.Safe {
		parts = append(parts, "unsafe fix")
	}
	return strings.Join(parts, " | ")
}

// TestExamples runs the examples of the manual.
func TestExamples(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			if rule.Summary == "" || rule.Doc == "" || rule.Group == "" || rule.Right == "" {
				t.Error("a rule needs a group, a summary, a doc and two examples")
			}
			if rule.Command != "" {
				return // The tests of that command run them.
			}
			if len(newFixture(t, txtar.Parse([]byte(rule.Wrong)).Files).findingsOf(t, rule)) == 0 {
				t.Error("the rule is quiet on its wrong example")
			}
			right := newFixture(t, txtar.Parse([]byte(rule.Right)).Files)
			for _, got := range right.findingsOf(t, rule) {
				t.Errorf("on the right example: %s %s", right.place(got), got.Message)
			}
		})
	}
}

// TestCases runs whole charts, whose errors and warnings must be exactly the "FILE:LINE RULE" lines of want.
func TestCases(t *testing.T) {
	for _, path := range glob(t, "../testdata/cases/*/*.txtar") {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, readArchive(t, path))
			missing := slices.Clone(f.want)
			for _, got := range f.findings(t, rules.Defaults()) {
				line := fmt.Sprintf("%s %s", f.place(got), got.Rule)
				missing = slices.DeleteFunc(missing, func(want string) bool { return want == line })
				if got.Severity >= lint.Warning && !slices.Contains(f.want, line) {
					t.Errorf("unwanted: %s: %s", line, words(got))
				}
			}
			for _, line := range missing {
				t.Errorf("missing: %s", line)
			}
		})
	}
}

// TestRuleAloneFindsTheSame checks that no finding depends on which rules ran before it. Alone, a rule also
// reports what another rule's finding stands for, and its own findings may stand for less.
func TestRuleAloneFindsTheSame(t *testing.T) {
	for _, path := range glob(t, "../testdata/cases/faults/*.txtar") {
		f := newFixture(t, readArchive(t, path))
		for _, want := range f.findings(t, rules.Defaults()) {
			same := func(got lint.Finding) bool { return f.place(got) == f.place(want) && words(got) == words(want) }
			if want.Rule != rules.UnusedIgnore.Name && !slices.ContainsFunc(f.findings(t, []*lint.Rule{rules.Lookup(want.Rule)}), same) {
				t.Errorf("%s: alone, %s lacks %s: %s", path, want.Rule, f.place(want), words(want))
			}
		}
	}
}

func TestManual(t *testing.T) {
	const path = "../docs/rules.md"
	if *update {
		if err := os.WriteFile(path, []byte(rules.Manual()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != rules.Manual() {
		t.Errorf("%s is stale: run go test ./rules -run TestManual -update", path)
	}
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func readArchive(t *testing.T, path string) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}
