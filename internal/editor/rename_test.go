package editor

import (
	"os"
	"strings"
	"testing"

	"github.com/chartlint/chartlint/chart/charttest"
)

// eachCase runs the cases of a file. Each starts with a line "=== name", and is then a marked-up archive.
func eachCase(t *testing.T, path string, test func(t *testing.T, comment string, m marked)) {
	data, err := os.ReadFile(path)
	charttest.Must(t, err)
	for _, each := range strings.Split("\n"+strings.ReplaceAll(string(data), "\r\n", "\n"), "\n=== ")[1:] {
		name, archive, _ := strings.Cut(each, "\n")
		comment, _, _ := strings.Cut(archive, "-- ")
		t.Run(name, func(t *testing.T) { test(t, strings.TrimSpace(comment), unmark(t, archive)) })
	}
}

func TestReferences(t *testing.T) {
	eachCase(t, "testdata/references.txtar", func(t *testing.T, comment string, m marked) {
		analysed := m.buffers()
		if comment == "before the analysis" {
			analysed = nil
		}
		m.ask(t, analysed, func(d *Document) { m.expectPlaces(t, d.References(m.cursor, comment != "without declarations")) })
	})
}

// TestRename renames to "fresh". The comment of a case is the reason for which that must be refused.
func TestRename(t *testing.T) {
	eachCase(t, "testdata/rename.txtar", func(t *testing.T, refusal string, m marked) {
		m.ask(t, m.buffers(), func(d *Document) {
			places, err := d.Rename(m.cursor, "fresh")
			if (err == nil) != (refusal == "") || err != nil && !strings.HasSuffix(err.Error(), refusal) {
				t.Errorf("got the refusal %v, want %q", err, refusal)
			}
			m.expectPlaces(t, places)
		})
	})
}

func TestRenameRefusesBadNames(t *testing.T) {
	for text, names := range map[string][]string{
		"{{ .Values.na‸me }}":         {"", "a-b", "a.b", "1a", "yes", "null"},
		`{{ include "demo.t‸ag" . }}`: {"", `a"b`, "a\nb"},
	} {
		m := inShop(t, text)
		m.ask(t, m.buffers(), func(d *Document) {
			for _, name := range names {
				if places, err := d.Rename(m.cursor, name); err == nil {
					t.Errorf("%s: %q is taken, at %v", text, name, places)
				}
			}
		})
	}
}
