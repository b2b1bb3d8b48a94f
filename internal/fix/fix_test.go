package fix

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

const template = "templates/a.yaml"

// check is a rule that sees every file of the test's chart.
type check func(files []*source.File) []lint.Finding

// replacing reports each old, with the safe fix of writing text.
func replacing(old, text string) check {
	return func(files []*source.File) (found []lint.Finding) {
		for _, file := range files {
			for at := range len(file.Text) {
				if strings.HasPrefix(file.Text[at:], old) {
					span := file.Span(at, at+len(old))
					fix := &lint.Fix{Safe: true, Edits: []lint.Edit{lint.Replace(span, text)}}
					found = append(found, lint.Finding{Rule: old, Span: span, Fix: fix})
				}
			}
		}
		return found
	}
}

// together makes one fix of all that the checks find.
func together(checks ...check) check {
	return func(files []*source.File) []lint.Finding {
		found := runChecks(files, checks)
		if len(found) == 0 {
			return nil
		}
		for _, f := range found[1:] {
			found[0].Fix.Edits = append(found[0].Fix.Edits, f.Fix.Edits...)
		}
		return found[:1]
	}
}

func guessing(c check) check {
	return func(files []*source.File) []lint.Finding {
		found := c(files)
		for _, f := range found {
			f.Fix.Safe = false
		}
		return found
	}
}

func runChecks(files []*source.File, checks []check) (found []lint.Finding) {
	for _, c := range checks {
		found = append(found, c(files)...)
	}
	return found
}

type testChart struct {
	*testing.T
	dir   string
	names []string
	// remaining are the findings of the last round.
	remaining []lint.Finding
}

// newChart writes a chart from pairs of name and content.
func newChart(t *testing.T, pairs ...string) *testChart {
	// The chart is inside a folder called templates, which must not make templates of all its files.
	c := &testChart{T: t, dir: filepath.Join(t.TempDir(), "templates", "demo")}
	c.write("Chart.yaml", "")
	for i := 0; i < len(pairs); i += 2 {
		c.write(pairs[i], pairs[i+1])
		c.names = append(c.names, pairs[i])
	}
	return c
}

func (c *testChart) path(name string) string { return filepath.Join(c.dir, name) }

func (c *testChart) write(name, content string) {
	charttest.WriteFile(c.T, c.path(name), content)
}

func (c *testChart) read(name string) string {
	data, err := os.ReadFile(c.path(name))
	charttest.Must(c, err)
	return string(data)
}

