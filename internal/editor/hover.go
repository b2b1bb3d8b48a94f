package editor

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
)

// A hover shows at most this many alternatives, and this many lines of a default or a define.
const (
	maxAlternatives = 6
	maxLines        = 15
)

// Hover says in plain text what is under a cursor, and gives its place. The text is empty where there is nothing to say.
func (d *Document) Hover(offset int) (source.Span, string) {
	var place source.Span
	var parts []string
	if w, ok := d.wordAt(offset); ok && w.kind != stringWord {
		place, parts = d.span(w.Range), d.describeWord(w)
		if w.kind == keyWord {
			place.Start -= len(w.base) + len(".")
		}
	} else if define := d.defineNamedBy(w); define != nil {
		place, parts = d.span(w.Range), describeDefine(define)
	} else if at, nodes := d.valuesAt(offset); nodes != nil {
		place, parts = at, d.describeKey(nodes[0])
	} else if _, inAction := d.actionAt(offset); !inAction && d.role == templateRole {
		place, parts = d.describeField(offset)
	}
	return place, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

func (d *Document) describeWord(w word) []string {
	if w.kind == nameWord {
		if f := funcs.Lookup(w.text); f != nil {
			return []string{signatureOf(f), remarkOn(f)}
		}
		return nil
	}
	m := d.meaningOf(w)
	if w.text == "" && w.base != "" { // the key is still to be typed
		m = d.evaluate(w.action, w.base)
	}
	parts := []string{clip(m.summaries, maxAlternatives)}
	if paths := m.paths(); len(paths) == 1 {
		parts = append(parts, describeValue(paths[0])...)
	}
	if !slices.Equal(m.dots, m.summaries) {
		parts = append(parts, "dot: "+clip(m.dots, maxAlternatives))
	}
	return parts
}

// describeKey describes a key of a values file, or one that a function is given.
func (d *Document) describeKey(n *values.Node) []string {
	twins := d.snapshot.entriesLike(n)
	if i := slices.IndexFunc(twins, func(twin *values.Node) bool { return len(twin.Known) > 0 || twin.Documented }); i >= 0 {
		n = twins[i]
	}
	kind, landing := n.Kinds.String(), d.snapshot.landingOf(n)
	if landing != nil && landing.Shape != kubetypes.Any {
		kind = describeType(landing)
	}
	return append([]string{sym.PathName(n) + ": " + kind}, describeValue(n)...)
}

// describeValue returns what a chart says of a value: its comment, the values that it allows and its default.
func describeValue(n *values.Node) []string {
	var parts []string
	if text := n.Description(); text != "" {
		parts = append(parts, text)
	}
	if words := wordsFor(n.Enum, false); words != nil {
		parts = append(parts, "one of: "+strings.Join(words, ", "))
	}
	if n.Declared && n.Parent != nil {
		parts = append(parts, clip(strings.Split(yamlOf(map[string]any{"default": preview(n.Default, maxLines)}), "\n"), maxLines))
	}
	return parts
}

// preview returns a default with its larger collections shown as an ellipsis, since a section may have thousands of lines.
func preview(value any, room int) any {
	switch value := value.(type) {
	case map[string]any:
		if len(value) <= room || room == maxLines {
			shown := make(map[string]any, len(value))
			for key, part := range value {
				shown[key] = preview(part, (room-1)/len(value))
			}
			return shown
		}
	case []any:
		if len(value) <= room || room == maxLines {
			shown := make([]any, len(value))
			for i, part := range value {
				shown[i] = preview(part, (room-1)/len(value))
			}
			return shown
		}
	default:
		return value
	}
	return "…"
}

func yamlOf(value any) string {
	text, err := yaml.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(string(text))
}

// describeField describes the key of a Kubernetes object under a cursor.
func (d *Document) describeField(offset int) (source.Span, []string) {
	masked := d.yamlText(offset)
	place, ok := placeIn(masked, offset)
	if !ok || !place.hasColon || place.inValue {
		return source.Span{}, nil
	}
	holder := d.typeAt(masked, offset, place.path)
	if !slices.Contains(holder.Fields(), place.name) {
		return source.Span{}, nil
	}
	t := holder.Field(place.name)
	parts := []string{strings.TrimPrefix(holder.Name+"."+place.name, ".") + ": " + describeType(t)}
	if words := wordsFor(t.Constraints().Enum, false); words != nil {
		parts = append(parts, "one of: "+strings.Join(words, ", "))
	}
	return d.span(place.key), parts
}

// describeDefine shows where a define is and how it starts, which for one in an archive is the only way to see it.
func describeDefine(define *chart.Define) []string {
	t := define.Template
	parts := []string{fmt.Sprintf("%s:%d", t.Name, t.Span(define.Header).From().Line), commentOn(define)}
	if define.Body != nil {
		parts = append(parts, clip(strings.Split(strings.TrimSpace(define.Body.String()), "\n"), maxLines))
	}
	return parts
}

// commentOn returns the comment that stands just above a define.
func commentOn(define *chart.Define) string {
	tree := define.Template.Tree()
	a, ok := tree.ActionAt(len(strings.TrimRight(tree.Text[:define.Header.Start], " \n")) - 1)
	if text, isComment := strings.CutPrefix(tree.Text[a.Inner.Start:a.Inner.End], "/*"); ok && isComment {
		return clip(strings.Split(strings.TrimSpace(strings.TrimSuffix(text, "*/")), "\n"), maxLines)
	}
	return ""
}

// signatureOf gives the parameters in the order of a call, so the last is the one that a pipe fills.
func signatureOf(f *funcs.Func) string {
	params := make([]string, len(f.Params))
	for i, param := range f.Params {
		if params[i] = typeName(param.Type, param.Kinds); f.Variadic && i == len(params)-1 {
			params[i] = "..." + params[i]
		}
	}
	return f.Name + "(" + strings.Join(params, ", ") + ") " + typeName(f.ResultType, f.Result)
}

// typeName has a template's words for Go's types.
func typeName(goType string, kinds values.Kind) string {
	switch {
	case kinds.Is(values.List):
		return "list"
	case kinds.Is(values.Map):
		return "map"
	case goType == "interface {}":
		return "any"
	}
	return goType
}

func remarkOn(f *funcs.Func) string {
	switch {
	case f.Helm != 0:
		return fmt.Sprintf("Only Helm %d has it.", f.Helm)
	case f.Random:
		return "Its result differs on each render."
	}
	return ""
}

func clip(lines []string, limit int) string {
	if len(lines) > limit {
		lines = append(lines[:limit:limit], fmt.Sprintf("… and %d more", len(lines)-limit))
	}
	return strings.Join(lines, "\n")
}
