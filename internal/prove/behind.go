package prove

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/rules/lint"
)

// maxDropped is the most lines of a document that are set aside to get past its earlier faults.
const maxDropped = 100

// findHidden looks for the claim's fault behind a YAML fault, at which the parser has stopped. It
// blanks the lines that break the parse, one at a time, until the parser gets to a mark.
func (t *trial) findHidden(o *output, first fault, marks []lines) (fault, bool) {
	o, f := &output{lines: slices.Clone(o.lines)}, first
	d := f.document
	text := strings.Split(d.text, "\n")
	for range maxDropped {
		culprit := d.first + breakingLine(text)
		// What stands right under a dropped line may break for the lack of it.
		marks = slices.DeleteFunc(slices.Clone(marks), func(mark lines) bool {
			return mark.first <= o.following(culprit, 1) || !d.overlaps(mark)
		})
		if len(marks) == 0 {
			break
		}
		text[culprit-d.first], o.lines[culprit] = "", ""
		d.text = strings.Join(text, "\n")
		err := yaml.Unmarshal([]byte(d.text), new(any))
		if err == nil {
			break
		}
		f = syntaxFault(t.target, d, err)
		if t.isExpected(f) && slices.ContainsFunc(marks, func(mark lines) bool { return t.isCausedAt(o, f, mark) }) {
			f.message += " (once the earlier faults of the document are set aside)"
			return f, true
		}
	}
	return fault{}, false
}

// breakingLine returns the line at which the parser gives up, which need not be the one that it names.
func breakingLine(text []string) int {
	failure := func(count int) string {
		_, err := yaml.YAMLToJSON([]byte(strings.Join(text[:count], "\n")))
		return fmt.Sprint(err)
	}
	whole := failure(len(text))
	return sort.Search(len(text)-1, func(line int) bool { return failure(line+1) == whole })
}

// isDuplicateAcross reports whether a fault is a repeated key whose twin comes before a trimmed
// mark. A dash that is glued to the line above starts no item, so its keys join the item before.
func (t *trial) isDuplicateAcross(o *output, f fault, mark lines) bool {
	if t.claim.Stage != lint.StageYAML || !t.place.isTrimmed() || !strings.HasPrefix(f.message, "duplicate field") ||
		f.at.first <= mark.last || !f.document.overlaps(mark) {
		return false
	}
	own := o.lines[f.at.first]
	key, _, _ := strings.Cut(own, ":")
	return !slices.ContainsFunc(o.lines[mark.last+1:f.at.first], func(line string) bool {
		return !isBlank(line) && depth(line) < depth(own) || strings.HasPrefix(line, key+":")
	})
}
