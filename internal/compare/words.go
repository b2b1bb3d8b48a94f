package compare

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/chartlint/chartlint/analyzers/summary"
)

// maxShown is the most characters of a value or a line that a message shows.
const maxShown = 100

// show writes a value on one line, in at most limit characters unless that is negative.
func show(value any, limit int) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	if encoder.SetEscapeHTML(false); encoder.Encode(value) != nil {
		fmt.Fprint(&text, value) // JSON has no infinite number
	}
	return shorten(strings.TrimSpace(text.String()), limit)
}

func shorten(text string, limit int) string {
	if characters := []rune(text); limit >= 0 && len(characters) > limit {
		return string(characters[:limit]) + "…"
	}
	return text
}

func nameOf(o *summary.Object) string { return o.Kind + " " + o.Name }

func withWhen(when string) string {
	if when == "" {
		return ""
	}
	return " when " + when
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// listOf names some templates by their files.
func listOf(templates []string) string {
	const most = 3
	var names []string
	for _, name := range templates[:min(len(templates), most)] {
		names = append(names, path.Base(name))
	}
	if len(templates) > most {
		names = append(names, plural(len(templates)-most, "other template"))
	}
	return strings.Join(names, ", ")
}
