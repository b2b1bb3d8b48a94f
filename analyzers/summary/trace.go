package summary

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/chart/source"
)

// IsSure reports whether a field is surely as the object has it, or surely absent.
func (o *Object) IsSure(path apiserver.Path) bool {
	return o.output == nil || o.output.IsSure(o.around(path)) || o.output.IsSure(o.extent(path))
}

// around returns a part of the output that holds a field's extent, without parsing it.
func (o *Object) around(path apiserver.Path) concrete.Range {
	text := o.output.Text[o.offset:]
	if head, _, found := strings.Cut(text, "\nspec:"); found && len(path) > 0 && o.within == nil && strings.Contains(head, "\n"+path[:1].String()+":") {
		return concrete.Range{Start: o.offset, End: o.offset + len(head) + 1}
	}
	return concrete.Range{Start: o.offset, End: len(o.output.Text) + 1}
}

// extent returns the lines of a field in the output, or those of the nearest field above it that is there.
func (o *Object) extent(path apiserver.Path) concrete.Range {
	first := apiserver.Line([]byte(o.text), slices.Concat(o.within, path))
	extent := concrete.Range{Start: o.offset, End: o.offset}
	number, column, isItem := 0, 0, false
	for line := range strings.Lines(o.output.Text[o.offset:]) {
		content := strings.TrimLeft(line, " ")
		at, startsItem := len(line)-len(content), strings.HasPrefix(content, "- ")
		switch number++; {
		case number < first:
			extent.Start += len(line)
		case number == first:
			column, isItem = at, startsItem
		case strings.TrimSpace(content) != "" && (at < column || at == column && (isItem || !startsItem)):
			return extent
		}
		extent.End += len(line)
	}
	return extent
}

// Trace says which code prints a field.
type Trace struct {
	// Field is the field's line in the object's own template, or the action there that prints it.
	Field source.Span
	// Lines are the text and the actions that make it, each before the actions around it.
	Lines []source.Span
}

// Trace returns the code behind a field, or behind the first line of the nearest field above it if it is absent.
// It is empty unless the object's inventory was traced.
func (o *Object) Trace(path apiserver.Path) (t Trace) {
	if o.output == nil {
		return t
	}
	extent := o.extent(path)
	if _, isThere := apiserver.At(o.Body, path); !isThere {
		line, _, _ := strings.Cut(o.output.Text[extent.Start:extent.End], "\n")
		extent.End = extent.Start + len(line)
	}
	for _, piece := range o.output.Pieces {
		if !piece.Overlaps(extent) {
			continue
		}
		if piece.Value != nil {
			t.addHelpers(piece.Value)
		}
		outermost := piece.At.Span()
		t.add(outermost)
		for trail := piece.At.Trail; trail != nil; trail = trail.Outer {
			outermost = trail.Span()
			t.add(outermost)
		}
		if t.Field.File == nil {
			t.Field = outermost
		}
	}
	return t
}

// addHelpers adds the actions whose output a function such as quote or trunc has made into one value.
func (t *Trace) addHelpers(v *sym.Value) {
	var actions []source.Span
	v.Search(0, func(part *sym.Value) bool {
		if part.Form == sym.Print {
			actions = append(actions, part.Site.Span())
		}
		return true
	})
	for _, action := range slices.Backward(actions) {
		t.add(action)
	}
}

func (t *Trace) add(span source.Span) {
	if span.File != nil && !slices.Contains(t.Lines, span) {
		t.Lines = append(t.Lines, span)
	}
}
