package syntax

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/chartlint/chartlint/chart/source"
)

// rootName names the text itself while it is parsed, so that no define clashes with it.
const rootName = "\x00"

// Parse parses a text as Helm does, except that any function name is accepted.
// It always returns a tree: what is wrong with the text is in its Problems.
func Parse(text string) *Tree {
	t := &Tree{Text: text}
	if source.IsUTF16(text) {
		t.Problems = []Problem{{Message: "this file is saved as UTF-16, in which Helm finds no action", Help: "save it as UTF-8", Refused: true}}
		return t
	}
	if strings.IndexByte(text, 0) >= 0 {
		t.Problems = []Problem{{
			Message: "this file is binary, but Helm reads everything in templates/ as a template",
			Help:    "move it out of templates/ and read it with .Files, or list it in .helmignore",
			Refused: true,
		}}
		return t
	}
	s := scan(text)
	t.Actions = s.actions
	if s.failure != nil {
		t.Problems = []Problem{*s.failure}
		return t
	}
	patched := withoutDashes(text, s.dashes)
	trees, err := parseText(patched)
	if err != nil {
		t.Problems = []Problem{t.diagnose(patched, err)}
		return t
	}
	t.adopt(trees)
	if len(s.dashes) > 0 {
		t.restoreDashes()
	}
	t.findSplitBraces()
	slices.SortStableFunc(t.Problems, func(a, b Problem) int { return cmp.Compare(a.Start, b.Start) })
	return t
}

func parseText(text string) (map[string]*parse.Tree, error) {
	root := parse.New(rootName)
	root.Mode = parse.SkipFuncCheck | parse.ParseComments
	trees := map[string]*parse.Tree{}
	_, err := root.Parse(text, "", "", trees)
	return trees, err
}

// adopt takes the root and the defines from the parser's result.
func (t *Tree) adopt(trees map[string]*parse.Tree) {
	for name, tree := range trees {
		if name == rootName {
			t.Root = tree.Root
			continue
		}
		next := sort.Search(len(t.Actions), func(i int) bool { return t.Actions[i].End > int(tree.Root.Pos) })
		t.Defines = append(t.Defines, Define{Name: name, Header: t.Actions[next-1].Range, Body: tree.Root})
	}
	slices.SortFunc(t.Defines, func(a, b Define) int { return cmp.Compare(a.Header.Start, b.Header.Start) })
}

// withoutDashes returns a text of the same length in which dashed keys are legal names.
func withoutDashes(text string, dashes []int) string {
	if len(dashes) == 0 {
		return text
	}
	patched := []byte(text)
	for _, at := range dashes {
		patched[at] = '_'
	}
	return string(patched)
}

// restoreDashes puts the keys back as they were written, with a problem for each expression that has one.
func (t *Tree) restoreDashes() {
	t.Walk(func(n parse.Node) bool {
		var names []string
		switch n := n.(type) {
		case *parse.FieldNode:
			names = n.Ident
		case *parse.VariableNode:
			names = n.Ident[1:]
		case *parse.ChainNode:
			names = n.Field
		default:
			return true
		}
		r := t.RangeOf(n)
		written := strings.Split(t.Text[r.End-dottedLength(names):r.End], ".")[1:]
		copy(names, written)
		if i := slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, "-") }); i >= 0 {
			message := "the key " + names[i] + " has a dash, so it cannot be read with a dot"
			t.Problems = append(t.Problems, Problem{Range: r, Message: message, DashedKey: true})
		}
		return true
	})
}

// splitBraces matches an action whose braces a YAML formatter has pulled apart. It asks for
// code that only a chart would hold, since Lua tables and flow mappings nest braces too.
var splitBraces = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\{ +\{ *-? *(?:\$?\.[A-Za-z]|(?:include|template) "|[^{}\n]*[ ($]\.(?:Values|Release|Chart)\.)[^{}\n]*\} *\}`)
})

// findSplitBraces reports { { .Values.x } }, which parses but is printed as it stands.
func (t *Tree) findSplitBraces() {
	line, commented, seen := 0, false, 0
	for at := 0; ; at++ {
		i := strings.Index(t.Text[at:], "{ {")
		if i < 0 {
			return
		}
		at += i
		if i := strings.LastIndexByte(t.Text[seen:at], '\n'); i >= 0 {
			line, commented = seen+i+1, false
		}
		commented = commented || strings.Contains(t.Text[max(line, seen):at], "#")
		seen = at
		if _, inAction := t.ActionAt(at + len("{ ")); inAction || commented {
			continue
		}
		if match := splitBraces().FindString(t.Text[at:]); match != "" {
			meant := "{{ " + strings.Trim(match, "{}- ") + " }}"
			t.Problems = append(t.Problems, Problem{
				Range:   Range{at, at + len(match)},
				Message: "these braces have spaces between them, so this is printed as text and never runs",
				Help:    "write " + meant + ", and keep YAML formatters away from templates/",
				Meant:   meant,
			})
		}
	}
}
