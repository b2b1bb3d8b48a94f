package integrations_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"gopkg.in/yaml.v3"

	"github.com/chartlint/chartlint/internal/cli"
)

// asCommand makes the test binary act as chartlint.
const asCommand = "CHARTLINT_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

// repository has findings of every severity, and messages and code that look like places.
const repository = `-- my chart/Chart.yaml --
apiVersion: v2
name: demo
version: 0.1.0
-- my chart/templates/_helpers.tpl --
{{ define "a:1:2: error: b [c]" }}one{{ end }}
-- my chart/templates/_more.tpl --
{{ define "a:1:2: error: b [c]" }}two{{ end }}
-- my chart/templates/NOTES.txt --
x.yaml:1:1: error: é {{ .Values.my-key }} [no-rule]
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newRepository(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, must(txtar.FS(txtar.Parse([]byte(repository))))); err != nil {
		t.Fatal(err)
	}
	return dir
}

// run returns a program's standard output and exit status.
func run(t *testing.T, dir string, env []string, program string, args ...string) (string, int) {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(append(os.Environ(), asCommand+"=1"), env...)
	out, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// decode reads a YAML or JSON file of the project.
func decode[T any](t *testing.T, name string) (value T) {
	if err := yaml.Unmarshal(must(os.ReadFile(name)), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// pattern is a problem matcher's, in the form that GitHub and VS Code share.
type pattern struct {
	Regexp                                      string
	File, Line, Column, Severity, Message, Code int
}

// match returns what a consumer makes of a line. Severity serves a pattern that captures none.
func (p pattern) match(line, severity string) []string {
	groups := regexp.MustCompile(p.Regexp).FindStringSubmatch(line)
	if groups == nil {
		return nil
	}
	if p.Severity > 0 {
		severity = groups[p.Severity]
	}
	return []string{strings.Join([]string{groups[p.File], groups[p.Line], groups[p.Column], severity, groups[p.Message], groups[p.Code]}, "|")}
}

// expectMatches checks that a matcher reads the same findings from the output as JSON has. It calls an info by the name given.
func expectMatches(t *testing.T, args []string, info string, match func(line string) []string) {
	dir, self := newRepository(t), must(os.Executable())
	var report struct {
		Findings []struct {
			File, Severity, Message, Rule string
			Line, Column                  int
		}
	}
	out, _ := run(t, dir, nil, self, "--format", "json")
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		t.Fatal(err)
	}
	var got, want []string
	severities := map[string]bool{}
	for _, f := range report.Findings {
		severities[f.Severity] = true
		want = append(want, fmt.Sprintf("%s|%d|%d|%s|%s|%s", f.File, f.Line, f.Column, strings.Replace(f.Severity, "info", info, 1), f.Message, f.Rule))
	}
	if len(severities) != 3 {
		t.Fatalf("the chart should have findings of every severity, and has %v", severities)
	}
	out, _ = run(t, dir, nil, self, args...)
	for line := range strings.SplitSeq(out, "\n") {
		got = append(got, match(line)...)
	}
	if !slices.Equal(got, want) {
		t.Errorf("matched\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestGitHubMatcher(t *testing.T) {
	file := decode[struct {
		Matchers []struct {
			Severity string
			Pattern  []pattern
		} `yaml:"problemMatcher"`
	}](t, "github/problem-matcher.json")
	for _, format := range []string{"line", "text"} {
		expectMatches(t, []string{"--format", format}, "notice", func(line string) (found []string) {
			for _, matcher := range file.Matchers {
				found = append(found, matcher.Pattern[0].match(line, matcher.Severity)...)
			}
			return found
		})
	}
}

func TestVSCodeMatcher(t *testing.T) {
	task := decode[struct {
		Tasks []struct {
			Args    []string
			Matcher struct{ Pattern pattern } `yaml:"problemMatcher"`
		}
	}](t, "vscode/tasks.json").Tasks[0]
	expectMatches(t, task.Args, "info", func(line string) []string { return task.Matcher.Pattern.match(line, "") })
}

func TestHooksSeeChartFiles(t *testing.T) {
	hooks := decode[[]struct{ ID, Entry, Files string }](t, "../.pre-commit-hooks.yaml")
	wantStatus := map[string]int{"chartlint": 1, "chartlint-fix": 0, "chartlint-values": 0, "chartlint-schema": 1}
	if len(hooks) != len(wantStatus) {
		t.Fatalf("got %v", hooks)
	}
	for _, hook := range hooks {
		for name, want := range map[string]bool{
			"Chart.yaml": true, "c/values.schema.json": true, "c/templates/_helpers.tpl": true, "c/templates/NOTES.txt": true,
			"c/Chart.lock": true, "c/.helmignore": true, "README.md": false, "demo-0.1.0.tgz": false,
		} {
			if regexp.MustCompile(hook.Files).MatchString(name) != want {
				t.Errorf("%s: %s should match: %v", hook.ID, name, want)
			}
		}
		args := slices.Concat(strings.Fields(hook.Entry)[1:], []string{"--quiet", "my chart/Chart.yaml"})
		if hook.ID != "chartlint-schema" {
			args = append(args, "--only=dashed-key")
		}
		if out, status := run(t, newRepository(t), nil, must(os.Executable()), args...); status != wantStatus[hook.ID] {
			t.Errorf("%s: status %d\n%s", hook.ID, status, out)
		}
	}
}

func TestManualQuotesTheFiles(t *testing.T) {
	lf := func(name string) string { return strings.ReplaceAll(string(must(os.ReadFile(name))), "\r\n", "\n") }
	manual := lf(filepath.Join("..", "docs", "editors.md"))
	for _, name := range []string{"vscode/tasks.json", "vim/lsp/chartlint.lua", "vim/compiler/chartlint.vim"} {
		if !strings.Contains(manual, lf(name)) {
			t.Errorf("docs/editors.md does not have the text of %s", name)
		}
	}
}
