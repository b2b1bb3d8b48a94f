package compare

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
)

// maxShown is the most characters of a value or a line that a message shows.
const maxShown = 100

// show writes a value on one line, in at most limit characters.
func show(value any, limit int) string { return phrase.Shorten(encode(value), limit) }

// encode writes all of a value on one line. Equal values have equal texts.
func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	if encoder.SetEscapeHTML(false); encoder.Encode(value) != nil {
		fmt.Fprint(&text, value) // JSON has no infinite number
	}
	return strings.TrimSpace(text.String())
}

// lineText returns the line on which a span starts, without its indentation.
func lineText(span source.Span) string {
	return strings.TrimSpace(span.File.Line(span.From().Line).Text())
}

func nameOf(o *summary.Object) string { return o.Kind + " " + o.Name }

func withWhen(when string) string {
	if when == "" {
		return ""
	}
	return " when " + when
}

// listOf names some templates by their files.
func listOf(templates []string) string {
	const most = 3
	var names []string
	for _, name := range templates[:min(len(templates), most)] {
		names = append(names, path.Base(name))
	}
	if len(templates) > most {
		names = append(names, phrase.Count(len(templates)-most, "other template"))
	}
	return strings.Join(names, ", ")
}

func (c *comparison) phrases(keys []*setting.Node) []string {
	var phrases []string
	for _, n := range keys {
		var says string
		isSample := c.Given == nil && (n.Value == summary.Sample || n.Value == summary.OtherSample)
		switch usual := c.old.Flow.Values.Root.At(n.Path()).Default; {
		case n.Name == summary.Sample, n.IsItem() && (n.Value == summary.Sample || n.Kind().Is(values.Collection)):
			n, says = n.Parent, "is not empty"
		case isSample && values.Truth(usual):
			says = "is not " + show(usual, maxShown)
		case isSample, n.Kind().Is(values.Collection) && values.Truth(n.Value):
			says = "is set"
		case n.Value == nil:
			says = "is null"
		case values.IsEmpty(n.Value):
			says = "is empty"
		default:
			says = "is " + show(n.Value, maxShown)
		}
		if says = n.String() + " " + says; !slices.Contains(phrases, says) {
			phrases = append(phrases, says)
		}
	}
	return phrases
}
