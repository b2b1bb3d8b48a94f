// The cases are in testdata/TOPIC.txtar. The files at the top of an archive are a chart, and each folder is a case:
//
//	-- name/mine.yaml --   the user's values, given with -f; any other file is laid over the chart's
//	-- name/flags --       optional: --set a=b, --helm 4, --kube-version 1.25, --release-name x
//	-- name/want --        "FILE:LINE RULE" for each finding, optionally followed by text that its
//	                       message, help or related places must hold; with no want, there must be none
//	-- name/hides --       optional: texts that neither a finding nor its line may show
package release_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/driver"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

func TestMain(m *testing.M) {
	if prove.IsChild() {
		prove.Child()
	}
	os.Exit(m.Run())
}

// files holds the text of each file of a case, by name.
type files map[string]string

func (f files) take(name string) []string {
	text := strings.TrimSpace(f[name])
	if delete(f, name); text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

// casesOf returns the cases of an archive, each with the chart that they share.
func casesOf(t testing.TB, path string) map[string]files {
	archive, err := txtar.ParseFile(path)
	charttest.Must(t, err)
	shared, cases := files{}, map[string]files{}
	for _, file := range archive.Files {
		folder, name, inFolder := strings.Cut(file.Name, "/")
		if !inFolder || slices.Contains([]string{"templates", "charts", "crds"}, folder) {
			shared[file.Name] = string(file.Data)
			continue
		}
		if cases[folder] == nil {
			cases[folder] = maps.Clone(shared)
		}
		cases[folder][name] = string(file.Data)
	}
	return cases
}

// judge writes a case and runs it. It returns the chart's folder too.
func judge(t testing.TB, f files) (string, driver.Result) {
	flags := strings.Fields(strings.Join(f.take("flags"), " "))
	if _, ok := f["mine.yaml"]; ok {
		flags = append(flags, "-f", "mine.yaml")
	}
	var written []txtar.File
	for _, name := range slices.Sorted(maps.Keys(f)) {
		written = append(written, txtar.File{Name: name, Data: []byte(f[name])})
	}
	dir := charttest.WriteFiles(t, written)
	var linter driver.Linter
	asked := driver.Releases{Paths: []string{dir}, Name: "demo", Namespace: "default"}
	for i, flag := range flags {
		switch flag {
		case "-f":
			linter.Flags.Values = append(linter.Flags.Values, filepath.Join(dir, flags[i+1]))
		case "--set":
			linter.Set.Set = append(linter.Set.Set, flags[i+1])
		case "--helm":
			linter.Flags.Helm, _ = strconv.Atoi(flags[i+1])
		case "--kube-version":
			linter.Flags.KubeVersion = flags[i+1]
		case "--api-versions":
			linter.Flags.APIVersions = flags[i+1 : i+2]
		case "--release-name":
			asked.Name = flags[i+1]
		case "--namespace":
			asked.Namespace = flags[i+1]
		}
	}
	return dir, linter.Judge(t.Context(), asked)
}

func place(dir string, span source.Span) string {
	return fmt.Sprintf("%s:%d", source.Relative(dir, span.File.Path), span.From().Line)
}

// words returns all that is shown of a finding.
func words(dir string, f lint.Finding) string {
	parts := []string{f.Severity.String(), f.Message, f.Help, f.Span.File.Line(f.Span.From().Line).Text()}
	for _, related := range f.Related {
		parts = append(parts, place(dir, related.Span))
	}
	return strings.Join(parts, " | ")
}

func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	charttest.Must(t, err)
	for _, path := range paths {
		for name, f := range casesOf(t, path) {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+name, func(t *testing.T) {
				t.Parallel()
				testCase(t, f)
			})
		}
	}
}

func testCase(t *testing.T, f files) {
	wants, hides := f.take("want"), f.take("hides")
	dir, result := judge(t, f)
	if len(result.Errors) > 0 {
		t.Fatal(result.Errors)
	}
	left := slices.Clone(result.Findings)
	for _, want := range wants {
		fields := append(strings.SplitN(want, " ", 3), "")
		i := slices.IndexFunc(left, func(got lint.Finding) bool {
			return place(dir, got.Span) == fields[0] && got.Rule == fields[1] && strings.Contains(words(dir, got), fields[2])
		})
		if i < 0 {
			t.Errorf("missing: %s", want)
		} else {
			left = slices.Delete(left, i, i+1)
		}
	}
	for _, got := range left {
		t.Errorf("unwanted: %s %s %s", place(dir, got.Span), got.Rule, words(dir, got))
	}
	for _, got := range result.Findings {
		if slices.ContainsFunc(hides, func(secret string) bool { return strings.Contains(words(dir, got), secret) }) {
			t.Errorf("a secret shows: %s", words(dir, got))
		}
	}
}

func TestThousandsOfFaults(t *testing.T) {
	for section, want := range map[string]int{"labels": 500, "resources": 200} {
		f := casesOf(t, "testdata/objects.txtar")["sound"]
		var mine strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&mine, "  key%d: two words\n", i)
		}
		f["mine.yaml"] = section + ":\n" + mine.String()
		if _, result := judge(t, f); len(result.Findings) < want || len(result.Notices) == 0 {
			t.Errorf("%s: %d findings, and the notices %v", section, len(result.Findings), result.Notices)
		}
	}
}

// TestExamples runs the examples of the manual for the rules that only this command has.
func TestExamples(t *testing.T) {
	for _, rule := range rules.All() {
		if rule.Command != "values" {
			continue
		}
		for example, want := range map[string][]string{rule.Wrong: {rule.Name}, rule.Right: nil} {
			f := files{}
			for _, file := range txtar.Parse([]byte(example)).Files {
				f[file.Name] = string(file.Data)
			}
			var got []string
			_, result := judge(t, f)
			for _, found := range result.Findings {
				got = append(got, found.Rule)
			}
			if !slices.Equal(got, want) || len(result.Errors) > 0 {
				t.Errorf("%s: got %v and %v, want %v for\n%s", rule.Name, got, result.Errors, want, example)
			}
		}
	}
}

// FuzzBlame judges arbitrary values. The search must not crash, and each finding must stand in the user's file.
func FuzzBlame(f *testing.F) {
	cases := casesOf(f, "testdata/objects.txtar")
	for _, each := range cases {
		f.Add(each["mine.yaml"])
	}
	f.Fuzz(func(t *testing.T, mine string) {
		chart := maps.Clone(cases["sound"])
		chart["mine.yaml"] = mine
		dir, result := judge(t, chart)
		for _, err := range result.Errors {
			if strings.Contains(err.Error(), "internal error") {
				t.Fatal(err)
			}
		}
		for _, found := range result.Findings {
			if charttest.CheckSpan(t, found.Span); !strings.HasPrefix(place(dir, found.Span), "mine.yaml:") {
				t.Errorf("%s stands at %s", found.Message, place(dir, found.Span))
			}
		}
	})
}
