package prove

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/rules/lint"
)

// output is what one template gave: an error, or text and all that is wrong with it.
type output struct {
	err       error
	lines     []string
	documents []document
	// faults keep an object from being decoded. refusals has all that the API server refuses, which a witness's filler often adds to.
	faults, refusals []fault
}

// document is one of the parts that Helm cuts a template's output into.
type document struct {
	lines
	text string
	head
}

// head is what Helm reads of each object. It takes a number for a string.
type head struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"metadata"`
}

type fault struct {
	stage    lint.Stage
	document document
	// at is the field with its value, or the line that the parser names. For a
	// fault of the whole object, and when the parser names none, it is the document.
	at      lines
	whole   bool
	path    []string
	message string
	// cause and value are those of the API server's refusal, for a fault of StageSchema.
	cause apiserver.Cause
	value any
}

// splitDocuments cuts where Helm does: at every line that starts with three dashes.
func splitDocuments(text string) []document {
	var documents []document
	line := 0
	trimmed := strings.TrimLeft(text, " \t\n")
	line += strings.Count(text[:len(text)-len(trimmed)], "\n")
	for part := range strings.SplitSeq(strings.TrimPrefix(trimmed, "---"), "\n---") {
		if body := strings.TrimSpace(part); body != "" {
			space, _, _ := strings.Cut(part, body)
			first := line + strings.Count(space, "\n")
			documents = append(documents, document{lines: lines{first, first + strings.Count(body, "\n")}, text: body})
		}
		line += strings.Count(part, "\n") + 1
	}
	return documents
}

// read decodes the output of a file.
func (t *trial) read(f *file, text string) *output {
	o := &output{lines: strings.Split(text, "\n")}
	if !f.isManifest() {
		return o
	}
	for _, d := range splitDocuments(text) {
		headErr := yaml.Unmarshal([]byte(d.text), &d.head)
		o.documents = append(o.documents, d)
		if err := t.send(o, d); err != nil {
			o.faults = append(o.faults, syntaxFault(f, d, cmp.Or(headErr, err)))
		}
	}
	return o
}

var parserLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`yaml: line (\d+):`) })

func syntaxFault(f *file, d document, err error) fault {
	at := d.lines
	match := parserLine().FindStringSubmatch(err.Error())
	if match != nil {
		number, _ := strconv.Atoi(match[1])
		// The scanner counts lines from 1 and the parser from 0, and the message does not say which spoke.
		at = lines{d.first + number - 1, d.first + number}
	}
	return fault{stage: lint.StageYAML, document: d, at: at, whole: match == nil, message: fmt.Sprintf("YAML parse error on %s: %v", f.fullName, err)}
}

// extent returns the lines of the entry that starts on a line: up to the next that is no deeper.
func (o *output) extent(d document, first int) lines {
	own := o.lines[min(first, d.last)]
	for next := first + 1; next <= d.last; next++ {
		line := o.lines[next]
		levelItem := depth(line) == depth(own) && isItem(line) && !isItem(own)
		if !isBlank(line) && depth(line) <= depth(own) && !levelItem {
			return lines{first, next - 1}
		}
	}
	return lines{first, d.last}
}

// following returns the nth line after one that is not blank, or the last line.
func (o *output) following(line, n int) int {
	for n > 0 && line < len(o.lines)-1 {
		if line++; !isBlank(o.lines[line]) {
			n--
		}
	}
	return line
}

// parses reports whether a document is YAML when it is cut off before a line.
func (o *output) parses(d document, before int) bool {
	kept := strings.SplitAfter(d.text, "\n")
	data, err := yaml.YAMLToJSON([]byte(strings.Join(kept[:min(max(before-d.first, 0), len(kept))], "")))
	return err == nil && (data[0] == '{' || string(data) == "null")
}

func depth(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isItem(line string) bool { return strings.HasPrefix(strings.TrimSpace(line)+" ", "- ") }

func isBlank(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}
