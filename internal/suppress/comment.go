package suppress

import (
	"regexp"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
)

const marker = "chartlint:ignore"

// comment is one suppression comment.
type comment struct {
	// keyword is the marker, with "-file" if it has that.
	keyword source.Span
	// names are the rules that it lists.
	names []source.Span
	// first and last are the lines that it covers, unless it covers the whole file.
	first, last int
	wholeFile   bool
}

// commentPattern matches the start of a comment of either kind. Its groups are
// the opener, the keyword and the list of rules.
var commentPattern = sync.OnceValue(func() *regexp.Regexp {
	const name = `\w[\w-]*`
	return regexp.MustCompile(`(?m)(\{\{(?:-\s)?/\*\s*|(?:^|[ \t])#+[ \t]*)` +
		`(` + marker + `(?:-file)?)` +
		`(?:[ \t]+(` + name + `(?:[ \t]*,[ \t]*` + name + `)*)|\s|\*/|$)`)
})

// scan returns the comments of a file. The tree is empty unless the file is a template.
func scan(file *source.File, tree *syntax.Tree) []comment {
	if !strings.Contains(file.Text, marker) {
		return nil
	}
	var comments []comment
	for _, at := range commentPattern().FindAllStringSubmatchIndex(file.Text, -1) {
		opener := file.Span(at[2], at[3])
		// Inside an action, the same text is a string or part of some other comment.
		if _, inside := actionAround(tree, opener.Start); inside {
			continue
		}
		c := comment{keyword: file.Span(at[4], at[5])}
		c.wholeFile = c.keyword.Text() != marker
		if at[6] >= 0 {
			c.names = splitNames(file.Span(at[6], at[7]))
		}
		c.first, c.last = coveredLines(extent(opener), tree)
		comments = append(comments, c)
	}
	return comments
}

func splitNames(list source.Span) []source.Span {
	var names []source.Span
	at := list.Start
	for part := range strings.SplitSeq(list.Text(), ",") {
		name := strings.TrimSpace(part)
		start := at + strings.Index(part, name)
		names = append(names, list.File.Span(start, start+len(name)))
		at += len(part) + 1
	}
	return names
}

// extent returns the whole of the comment that opener starts.
func extent(opener source.Span) source.Span {
	file := opener.File
	if strings.HasPrefix(opener.Text(), "{{") {
		_, rest, _ := strings.Cut(file.Text[opener.End:], "*/")
		if _, rest, closed := strings.Cut(rest, "}}"); closed {
			return file.Span(opener.Start, len(file.Text)-len(rest))
		}
	}
	return file.Span(opener.Start, file.Line(opener.To().Line).End)
}

// coveredLines returns the comment's own lines and, if it stands alone, the next.
func coveredLines(whole source.Span, tree *syntax.Tree) (first, last int) {
	file := whole.File
	first, last = whole.From().Line, whole.To().Line
	before, after := file.Text[file.Line(first).Start:whole.Start], file.Text[whole.End:file.Line(last).End]
	if strings.TrimSpace(before) == "" && strings.TrimSpace(after) == "" {
		last++
	}
	// No comment can stand inside an action, so one that runs on counts as a single line.
	if action, ok := actionAround(tree, file.Line(last).End); ok {
		last = file.Position(action.End).Line
	}
	return first, last
}

// actionAround returns the action that starts before an offset and ends after it.
func actionAround(tree *syntax.Tree, offset int) (syntax.Action, bool) {
	action, ok := tree.ActionAt(offset)
	return action, ok && action.Start < offset
}

// coversAll reports whether the comment hides every rule, as a bare ignore-file does.
func (c *comment) coversAll() bool { return c.wholeFile && len(c.names) == 0 }
