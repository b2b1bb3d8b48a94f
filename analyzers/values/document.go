package values

import (
	"errors"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"
	helmyaml "sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// Problem is a fault in a values file or a schema.
type Problem struct {
	Span    source.Span
	Message string
	// OnlyHelm3 is set when the cause is a null default, which Helm 4 drops.
	OnlyHelm3 bool
}

// Decode returns the first YAML document of text as Helm decodes it.
func Decode(text string) (any, error) {
	doc, problem := readDocument(&source.File{Text: text}, FromDefaults)
	if problem != nil {
		return nil, errors.New(problem.Message)
	}
	return doc.root.Value, nil
}

// document is the first YAML document of a file.
type document struct {
	root *entry
	// outline lists the keys and list items in the order of the text.
	outline []*heading
	repeats []Repeat
}

// heading is a key or a list item where the file writes it.
type heading struct {
	*entry
	// parent is nil for the root.
	parent *heading
	// start and end bound its text, less that of the headings below it.
	start, end int
}

// readValues reads a values file, whose root is a map.
func readValues(file *source.File, origin Origin) (*document, *Problem) {
	doc, problem := readDocument(file, origin)
	switch {
	case problem != nil:
		return nil, problem
	case doc.root.Value == nil:
		doc.root.setParts(nil)
	case !doc.root.isMap():
		return nil, &Problem{
			Span:    lineAt(file, doc.root.Span.From().Line),
			Message: "the file holds " + KindOf(doc.root.Value).String() + ", where Helm needs a map of values",
		}
	}
	return doc, nil
}

func readDocument(file *source.File, origin Origin) (*document, *Problem) {
	// Most of a values file is comments, over which the parser is slow.
	d := &decoder{cursor: cursor{text: file.Text}, file: file, origin: origin}
	doc, err := d.decode(withoutComments(file.Text))
	if err != nil || d.hashInScalar {
		d = &decoder{cursor: cursor{text: file.Text}, file: file, origin: origin}
		doc, err = d.decode([]byte(file.Text))
	}
	if d.problem != nil {
		return nil, d.problem
	}
	// Helm's parser is an older one. It has the last word on errors, and on tabs, which it allows in fewer places.
	if err == nil && !strings.Contains(file.Text, "\t") {
		return doc, nil
	}
	var value any
	if refusal := helmyaml.Unmarshal([]byte(file.Text), &value); refusal != nil {
		return nil, syntaxProblem(file, refusal)
	}
	if err != nil {
		doc = &document{root: entryOf("", value, origin, nil)}
		doc.root.placeAt(lineAt(file, 1))
	}
	return doc, nil
}

func (e *entry) placeAt(span source.Span) {
	e.Key, e.Span = span, span
	for _, part := range e.parts {
		part.placeAt(span)
	}
}

// withoutComments empties the lines that hold only a comment. It leaves alone
// whatever may be in a block scalar; the decoder notices the rare line that was
// part of another kind of scalar.
func withoutComments(text string) []byte {
	out := make([]byte, 0, len(text)/3)
	block := -1 // lines deeper than this may belong to a block scalar
	for line := range strings.Lines(text) {
		body := strings.TrimLeft(line, " ")
		indent := len(line) - len(body)
		switch {
		case body == "" || body[0] == '\n':
		case body[0] == '#':
			if block < 0 && isPlainASCII(body) {
				line = "\n"
			}
		case block >= 0 && indent > block:
		case !opensBlockScalar(body):
			block = -1
		case strings.IndexByte("|>&!", body[0]) >= 0:
			block = 0 // The key is on an earlier line.
		default:
			block = indent
		}
		out = append(out, line...)
	}
	return out
}

// isPlainASCII rules out the characters that YAML refuses or takes as line breaks.
func isPlainASCII(line string) bool {
	for i := range len(line) {
		if c := line[i]; c-' ' > '~'-' ' && c != '\n' {
			return false
		}
	}
	return true
}

// opensBlockScalar may be wrong only by saying yes.
func opensBlockScalar(line string) bool {
	for {
		i := strings.IndexAny(line, "|>")
		if i < 0 {
			return false
		}
		line = strings.TrimLeft(line[i+1:], "+-123456789 \t")
		if line == "" || line[0] == '\n' || line[0] == '#' {
			return true
		}
	}
}

// parse returns nil for text with no document.
func parse(text []byte) (*yaml.Node, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(text, &doc); err != nil || len(doc.Content) == 0 {
		return nil, err
	}
	return doc.Content[0], nil
}

// syntaxProblem places an error of Helm's decoder.
func syntaxProblem(file *source.File, err error) *Problem {
	line, message := chart.Explain(err)
	if namesLine(err) {
		line = faultyLine(file, line, message)
	} else if anchor, ok := strings.CutPrefix(message, "unknown anchor '"); ok {
		anchor, _, _ = strings.Cut(anchor, "'")
		line = file.Position(strings.Index(file.Text, "*"+anchor)).Line
	} else if at := strings.IndexFunc(file.Text, isUnprintable); at >= 0 {
		line = file.Position(at).Line
	}
	return &Problem{Span: lineAt(file, line), Message: "the file is not valid YAML: " + message + unseenCause(file, line)}
}

// unseenCause ends a message with the character at fault, where an editor shows it as a space.
func unseenCause(file *source.File, line int) string {
	if text := file.Line(line).Text(); strings.HasPrefix(strings.TrimLeft(text, " "), "\t") {
		return "; indent with spaces, not tabs"
	}
	// The parser stops at the line after a key that it took for text.
	for _, near := range []int{line, line - 1} {
		if strings.Contains(file.Line(near).Text(), ":\u00a0") {
			return fmt.Sprintf("; line %d has a no-break space after its colon", max(near, 1))
		}
	}
	return ""
}

func namesLine(err error) bool { return strings.Contains(err.Error(), "yaml: line ") }

// faultyLine corrects the line that the decoder names to the one to edit.
func faultyLine(file *source.File, line int, message string) int {
	switch message {
	case "did not find expected key", "did not find expected '-' indicator", "did not find expected node content":
		// The parser, unlike the scanner, counts lines from 0.
		return line + 1
	case "could not find expected ':'", "found unexpected end of stream":
		// These show only further on. The newer parser names the line where the key or the quote began.
		if _, err := parse([]byte(file.Text)); err != nil && strings.HasSuffix(err.Error(), message) {
			if start, _ := chart.Explain(err); namesLine(err) {
				return start
			}
		}
	}
	return line
}

func isUnprintable(r rune) bool {
	return r < ' ' && r != '\n' && r != '\t' && r != '\r' || 0x7f <= r && r < 0xa0 && r != 0x85 || r == '\uFFFD'
}

// lineAt returns the text of a line, or of the last one before it that has any.
func lineAt(file *source.File, n int) source.Span {
	end := len(strings.TrimRight(file.Text[:file.Line(n).End], " \t\n"))
	line := file.Text[strings.LastIndexByte(file.Text[:end], '\n')+1 : end]
	return file.Span(end-len(strings.TrimLeft(line, " \t")), end)
}
