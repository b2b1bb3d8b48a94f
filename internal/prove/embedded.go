package prove

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/rules/lint"
)

// findInFile looks for the claim's fault in a file that the output holds as the value of a key. The answer is zero when it is not there.
func (t *trial) findInFile() answer {
	name := t.claim.File
	marked := unfoldFiles(t.renderMarked(), name)
	text, _ := unmark(marked)
	o, pieces := readFiles(text, name), piecesOf(marked)
	a := unproven("the place prints nothing into " + name)
	for _, d := range o.documents {
		_, err := yaml.YAMLToJSON([]byte(d.text))
		for _, p := range pieces {
			switch {
			case !d.overlaps(p.lines):
			case err != nil:
				line := d.first + breakingLine(strings.Split(d.text, "\n"))
				if p.first <= line && line <= o.following(p.last, parserLag) && !isFiller(o.lines[line]) {
					return confirmed(lint.StageOutput, fmt.Sprintf("%s is not YAML: %v", name, err))
				}
				a = unproven(fmt.Sprintf("%s has another fault: %v", name, err))
			default:
				if seen := t.misreading(o, p); seen != "" {
					return confirmed(lint.StageOutput, "in "+name+", "+seen)
				}
				a = answer{}
			}
		}
	}
	return a
}

// fileValue returns what follows the key on a line, if the key ends in the name of a file.
func fileValue(line, name string) (value string, ok bool) {
	key, value, ok := strings.Cut(line, ": ")
	return strings.TrimSpace(value), ok && strings.HasSuffix(strings.TrimRight(key, `"'`), name)
}

// unfoldFiles rewrites each file that is in quotes or in base64 as a block scalar, so that the markers in it show.
func unfoldFiles(text, name string) string {
	all := strings.Split(text, "\n")
	for i, line := range all {
		var content string
		if value, ok := fileValue(line, name); !ok || strings.HasPrefix(value, "|") || yaml.Unmarshal([]byte(value), &content) != nil {
			continue
		}
		if decoded, err := base64.StdEncoding.DecodeString(content); err == nil {
			content = string(decoded)
		}
		margin := line[:depth(line)]
		all[i] = margin + name + ": |" + strings.ReplaceAll("\n"+content, "\n", "\n  "+margin)
	}
	return strings.Join(all, "\n")
}

// readFiles returns an output whose documents are those of the files with a name.
func readFiles(text, name string) *output {
	o := &output{lines: strings.Split(text, "\n")}
	for i, line := range o.lines {
		if value, ok := fileValue(line, name); !ok || !strings.HasPrefix(value, "|") {
			continue
		}
		body := o.lines[i+1:]
		if end := slices.IndexFunc(body, func(next string) bool { return strings.TrimSpace(next) != "" && depth(next) <= depth(line) }); end >= 0 {
			body = body[:end]
		}
		for first := i + 1; len(body) > 0; {
			end := slices.IndexFunc(body, func(next string) bool { return strings.TrimSpace(next) == "---" })
			if end < 0 {
				end = len(body)
			}
			o.documents = append(o.documents, document{lines: lines{first, first + end - 1}, text: strings.Join(body[:end], "\n")})
			first, body = first+end+1, body[min(end+1, len(body)):]
		}
	}
	return o
}
