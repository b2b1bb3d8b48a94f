package kube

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
func (o outline) fields() map[string]outline {
	fields := map[string]outline{}
	for _, entry := range o.entries(false) {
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

// items returns the entries of a sequence.
func (o outline) items() []outline {
	var items []outline
	for _, entry := range o.entries(true) {
		if !isItem(entry) {
			return nil
		}
		items = append(items, outline(entry[1:]))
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

func (o outline) isTrue() bool {
	word := strings.ToLower(o.scalar())
	return word == "true" || word == "yes" || word == "on"
}

// entries cuts a collection before each line at its outermost indentation. In
// a mapping, a dash there continues the entry above. An item is returned with
// its column restored after the dash, so that its first key lines up with the rest.
func (o outline) entries(ofSequence bool) []string {
	text := o.block()
	var starts []int
	column, at := -1, 0
	for line := range strings.Lines(text) {
		if column >= 0 && len(line) > column && line[column] == ' ' {
			at += len(line)
			continue
		}
		content := strings.TrimLeft(line, " ")
		if content != "" && content[0] != '\n' && content[0] != '#' {
			indent := len(line) - len(content)
			if column < 0 {
				column = indent
			}
			if indent < column {
				return nil
			}
			if ofSequence || !isItem(content) {
				starts = append(starts, at+column)
			}
		}
		at += len(line)
	}
	entries := make([]string, len(starts))
	end := len(text)
	for i := len(starts) - 1; i >= 0; i-- {
		entries[i], end = text[starts[i]:end], starts[i]-column
		if ofSequence && isItem(entries[i]) {
			entries[i] = "-" + strings.Repeat(" ", column+1) + entries[i][1:]
		}
	}
	return entries
}

// block returns the value in block style, without an anchor.
func (o outline) block() string {
	text := string(o)
	switch first := o.scalar(); {
	case first == "{}" || strings.HasPrefix(first, "*"):
		return ""
	case strings.HasPrefix(first, "&"):
		_, rest, _ := strings.Cut(text, first)
		return outline(strings.Repeat(" ", len(text)-len(rest)) + rest).block()
	case strings.HasPrefix(first, "{") || strings.HasPrefix(first, "["):
		// JSONToYAML takes any YAML, and writes block style.
		if converted, err := yaml.JSONToYAML([]byte(text)); err == nil {
			return string(converted)
		}
		return ""
	}
	return text
}

func isItem(text string) bool {
	return strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "-\n")
}
