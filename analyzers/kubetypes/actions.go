package kubetypes

import "strings"

// actionMark stands for a line that a template's action begins. To an outline it is a comment.
const actionMark = "#\x00"

// withoutActions makes an outline of a template. A definition in templates/ is plain YAML but for a switch
// around it and some labels, so it is read as it stands, and a part that has an action in it is taken as unknown.
func withoutActions(template string) string {
	var plain strings.Builder
	for {
		before, action, found := strings.Cut(template, "{{")
		if !found {
			return plain.String() + template
		}
		action, after, _ := strings.Cut(action, "}}")
		lineStart := strings.LastIndexByte(before, '\n') + 1
		startsLine := strings.TrimSpace(before[lineStart:]) == "" && (lineStart > 0 || plain.Len() == 0)
		// Descriptions that speak of templates print their braces from a string.
		if code := strings.TrimLeft(action, "- "); startsLine && !strings.HasPrefix(code, "`") && !strings.HasPrefix(code, `"`) {
			plain.WriteString(before[:lineStart] + actionMark)
		} else {
			plain.WriteString(before + "{{}}")
		}
		template = after
	}
}

func (o outline) hasActions() bool { return strings.IndexByte(string(o), actionMark[1]) >= 0 }

// withoutLastActions drops the actions that end a document, which close the switches around it.
func (o outline) withoutLastActions() outline {
	text := string(o)
	for {
		kept := strings.TrimRight(text, " \n")
		lineStart := strings.LastIndexByte(kept, '\n') + 1
		if !strings.HasPrefix(kept[lineStart:], actionMark) {
			return outline(text)
		}
		text = kept[:lineStart]
	}
}
