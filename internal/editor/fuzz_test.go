package editor

import (
	"path/filepath"
	"testing"

	"github.com/chartlint/chartlint/chart/source"
)

// FuzzQuestions holds that no question fails, and no answer is out of place, wherever the typing has stopped.
func FuzzQuestions(f *testing.F) {
	for _, whole := range []string{
		"{{- define \"x\" }}é\r{{ range $i, $v := .Values.hosts }}{{/* c */}}{{ include \"x\" (dict \"k\" ($v).b `r`) | trim }}{{ else }}{{ end }}{{ end -}}",
		"---\napiVersion: {{ template \"demo.version\" . }}\nkind: \"Pod\" # c\nspec:\n  containers:\n  -\n  - - {{ index .Values \"a\\\"\" 0 }}: |\n   x",
		"a: &a {\"\": [1]}\nimage:\n  <<: *a\n  'tag': \"{{ include \\\"x\\\" . }}\"\n? x\nhosts:\n- domain: >\n    x",
	} {
		for end := range whole {
			f.Add(whole[:end], uint8(end%6))
		}
	}
	m := inShop(f, "‸")
	snapshot := m.analyze(f, nil, nil)
	f.Fuzz(func(t *testing.T, text string, back uint8) {
		for _, name := range []string{"templates/x.yaml", "values-prod.yaml"} {
			file := source.NewFile(filepath.Join(m.dir, name), []byte(text))
			offset := max(len(file.Text)-int(back), 0)
			snapshot.Read(file, Buffers{file.Path: file}, func(d *Document) {
				if typed, _ := d.Complete(offset); typed.End != offset {
					t.Errorf("%s: completion at %d replaces up to %d", name, offset, typed.End)
				}
				for _, symbol := range d.Symbols() {
					if !symbol.Span.Contains(symbol.NameSpan) {
						t.Errorf("%s: the name of %+v is outside it", name, symbol)
					}
				}
				d.Hover(offset)
				d.Definition(offset)
				d.References(offset, true)
				_, _ = d.Renamable(offset)
			})
		}
	})
}
