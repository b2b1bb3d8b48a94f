package editor

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

// Symbol is an entry of a file's outline.
type Symbol struct {
	Name, Detail string
	Kind         Kind
	// Span is all of it, and NameSpan the part to show.
	Span, NameSpan source.Span
	Children       []Symbol
}

var (
	documentMarker = regexp.MustCompile(`(?m)^---.*\n?`)
	// objectName matches the name in an object's metadata.
	objectName = regexp.MustCompile(`(?m)^metadata:.*\n(?:[ \x01#].*\n)*? +name: +(\S.*)`)
)

// Symbols returns the outline of the document: the defines and objects of a template, or the keys of a values file.
func (d *Document) Symbols() []Symbol {
	switch d.role {
	case valuesRole:
		_, keys := repairValues(d.file)
		return d.keySymbols(keys, 0)
	case templateRole:
		defines := d.defineSymbols()
		symbols := append(d.objectSymbols(defines), defines...)
		slices.SortFunc(symbols, func(a, b Symbol) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
		return symbols
	}
	return nil
}

// keySymbols leaves out the keys before an offset, which an alias has brought.
func (d *Document) keySymbols(keys []values.Written, from int) []Symbol {
	var symbols []Symbol
	for i, key := range keys {
		if key.Key.Start < from {
			continue
		}
		s := Symbol{
			Name: key.Name, Kind: KeyKind, Children: d.keySymbols(key.Parts, key.Key.Start),
			Span: d.file.Span(key.Key.Start, max(key.Key.End, key.Span.End)), NameSpan: d.file.Span(key.Key.Start, key.Key.End),
		}
		if key.IsItem {
			s.Name = strconv.Itoa(i)
		} else if strings.TrimSpace(s.Name) == "" {
			s.Name = strconv.Quote(s.Name)
		}
		if !values.KindOf(key.Value).May(values.Collection) {
			s.Detail, _, _ = strings.Cut(key.Span.Text(), "\n")
		}
		symbols = append(symbols, s)
	}
	return symbols
}

// defineSymbols lets a define that lacks its end run up to the next one.
func (d *Document) defineSymbols() []Symbol {
	var symbols []Symbol
	text, depth := d.file.Text, 0
	for _, a := range d.actions {
		name := defineOpenedBy(text, a)
		switch {
		case name != nil && strings.TrimSpace(name.text) != "" && (depth == 0 || a.Keyword(text) == "define"):
			symbols, depth = append(symbols, Symbol{Name: name.text, Kind: DefineKind, Span: d.span(a.Range), NameSpan: d.span(name.Range)}), 1
		case depth == 0:
			continue
		case a.OpensBlock(text):
			depth++
		case a.Keyword(text) == "end":
			depth--
		}
		symbols[len(symbols)-1].Span.End = a.End
	}
	return symbols
}

// objectSymbols returns the documents that have a kind, outside the defines.
func (d *Document) objectSymbols(defines []Symbol) []Symbol {
	var symbols []Symbol
	masked := withoutActions(d.file.Text, d.actions)
	for _, r := range documentsOf(masked) {
		kind, ok := fieldOf(masked, r, "kind")
		if !ok || slices.ContainsFunc(defines, func(define Symbol) bool { return define.Span.Contains(d.span(kind)) }) {
			continue
		}
		s := Symbol{Name: d.span(kind).Text(), Kind: ObjectKind, Span: d.span(r), NameSpan: d.span(kind)}
		if at := objectName.FindStringSubmatchIndex(masked[r.Start:r.End]); at != nil {
			s.Detail = d.file.Text[r.Start+at[2] : r.Start+at[3]]
		}
		symbols = append(symbols, s)
	}
	return symbols
}

// documentsOf splits a text at its markers.
func documentsOf(text string) []syntax.Range {
	var documents []syntax.Range
	start := 0
	for _, marker := range documentMarker.FindAllStringIndex(text, -1) {
		documents, start = append(documents, syntax.Range{Start: start, End: marker[0]}), marker[1]
	}
	return append(documents, syntax.Range{Start: start, End: len(text)})
}

// fieldOf returns the place of the first value that a document gives a top-level key.
func fieldOf(text string, document syntax.Range, key string) (syntax.Range, bool) {
	at := document.Start
	for line := range strings.Lines(text[document.Start:document.End]) {
		if rest, ok := strings.CutPrefix(line, key+": "); ok {
			rest, _, _ = strings.Cut(rest, " #")
			value := strings.Trim(rest, " \n\"'")
			start := at + len(key+": ") + strings.Index(rest, value)
			return syntax.Range{Start: start, End: start + len(value)}, value != ""
		}
		at += len(line)
	}
	return syntax.Range{}, false
}