func (c *testChart) expect(name, want string) {
	c.Helper()
	if got := c.read(name); got != want {
		c.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func (c *testChart) fix(unsafe bool, checks ...check) *Result {
	result, err := Run(func(overlay map[string][]byte) ([]lint.Finding, error) {
		var files []*source.File
		for _, name := range c.names {
			data, ok := overlay[c.path(name)]
			if !ok {
				data = []byte(c.read(name))
			}
			file := source.NewFile(c.path(name), data)
			file.Archived = strings.Contains(name, ".tgz/")
			files = append(files, file)
		}
		c.remaining = runChecks(files, checks)
		return c.remaining, nil
	}, unsafe)
	charttest.Must(c, err)
	return result
}

func TestRun(t *testing.T) {
	tests := []struct {
		name, file, before string
		checks             []check
		unsafe             bool
		after              string
		applied, remaining int
	}{
		{name: "one fix uncovers another", before: "a a", checks: []check{replacing("a", "b"), replacing("b", "c")}, after: "c c", applied: 4},
		{name: "identical edits merge", before: "a", checks: []check{replacing("a", "b"), replacing("a", "b")}, after: "b", applied: 1},
		{name: "an overlap waits", before: "abc", checks: []check{replacing("ab", "Ab"), replacing("bc", "bC")}, after: "AbC", applied: 2},
		{
			name: "a fix waits as a whole", before: "ab c", after: "x y", applied: 2,
			checks: []check{replacing("ab", "x"), together(replacing("b", "z"), replacing("c", "y"))},
		},
		{name: "unsafe is left", before: "a", checks: []check{guessing(replacing("a", "b"))}, after: "a", remaining: 1},
		{name: "unsafe on request", before: "a", checks: []check{guessing(replacing("a", "b"))}, unsafe: true, after: "b", applied: 1},
		{name: "a fix that changes nothing", before: "a", checks: []check{replacing("a", "a")}, after: "a", remaining: 1},
		{
			name: "a fix that never settles", before: "a b", after: "a c", applied: 1, remaining: 1,
			checks: []check{replacing("a", "a!"), replacing("b", "c")},
		},
		{
			name: "a fix that breaks the template", before: "a {{ 1 }} b", after: "A {{ 1 }} B", applied: 2, remaining: 1,
			checks: []check{replacing("a", "A"), replacing("1", "(1"), replacing("b", "B")},
		},
		{
			name: "one problem is not traded for a worse one", before: "{{ .x-y }} b", after: "{{ .z }} b", applied: 1, remaining: 1,
			checks: []check{replacing("x-y", "z"), replacing("b", "{{ end }}")},
		},
		{name: "a template need not be YAML", before: "k: v", checks: []check{replacing("v", "{{ 1 }}: [")}, after: "k: {{ 1 }}: [", applied: 1},
		{
			name: "a fix that breaks YAML", file: "values.yaml", before: "a: 1\nb: 2\n", after: "a: 1\nb: 3\n", applied: 1, remaining: 1,
			checks: []check{replacing("1", "["), replacing("2", "3")},
		},
		{name: "an archive", file: "charts/x.tgz/" + template, before: "a", checks: []check{replacing("a", "b")}, after: "a", remaining: 1},
		{
			name: "BOM and endings", before: source.BOM + "a\r\nx\na", after: source.BOM + "b\r\nc\r\nx\nb\nc", applied: 2,
			checks: []check{replacing("a", "b\nc")},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.file == "" {
				test.file = template
			}
			c := newChart(t, test.file, test.before)
			result := c.fix(test.unsafe, test.checks...)
			c.expect(test.file, test.before)
			charttest.Must(c, errors.Join(result.Write()...))
			c.expect(test.file, test.after)
			if result.Applied != test.applied || len(c.remaining) != test.remaining {
				t.Errorf("%d applied and %d remain, want %d and %d", result.Applied, len(c.remaining), test.applied, test.remaining)
			}
		})
	}
}

func TestRunReturnsTheLintersError(t *testing.T) {
	_, err := Run(func(map[string][]byte) ([]lint.Finding, error) { return nil, os.ErrClosed }, false)
	if !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

// FuzzRun checks that no fixes, however wrong, break a template, and that a second run finds nothing to do.
func FuzzRun(f *testing.F) {
	f.Add("{{ if .a }}x{{ end }}\r\n", "end", "else", ".a", ".b")
	f.Add("abc", "ab", "b", "bc", "{{")
	f.Fuzz(func(t *testing.T, text, old1, new1, old2, new2 string) {
		if len(text) > 200 || old1 == "" || old2 == "" || strings.ContainsAny(new1+new2, old1+old2) {
			t.Skip("the text may double in every round")
		}
		c := newChart(t, template, text)
		checks := []check{replacing(old1, new1), replacing(old2, new2)}
		charttest.Must(c, errors.Join(c.fix(false, checks...).Write()...))
		before, after := syntax.Parse(source.Normalize(text)), syntax.Parse(source.Normalize(c.read(template)))
		if len(after.Problems) > len(before.Problems) {
			t.Errorf("%q became %q", text, after.Text)
		}
		if patch := c.fix(false, checks...).Patch(c.dir); patch != "" {
			t.Errorf("a second run gives\n%s", patch)
		}
	})
}
