package values

import (
	"encoding/json"
	"strings"

	"github.com/chartlint/chartlint/chart"
)

// InferredMark is the $comment of a schema that chartlint wrote.
const InferredMark = "Written by chartlint schema. Remove this comment to keep your own edits."

// IsInferred reports whether chartlint wrote a schema. Such a one only repeats what the templates
// do, so it is no evidence about the values. A schema that is no JSON is nobody's.
func IsInferred(text string) bool {
	var root struct {
		Comment string `json:"$comment"`
	}
	// An empty file is what a shell leaves for the command that it redirects to it.
	return strings.TrimSpace(text) == "" ||
		strings.Contains(text, InferredMark) && json.Unmarshal([]byte(text), &root) == nil && root.Comment == InferredMark
}

// evidentSchemaOf returns a chart's schema, or nil if it has none that tells anything about its values.
func (t *Tree) evidentSchemaOf(c *chart.Chart) *schemaFile {
	if c.Schema == nil || IsInferred(c.Schema.Text) {
		return nil
	}
	return t.schemaOf(c)
}
