package values

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
)

// renameKey returns the fix that makes reads of a stray key read another, or nil if one of them cannot be rewritten.
func renameKey(meant *values.Node, reads []*flow.Read) *lint.Fix {
	fix := &lint.Fix{Description: "read " + sym.PathName(meant)}
	for _, read := range reads {
		edit, ok := renameEdit(read, meant)
		if !ok {
			return nil
		}
		if !slices.ContainsFunc(fix.Edits, func(e lint.Edit) bool { return e.Span == edit.Span }) {
			fix.Edits = append(fix.Edits, edit)
		}
	}
	return fix
}

func renameEdit(read *flow.Read, meant *values.Node) (lint.Edit, bool) {
	span := read.KeySpan()
	if _, isIndex := read.Node.(*parse.CommandNode); isIndex || span.File == nil || read.Result.Node == nil {
		return lint.Edit{}, false
	}
	shared := read.Result.Node.Parent
	for steps := read.Step; !meant.IsWithin(shared); steps, shared = steps-1, shared.Parent {
		if steps == 0 || !strings.HasSuffix(span.File.Text[:span.Start], "."+shared.Key) {
			return lint.Edit{}, false
		}
		span.Start -= len(shared.Key) + 1
	}
	path := "." + strings.Join(meant.Path()[len(shared.Path()):], ".")
	return lint.Replace(span, path), !strings.ContainsAny(path, "-/[ ")
}
