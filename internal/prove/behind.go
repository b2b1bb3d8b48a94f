package prove

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/apiserver"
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

// findBeforeBreak looks for a field that the decoder refuses in the part of a document before it stops being YAML, as
// it does a few lines after a key in the wrong column. The answer is zero when it is not there.
func (t *trial) findBeforeBreak(plain *output, isClaimed func(fault) bool) answer {
	if t.claim.Refusal != apiserver.UnknownField && t.claim.Refusal != apiserver.WrongType || len(plain.faults) == 0 {
		return answer{}
	}
	marked, marks := t.marked(plain)
	for _, broken := range marked.faults {
		if broken.stage != lint.StageYAML {
			continue
		}
		d, text := broken.document, strings.Split(broken.document.text, "\n")
		kept := breakingLine(text)
		d.text, d.last = strings.Join(text[:kept], "\n"), d.first+kept-1
		before := &output{lines: marked.lines}
		if kept == 0 || t.send(before, d) != nil {
			continue
		}
		for _, f := range before.faults {
			if isClaimed(f) && slices.ContainsFunc(marks, f.at.overlaps) {
				return confirmed(lint.StageYAML, fmt.Sprintf("%s, and after it %s", f.message, broken.message))
			}
		}
	}
	return answer{}
}
