package prove

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/rules/lint"
)

// entry is a key, an item or a plain scalar of a document that parses.
type entry struct {
	line int
	// owner is the path of the mapping or list that a key or an item is in, or that of a scalar.
	owner []string
	// text is the key, or the scalar as it is read.
	text     string
	isScalar bool
}

// entriesOf lists what a document holds, in the order of its text. It is empty if the document does not parse.
func entriesOf(d document) []entry {
	var entries []entry
	var visit func(n *yaml.Node, path []string)
	visit = func(n *yaml.Node, path []string) {
		path = slices.Clip(path)
		if n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value != "" {
			entries = append(entries, entry{d.first + n.Line - 1, path, n.Value, true})
		}
		for i, child := range n.Content {
			switch {
			case n.Kind == yaml.DocumentNode:
				visit(child, path)
			case n.Kind == yaml.SequenceNode:
				entries = append(entries, entry{d.first + child.Line - 1, path, "an item", false})
				visit(child, append(path, "[]"))
			case i%2 == 0:
				entries = append(entries, entry{d.first + child.Line - 1, path, child.Value, false})
				visit(n.Content[i+1], append(path, child.Value))
			}
		}
	}
	var root yaml.Node
	if yaml.Unmarshal([]byte(d.text), &root) == nil {
		visit(&root, nil)
	}
	return entries
}

// piece is text that a place printed once, without the space around it.
type piece struct {
	lines
	// joined is set when other text comes before it on its first line.
	joined bool
}

// piecesOf returns what stands between the markers of an output. Text that is all space has no piece.
func piecesOf(marked string) []piece {
	var pieces []piece
	parts, before := strings.Split(marked, openMarker), ""
	for i, part := range parts {
		text, _, _ := strings.Cut(part, closeMarker)
		if body := strings.TrimSpace(text); i > 0 && body != "" {
			space, _, _ := strings.Cut(text, body)
			lead := before + space
			first := strings.Count(lead, "\n")
			onLine := lead[strings.LastIndexByte(lead, '\n')+1:]
			pieces = append(pieces, piece{lines{first, first + strings.Count(body, "\n")}, strings.TrimSpace(onLine) != ""})
		}
		before += strings.ReplaceAll(part, closeMarker, "")
	}
	return pieces
}

// findMisreading looks for output that parses, but not as it was meant. The answer is zero when it is not there.
func (t *trial) findMisreading() answer {
	if t.claim.Misreading == 0 {
		return answer{}
	}
	marked := t.renderMarked()
	text, _ := unmark(marked)
	o := t.read(t.target, text)
	for _, p := range piecesOf(marked) {
		seen := t.misreading(o, p)
		if seen == "" {
			continue
		}
		for _, f := range o.faults {
			if f.stage == lint.StageSchema && !f.whole && p.overlaps(lines{f.at.first, o.following(f.at.first, 1)}) {
				return confirmed(lint.StageSchema, seen+": "+f.message)
			}
		}
		return confirmed(lint.StageOutput, seen)
	}
	return answer{}
}

// misreading says how the text of a place is misread in the way that the claim predicts, or returns "".
func (t *trial) misreading(o *output, p piece) string {
	i := slices.IndexFunc(o.documents, func(d document) bool { return d.overlaps(p.lines) })
	if i < 0 {
		return ""
	}
	entries, line := entriesOf(o.documents[i]), strings.TrimSpace(o.lines[p.first])
	// next is the first entry that starts on the line of the text, or after it.
	next, _ := slices.BinarySearchFunc(entries, p.first, func(e entry, line int) int { return e.line - line })
	switch t.claim.Misreading {
	case lint.Joined:
		if p.joined {
			return "one line holds both: " + line
		}
	case lint.Folded:
		if next > 0 && entries[next-1].isScalar && (next == len(entries) || entries[next].line > p.first) && strings.Contains(entries[next-1].text, line) {
			return fmt.Sprintf("%s is read as %q", layout.PathName(entries[next-1].owner), entries[next-1].text)
		}
	case lint.Outside:
		meant := t.claim.Path
		if len(meant) == 0 && next > 0 && (next == len(entries) || entries[next].line > p.first) {
			meant = append(slices.Clip(entries[next-1].owner), entries[next-1].text) // the text starts in a block scalar
		} else if len(meant) == 0 && next < len(entries) {
			meant = entries[next].owner
		}
		for _, e := range entries[next:] {
			if e.line <= p.last && !e.isScalar && (len(e.owner) < len(meant) || !agree(meant, e.owner)) {
				return fmt.Sprintf("%s lands in %s, not in %s", e.text, layout.PathName(e.owner), layout.PathName(meant))
			}
		}
	}
	return ""
}

// agree reports whether the path of a claim and one of the output are the same, as far as both go.
func agree(claimed, seen []string) bool {
	for i, key := range claimed[:min(len(claimed), len(seen))] {
		if key != "*" && key != seen[i] {
			return false
		}
	}
	return true
}
