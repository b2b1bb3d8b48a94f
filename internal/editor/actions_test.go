package editor

import (
	"testing"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

func TestNoIgnoreWhereACommentWouldBeContent(t *testing.T) {
	for path, text := range map[string]string{"/values.yaml": "a: |\n  one\n  two\n", "/values.schema.json": "{\n\n}\n"} {
		file := source.NewFile(path, []byte(text))
		if fix := ignoreHere(lint.Finding{Rule: "syntax", Span: file.Line(3)}, false); fix != nil {
			t.Errorf("%s: got %+v", path, fix)
		}
	}
}

func TestActionsFollowTheBuffer(t *testing.T) {
	checked := source.NewFile("/x.txt", []byte("one\ntwo\n"))
	findings := []lint.Finding{{Span: checked.Line(2), Fix: &lint.Fix{Edits: []lint.Edit{lint.Replace(checked.Line(2), "2")}}}}

	moved := source.NewFile("/x.txt", []byte("zero\none\ntwo\n"))
	if got := Actions(findings, moved.Line(3), Buffers{moved.Path: moved}); len(got) != 1 || got[0].Edits[0].Span != moved.Line(3) {
		t.Errorf("on a line that has moved: got %+v", got)
	}
	changed := source.NewFile("/x.txt", []byte("one\n two\n"))
	if got := Actions(findings, changed.Line(2), Buffers{changed.Path: changed}); got != nil {
		t.Errorf("on a line that has changed: got %+v", got)
	}
}
