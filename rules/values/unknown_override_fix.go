package values

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// redirect returns the fix that makes a key of a values file set the value that was meant: it corrects the name, or moves
// the key to its level. It is nil where the file sets that value already, or is not written with one key on each line.
func redirect(key source.Span, n, meant *values.Node) *lint.Fix {
	if key.File == nil || meant == nil {
		return nil
	}
	top, _ := values.Outline(key.File)
	from := keysTo(top, key)
	above := len(n.Path()) - len(from) // the levels down to the chart that the file is for
	if from == nil || above < 0 || len(meant.Path()) <= above || !slices.Equal(n.Path()[:above], meant.Path()[:above]) {
		return nil
	}
	// Follow the path that was meant as far as the file has it. The first shared keys are those that it has in common with from.
	siblings, rest, shared := top, meant.Path()[above:], 0
	for depth := 0; ; depth++ {
		i := slices.IndexFunc(siblings, func(w values.Written) bool { return w.Name == rest[0] })
		if shared == depth && depth < len(from)-1 && from[depth].IsItem && rest[0] == "[]" {
			i = slices.IndexFunc(siblings, func(w values.Written) bool { return w.Key == from[depth].Key })
		}
		if i < 0 {
			break
		}
		if len(rest) == 1 || len(siblings[i].Parts) == 0 || siblings[i].Key == key && depth == len(from)-1 {
			return nil
		}
		if shared == depth && siblings[i].Key == from[depth].Key {
			shared++
		}
		siblings, rest = siblings[i].Parts, rest[1:]
	}
	if n.Parent == meant.Parent {
		return lint.Respell(key, n.Key, meant.Key)
	}
	// A section that is left empty would be null, which removes its defaults.
	gone := len(from) - 1
	for gone > shared && len(from[gone-1].Parts) == 1 {
		gone--
	}
	return moveKey(from[len(from)-1], from[gone], siblings[0], rest, "move it to "+meant.String())
}

// keysTo returns the keys that lead to the one at a place, and that one.
func keysTo(keys []values.Written, place source.Span) []values.Written {
	for _, key := range keys {
		if key.Key == place && !key.IsItem {
			return []values.Written{key}
		}
		if below := keysTo(key.Parts, place); below != nil {
			return append([]values.Written{key}, below...)
		}
	}
	return nil
}

// moveKey removes gone, which holds the key or is it, and writes the key at a path that starts beside a neighbour.
func moveKey(key, gone, neighbour values.Written, path []string, description string) *lint.Fix {
	moved, margin, ok1 := linesOf(key)
	removed, _, ok2 := linesOf(gone)
	beside, column, ok3 := linesOf(neighbour)
	if !ok1 || !ok2 || !ok3 || slices.Contains(path, "[]") {
		return nil
	}
	var text strings.Builder
	for _, section := range path[:len(path)-1] {
		text.WriteString(strings.Repeat(" ", column) + section + ":\n")
		column += len("  ")
	}
	for line := range strings.Lines(strings.TrimSuffix(moved.Text(), "\n") + "\n") {
		if rest, isInside := strings.CutPrefix(line, strings.Repeat(" ", margin)); isInside && line != "\n" {
			line = strings.Repeat(" ", column) + rest
		}
		text.WriteString(line)
	}
	edits := []lint.Edit{lint.Replace(beside.Before(), text.String()), lint.Replace(removed, "")}
	if beside.Start == removed.Start {
		edits = []lint.Edit{lint.Replace(removed, text.String())}
	}
	return &lint.Fix{Description: description, Edits: edits}
}

// linesOf returns the whole lines of a key and its value, and the key's column. It fails unless the key starts its line.
func linesOf(w values.Written) (lines source.Span, column int, ok bool) {
	file := w.Key.File
	first, last := file.Line(w.Key.From().Line), file.Line(file.Position(max(w.Key.End, w.Span.End)).Line)
	column = w.Key.Start - first.Start
	after := strings.TrimSpace(file.Text[max(w.Key.End, w.Span.End):last.End])
	return file.Span(first.Start, last.End+1), column, !w.IsItem && strings.TrimSpace(first.Text()[:column]) == "" && !strings.ContainsAny(after[:min(1, len(after))], ",}]")
}
