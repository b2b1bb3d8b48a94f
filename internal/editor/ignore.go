package editor

import (
	"path/filepath"
	"reflect"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules/lint"
)

const ignoreMarker = "chartlint:ignore "

// ignoreHere returns the fix that hides a finding with a comment on the line
// above, or nil where a comment would change the file's meaning.
func ignoreHere(f lint.Finding, inTemplate bool) *lint.Fix {
	file := f.Span.File
	line := file.Line(f.Span.From().Line)
	for tree := (syntax.Tree{Actions: syntax.Actions(file.Text)}); inTemplate; {
		action, inside := tree.ActionAt(line.Start)
		if !inside || action.Start == line.Start {
			break
		}
		line = file.Line(file.Position(action.Start).Line)
	}
	edit, ok := joinComment(line, f.Rule)
	switch {
	case ok:
	case inTemplate:
		edit, ok = templateComment(line, f.Rule)
	default:
		edit, ok = yamlComment(line, f.Rule)
	}
	if !ok {
		return nil
	}
	return &lint.Fix{Description: "ignore " + f.Rule + " here", Safe: true, Edits: []lint.Edit{edit}}
}

// joinComment adds the rule to a comment that stands above the line, since another between them would cut it off.
func joinComment(line source.Span, rule string) (lint.Edit, bool) {
	above := line.File.Line(line.From().Line - 1)
	opener, _, found := strings.Cut(above.Text(), ignoreMarker)
	switch strings.Join(strings.Fields(opener), "") {
	case "#", "{{/*", "{{-/*":
		at := above.Start + len(opener) + len(ignoreMarker)
		return lint.Replace(line.File.Span(at, at), rule+","), found && above != line
	}
	return lint.Edit{}, false
}

// templateComment writes a comment that trims exactly the white space that it brings.
func templateComment(line source.Span, rule string) (lint.Edit, bool) {
	indent, code := splitIndent(line.Text())
	comment := "{{/* " + ignoreMarker + rule + " */ -}}"
	if strings.HasPrefix(code, "{{- ") || strings.HasPrefix(code, "{{-\t") || code == "{{-" {
		comment = "{{- /* " + ignoreMarker + rule + " */}}"
	}
	return lint.Replace(line.Before(), indent+comment+"\n"), code != ""
}

// yamlComment writes a comment, unless it would become part of a scalar that runs over several lines.
func yamlComment(line source.Span, rule string) (lint.Edit, bool) {
	if ext := filepath.Ext(line.File.Path); ext != ".yaml" && ext != ".yml" {
		return lint.Edit{}, false
	}
	indent, _ := splitIndent(line.Text())
	text, comment := line.File.Text, indent+"# "+ignoreMarker+rule+"\n"
	var before, after any
	errBefore := yaml.Unmarshal([]byte(text), &before)
	errAfter := yaml.Unmarshal([]byte(text[:line.Start]+comment+text[line.Start:]), &after)
	return lint.Replace(line.Before(), comment), (errBefore == nil) == (errAfter == nil) && reflect.DeepEqual(before, after)
}

func splitIndent(line string) (indent, rest string) {
	rest = strings.TrimLeft(line, " \t")
	return line[:len(line)-len(rest)], rest
}
