package kubetypes

import (
	"strings"

	"sigs.k8s.io/yaml"
)

// outline is the text of one YAML value in a custom resource definition, from
// just after its key or dash. Definitions run to megabytes, of which a chart
// uses a few paths, so a value is cut into parts by indentation alone and only
// the parts that are asked for are looked at. What cannot be read that way,
// such as an alias, has no parts, and its type is then unknown.
type outline string

// fields returns the entries of a mapping, or nil.
func (o outline) fields() map[string]outline { return o.fieldsFrom(0) }

// fieldsFrom is fields for a text that starts in a column, as that of an item does.
func (o outline) fieldsFrom(column int) map[string]outline {
	fields := map[string]outline{}
	entries, _ := o.entries(column, false)
	for _, entry := range entries {
		line, _, _ := strings.Cut(entry, "\n")
		colon := strings.Index(line+" ", ": ")
		if colon < 0 || strings.HasPrefix(line, "<<") {
			return nil
		}
		fields[outline(line[:colon]).scalar()] = outline(entry[colon+1:])
	}
	if len(fields) == 0 && o.scalar() != "{}" {
		return nil
	}
	return fields
}

// items returns the fields of each entry of a sequence.
func (o outline) items() []map[string]outline {
	var items []map[string]outline
	entries, column := o.entries(0, true)
	for _, entry := range entries {
		if !isItem(entry) {
			return nil
		}
		items = append(items, outline(entry[1:]).fieldsFrom(column+1))
	}
	return items
}

// scalar returns a value of one word, without its quotes.
func (o outline) scalar() string {
	for word := range strings.FieldsSeq(string(o)) {
		return strings.Trim(word, `"'`)
	}
	return ""
}

// value decodes the whole value, with numbers as float64. It is nil if that fails, or if an action prints a part of it.
func (o outline) value() any {
	var document struct{ Value any }
	if o == "" || strings.Contains(string(o), "{{}}") || CheckLimits("value:"+string(o)) != nil || yaml.Unmarshal([]byte("value:"+o), &document) != nil {
		return nil
	}
	return document.Value
}

func (o outline) isTrue() bool {
	word := strings.ToLower(o.scalar())
	return word == "true" || word == "yes" || word == "on"
}

// entries cuts a collection before each line at its outermost indentation, which it returns too.
// The text starts in the column from. In a mapping, a dash at that indentation continues the entry above.
func (o outline) entries(from int, ofSequence bool) (entries []string, column int) {
	text, from := o.block(from)
	column = -1
	at, start := 0, 0
	for line := range strings.Lines(text) {
		if column >= 0 && len(line) > column && line[column] == ' ' {
			at += len(line)
			continue
		}
		content := strings.TrimLeft(line, " ")
		if content != "" && content[0] != '\n' && content[0] != '#' {
			switch indent := len(line) - len(content); {
			case column < 0:
				column, start = from+indent, at+indent
			case indent < column:
				return nil, 0
			case ofSequence || !isItem(content):
				entries, start = append(entries, text[start:at]), at+indent
			}
		}
		at, from = at+len(line), 0
	}
	if column < 0 || column > maxColumn || !ofSequence && len(entries) == 0 && isItem(text[start:]) {
		return nil, 0
	}
	return append(entries, text[start:]), column
}

// block returns the value in block style, without an anchor, and the column in which that starts.
func (o outline) block(from int) (string, int) {
	text := string(o)
	switch first := o.scalar(); {
	case first == "{}" || strings.HasPrefix(first, "*"):
		return "", 0
	case strings.HasPrefix(first, "&"):
		_, rest, _ := strings.Cut(text, first)
		return outline(rest).block(from + len(text) - len(rest))
	case strings.HasPrefix(first, "{") || strings.HasPrefix(first, "["):
		if CheckLimits(text) != nil {
			return "", 0
		}
		// JSONToYAML takes any YAML, and writes block style.
		if converted, err := yaml.JSONToYAML([]byte(text)); err == nil {
			return string(converted), 0
		}
		return "", 0
	}
	return text, from
}

func isItem(text string) bool {
	return strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "-\n")
}
