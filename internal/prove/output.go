package prove

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/rules/lint"
)

// output is what one template gave: an error, or text and all that is wrong with it.
type output struct {
	err       error
	lines     []string
	documents []document
	faults    []fault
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
		err := t.schemas.Decode([]byte(d.text))
		refusals, parsed := errors.AsType[kubetypes.Faults](err)
		if err != nil && !parsed {
			o.faults = append(o.faults, syntaxFault(f, d, cmp.Or(headErr, err)))
			continue
		}
		for _, r := range refusals {
			at := d.lines
			if !r.Missing {
				at = o.extent(d, d.first+max(r.Line, 1)-1)
			}
			o.faults = append(o.faults, fault{lint.StageSchema, d, at, r.Missing, r.Path, r.Message})
		}
		if field := t.unserved(d.head); field != "" {
			message := fmt.Sprintf("no matches for kind %q in version %q", d.Kind, d.APIVersion)
			o.faults = append(o.faults, fault{lint.StageSchema, d, d.lines, true, []string{field}, message})
		}
	}
	return o
}

// unserved returns the field to blame when the target cluster does not have a built-in kind.
func (t *trial) unserved(h head) string {
	minor, _ := strconv.Atoi(t.release.capabilities.KubeVersion.Minor)
	if since, _, removed := kubetypes.Removed(h.APIVersion, h.Kind); removed && t.release.targeted && minor >= since {
		return "apiVersion"
	}
	if _, known := t.schemas.Lookup(h.APIVersion, h.Kind); known || h.Kind == "" || strings.HasSuffix(h.Kind, "List") {
		return ""
	}
	if kinds := kubetypes.KindsOf(h.APIVersion); kinds != nil && !slices.Contains(kinds, h.Kind) {
		return "kind"
	}
	return ""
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
	return fault{lint.StageYAML, d, at, match == nil, nil, fmt.Sprintf("YAML parse error on %s: %v", f.fullName, err)}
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
