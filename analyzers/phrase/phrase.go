// Package phrase puts counts and long texts into a message.
package phrase

import "fmt"

// Count returns a number with its noun: 1 chart, 2 charts.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Shorten cuts a text after a number of characters, and marks the cut with an ellipsis.
func Shorten(text string, limit int) string {
	if characters := []rune(text); len(characters) > limit {
		return string(characters[:limit]) + "…"
	}
	return text
}
