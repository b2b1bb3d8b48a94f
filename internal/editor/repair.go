package editor

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

const (
	// maxRepairs is the most faults that are taken out of one text.
	maxRepairs = 8
	// unknown is a pipeline of which the analysis cannot tell whether it is true.
	unknown = "randInt 0 2"
)

var (
	// declaration matches the variables that an action declares.
	declaration = regexp.MustCompile(`^(?:(?:else +)?(?:if|with|range) +)?((\$\w+)(?: *, *(\$\w+))? *:=)`)
	// bareWord matches a line of YAML that holds only the start of a key.
	bareWord = regexp.MustCompile(`(?m)^ *[\w./-]*\w *$`)
)

// repairTemplate parses a template with stand-ins for the actions that are half typed, and with its blocks closed.
func repairTemplate(text string) *syntax.Tree {
	tree := syntax.Parse(closeBlocks(text))
	for repairs := 0; tree.Root == nil && repairs < maxRepairs; repairs++ {
		a, ok := tree.ActionAt(tree.Problems[0].Start)
		if !ok {
			break
		}
		code := standIn(tree.Text, a)
		if code == tree.Text[a.Start:a.End] {
			code = "" // it is in the wrong place, whatever it says
		}
		tree = syntax.Parse(tree.Text[:a.Start] + code + tree.Text[a.End:])
	}
	return tree
}

// closeBlocks gives each action its delimiter and each block its end, and drops what ends no block.
func closeBlocks(text string) string {
	var out strings.Builder
	done, depth := 0, 0
	for _, a := range actionsOf(text) {
		out.WriteString(text[done:a.Start])
		code, keyword := text[a.Start:a.End], a.Keyword(text)
		if done = a.End; !a.IsClosed(text) {
			code = standIn(text, a)
		}
		switch {
		case keyword == "define":
			code, depth = strings.Repeat("{{end}}", depth)+code, 1
		case a.OpensBlock(text):
			depth++
		case depth == 0 && (keyword == "end" || keyword == "else"):
			code = ""
		case keyword == "end":
			depth--
		}
		out.WriteString(code)
	}
	return out.String() + text[done:] + strings.Repeat("{{end}}", depth)
}

// standIn returns an action that parses, and that opens the same block and declares the same variables as one that does not.
func standIn(text string, a syntax.Action) string {
	pipeline := unknown
	declared := declaration.FindStringSubmatch(text[a.Inner.Start:a.Inner.End])
	if declared != nil {
		pipeline = declared[1] + pipeline
	}
	switch keyword := a.Keyword(text); {
	case keyword == "end":
		return "{{end}}"
	case keyword == "else":
		return "{{else if " + pipeline + "}}"
	case keyword == "define":
		return fmt.Sprintf(`{{define "%d"}}`, a.Start)
	case keyword == "block":
		return "{{with " + pipeline + "}}"
	case a.OpensBlock(text):
		return "{{" + keyword + " " + pipeline + "}}"
	case declared != nil:
		return "{{" + pipeline + "}}"
	}
	return ""
}

// repairValues returns a values file with spaces for the lines that are half typed, and its keys.
func repairValues(file *source.File) (*source.File, []values.Written) {
	blank := func(line string) string { return strings.Repeat(" ", len(line)) }
	for range maxRepairs {
		keys, problem := values.Outline(file)
		if problem == nil {
			return file, keys
		}
		// The parser takes a key that has no colon yet for text, and fails further down.
		text := bareWord.ReplaceAllStringFunc(file.Text, blank)
		if line := file.Line(problem.Span.From().Line); text == file.Text {
			text = text[:line.Start] + blank(line.Text()) + text[line.End:]
		}
		file = &source.File{Path: file.Path, Text: text}
	}
	return file, nil
}

// block is a block that is open at some place of a template.
type block struct {
	// arm is the opener, or the last else.
	opener, arm syntax.Action
	// variables are those that it has declared so far.
	variables []string
}

// blocksAt returns the blocks that are open at the end of a text, outermost first. The first stands for the
// define that the text ends in, or else for the file, and then has no opener.
func blocksAt(text string) []block {
	blocks := []block{{}}
	for _, a := range actionsOf(text) {
		switch keyword := a.Keyword(text); {
		case keyword == "define":
			blocks = append(blocks[:1], block{opener: a, arm: a})
		case a.OpensBlock(text):
			blocks = append(blocks, block{opener: a, arm: a})
		case keyword == "else":
			blocks[len(blocks)-1].arm = a
		case keyword == "end":
			blocks = blocks[:cmp.Or(len(blocks)-1, 1)]
		}
		if declared := declaration.FindStringSubmatch(text[a.Inner.Start:a.Inner.End]); declared != nil {
			top := &blocks[len(blocks)-1]
			top.variables = append(top.variables, strings.Fields(declared[2]+" "+declared[3])...)
		}
	}
	for i := len(blocks) - 1; i > 0; i-- {
		if defineOpenedBy(text, blocks[i].opener) != nil {
			return blocks[i:]
		}
	}
	return blocks
}

// defineOpenedBy returns the name that an action defines, or nil.
func defineOpenedBy(text string, a syntax.Action) *word {
	if keyword := a.Keyword(text); keyword == "define" || keyword == "block" {
		if words := wordsOf(text, a); len(words) > 1 && words[1].declaresDefine() {
			return &words[1]
		}
	}
	return nil
}
