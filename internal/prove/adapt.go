package prove

import (
	"cmp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/chart/syntax"
)

// quickKey makes in a millisecond a key that serves wherever one of RSA does, which takes up to seconds.
const quickKey = `genPrivateKey "ecdsa"`

// certificateArguments holds, for each function that makes a certificate with an RSA key of its own, how many arguments it takes.
var certificateArguments = map[string]int{"genCA": 2, "genSelfSignedCert": 4, "genSignedCert": 5}

// helm4Functions holds those that the linked engine lacks, each with one that prints the same.
var helm4Functions = map[string]string{"mustToYaml": "toYaml", "mustToToml": "toToml"}

// edit puts text in the place of a range.
type edit struct {
	syntax.Range
	text string
}

func insertion(at int, text string) edit { return edit{syntax.Range{Start: at, End: at}, text} }

// applyEdits sorts edits that do not overlap, and returns what they make of a text.
func applyEdits(text string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	var edited strings.Builder
	done := 0
	for _, e := range edits {
		edited.WriteString(text[done:e.Start] + e.text)
		done = e.End
	}
	return edited.String() + text[done:]
}

// adapt edits the session's templates for renders of releases by a major version of Helm. A release is rendered
// many times over, and nothing that is checked depends on the algorithm of a random key.
func (s *session) adapt(helm int) {
	s.helm = helm
	for file, t := range s.texts {
		if !slices.ContainsFunc([]string{"genCA", "SignedCert", "genPrivateKey", "mustToYaml", "mustToToml"}, func(word string) bool {
			return strings.Contains(t.content, word)
		}) {
			continue
		}
		tree := t.syntax()
		tree.Walk(func(n parse.Node) bool {
			switch n := n.(type) {
			case *parse.PipeNode:
				t.edits = append(t.edits, withQuickKey(tree, n.Cmds[0])...)
			case *parse.IdentifierNode:
				if older, ok := helm4Functions[n.Ident]; ok && helm == 4 {
					t.edits = append(t.edits, edit{tree.RangeOf(n), older})
				}
			}
			return true
		})
		if t.edits != nil {
			t.content, t.tree = applyEdits(t.content, t.edits), nil
			file.Data = []byte(t.content)
		}
	}
}

// withQuickKey returns the edits that keep a command, into which nothing is piped, from making an RSA key.
func withQuickKey(tree *syntax.Tree, command *parse.CommandNode) []edit {
	function, ok := command.Args[0].(*parse.IdentifierNode)
	switch {
	case !ok:
	case command.String() == `genPrivateKey "rsa"`:
		return []edit{{tree.RangeOf(command), quickKey}}
	case len(command.Args) > 1 && certificateArguments[function.Ident] == len(command.Args)-1:
		return []edit{insertion(tree.RangeOf(function).End, "WithKey"), insertion(tree.RangeOf(command).End, " ("+quickKey+")")}
	}
	return nil
}

// unadapted returns the offset in the file of one in the text that adapt has made of it.
func (t *text) unadapted(offset int) int {
	for _, e := range t.edits {
		if offset > e.Start {
			offset = max(offset-len(e.text)+e.End-e.Start, e.Start)
		}
	}
	return offset
}
