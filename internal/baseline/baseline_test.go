package baseline

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// faults returns a finding for each <place> in a text.
func faults(path, text string) []lint.Finding {
	file := source.NewFile(path, []byte(text))
	var found []lint.Finding
	for _, at := range regexp.MustCompile(`<[^>]*>`).FindAllStringIndex(file.Text, -1) {
		found = append(found, lint.Finding{Rule: "indent", Span: file.Span(at[0], at[1]), Message: text})
	}
	return found
}

func record(t *testing.T, name string, findings []lint.Finding) *Baseline {
	t.Helper()
	charttest.Must(t, Write(name, findings))
	b, err := Load(name)
	charttest.Must(t, err)
	return b
}

func TestNew(t *testing.T) {
	for _, test := range []struct {
		name, before, after string
		lines               []int
	}{
		{"unchanged", "a: <x>\nb: <x>", "a: <x>\nb: <x>", nil},
		{"lines inserted", "a: <x>\nb: <y>", "new\n\na: <x>\nnew\nb: <y>", nil},
		{"line edited", "a: <x  y> 1", "    a: <x y> 2", nil},
		{"saved on Windows", "a: <x\ny>", source.BOM + "a: <x\r\ny>", nil},
		{"not UTF-8", "a: <\xff>", "a: <\xff>", nil},
		{"mended", "a: <x>\nb: <y>", "a: x\nb: <y>", nil},
		{"another place", "a: <x>", "a: <y>", []int{1}},
		{"an equal fault after", "\na: <x>", "\na: <x>\nb: <x>", []int{3}},
		{"an equal fault before", "\na: <x>", "b: <x>\n\na: <x>", []int{1}},
		{"an equal line", "\n<x>", "\n<x>\n\n<x>", []int{4}},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "t.yaml")
		var lines []int
		for _, f := range record(t, filepath.Join(dir, "b.json"), faults(path, test.before)).New(faults(path, test.after)) {
			lines = append(lines, f.Span.From().Line)
		}
		if !slices.Equal(lines, test.lines) {
			t.Errorf("%s: new findings on lines %v, want %v", test.name, lines, test.lines)
		}
	}
}

func TestRuleAndFileCount(t *testing.T) {
	dir := t.TempDir()
	old := faults(filepath.Join(dir, "a.yaml"), "<x>")
	b := record(t, filepath.Join(dir, "b.json"), old)
	old[0].Rule = "syntax"
	if fresh := b.New(append(old, faults(filepath.Join(dir, "b.yaml"), "<x>")...)); len(fresh) != 2 {
		t.Errorf("%d findings are new, want 2", len(fresh))
	}
}

func TestMergedFindings(t *testing.T) {
	dir := t.TempDir()
	found := faults(filepath.Join(dir, "t.yaml"), "<a>\n<b>\n<c>\n<b>")
	b := record(t, filepath.Join(dir, "b.json"), found[1:3])
	cause, other := found[0], found[0]
	cause.Rule, other.Rule = "syntax", "syntax"
	cause.Absorb(found[1])
	cause.Absorb(found[2])
	moved := found[0]
	moved.Related = []lint.Related{{Span: found[1].Span}, {}}
	split := found[3]
	split.Span, split.Related, other.Related = found[0].Span.File.Span(1, 2), moved.Related, moved.Related
	for name, test := range map[string]struct {
		findings     []lint.Finding
		fresh, stale int
	}{
		"absorbed":                     {[]lint.Finding{cause}, 0, 0},
		"related":                      {[]lint.Finding{moved}, 0, 1},
		"one fault, now two findings":  {[]lint.Finding{moved, split}, 0, 1},
		"related, under another rule":  {[]lint.Finding{other}, 1, 2},
		"the place's own finding wins": {[]lint.Finding{moved, found[1]}, 1, 1},
		"an equal fault is still new":  {[]lint.Finding{cause, found[3]}, 1, 0},
	} {
		fresh, stale := b.New(test.findings), b.Stale(test.findings, func(_, _ string) bool { return true })
		if len(fresh) != test.fresh || stale != test.stale {
			t.Errorf("%s: %d new and %d stale, want %d and %d", name, len(fresh), stale, test.fresh, test.stale)
		}
	}
}

func TestEntryThatWasNotCheckedIsStaleOnlyIfItsFileIsGone(t *testing.T) {
	dir := t.TempDir()
	charttest.WriteFile(t, filepath.Join(dir, "kept.yaml"), "")
	charttest.WriteFile(t, filepath.Join(dir, "a.tgz"), "")
	for name, want := range map[string]int{"kept.yaml": 0, "a.tgz/templates/t.yaml": 0, "gone.yaml": 1, "gone/templates/t.yaml": 1} {
		b := record(t, filepath.Join(dir, "b.json"), faults(filepath.Join(dir, name), "<x>"))
		if got := b.Stale(nil, func(_, _ string) bool { return false }); got != want {
			t.Errorf("%s: %d stale, want %d", name, got, want)
		}
	}
}

func TestFileIsTheSameInAnyCheckoutAndOrder(t *testing.T) {
	var texts [2]string
	for i := range texts {
		dir := t.TempDir()
		found := faults(filepath.Join(dir, "chart", "t.yaml"), "<b>\n<a>\n<a>")
		if i == 1 {
			slices.Reverse(found)
		}
		charttest.Must(t, Write(filepath.Join(dir, "b.json"), found))
		data, err := os.ReadFile(filepath.Join(dir, "b.json"))
		charttest.Must(t, err)
		texts[i] = string(data)
	}
	if texts[0] != texts[1] || !strings.Contains(texts[0], `"file": "chart/t.yaml"`) {
		t.Errorf("got:\n%s%s", texts[0], texts[1])
	}
}

func TestWriteKeepsLinkAndMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target.json"), filepath.Join(dir, "link.json")
	charttest.Must(t, os.WriteFile(target, nil, 0o600))
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	record(t, link, nil)
	info, err := os.Stat(target)
	charttest.Must(t, err)
	if entries, _ := os.ReadDir(dir); info.Size() == 0 || info.Mode().Perm() != 0o600 || len(entries) != 2 {
		t.Errorf("the target has %d bytes and mode %v, beside %v", info.Size(), info.Mode(), entries)
	}
}

func TestLoadNamesLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      ":1: not a usable baseline: unexpected end",
		"{\n\"version\": 1,\n<<<<<<< HEAD\n":    ":3: not a usable baseline: invalid character '<'",
		"[]":                                    ":1: not a usable baseline: expected an object",
		`{"version": 1}`:                        ":1: not a usable baseline: expected an object",
		"{\n\"version\": 2}":                    ":2: not a usable baseline: it has version 2",
		"{\"version\": 1,\n\"findings\": 3}":    `:2: not a usable baseline: "findings" cannot be a JSON number`,
		"{\"version\": 1,\"findings\": [\n{}]}": ":2: not a usable baseline: an entry needs",
	} {
		name := filepath.Join(t.TempDir(), "b.json")
		charttest.Must(t, os.WriteFile(name, []byte(text), 0o644))
		if _, err := Load(name); err == nil || !strings.HasPrefix(err.Error(), name+want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestFingerprintsAreUniqueAndIgnoreLines(t *testing.T) {
	before := Fingerprints("/a", faults("/a/t.yaml", "<x>\n<x>"))
	after := Fingerprints("/b", faults("/b/t.yaml", "\n\n<x>\n\n<x>"))
	if !slices.Equal(before, after) || before[0] == before[1] {
		t.Errorf("before %v, after %v", before, after)
	}
}
