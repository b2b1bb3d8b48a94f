package rules_test

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"
)

// generator writes a sound template of nested mappings, lists, blocks and helpers, with a slip now and then.
type generator struct {
	t       *rapid.T
	helpers []string
	names   int
	// careful leaves out the slips of indentation and trim markers. It draws the same, so it gives the chart that was meant.
	careful bool
}

// settings are all the values that a generated template can tell apart.
func settings() []map[string]any {
	var all []map[string]any
	for bits := range 8 {
		for _, table := range []map[string]any{{}, {"x": "1"}, {"x": "1", "y": "2"}} {
			for _, list := range [][]any{{}, {"p"}, {"p", "q"}} {
				all = append(all, map[string]any{"a": bits&1 != 0, "b": bits&2 != 0, "c": bits&4 != 0, "table": table, "list": list})
			}
		}
	}
	return all
}

func generatedChart(careful bool) *rapid.Generator[[]txtar.File] {
	return rapid.Custom(func(t *rapid.T) []txtar.File {
		g := &generator{t: t, careful: careful}
		body := append([]string{"apiVersion: example.com/v1", "kind: Widget", "metadata: {name: demo}", "spec:", "  first: one"}, g.mapping(2, 3, true)...)
		return []txtar.File{
			{Name: "values.yaml", Data: []byte("a: false\nb: true\nc: false\ntable: {}\nlist: []\nword: text\n")},
			{Name: "ci/full-values.yaml", Data: []byte("table: {x: one}\nlist: [p]\n")},
			{Name: "templates/_helpers.tpl", Data: []byte(strings.Join(g.helpers, "\n") + "\n")},
			{Name: "templates/widget.yaml", Data: []byte(strings.Join(body, "\n") + "\n")},
		}
	})
}

// pick draws evenly, where rapid's own integers lean towards the small.
func (g *generator) pick(n int) int {
	number := 0
	for range 10 {
		if number *= 2; rapid.Bool().Draw(g.t, "bit") {
			number++
		}
	}
	return number % n
}

func (g *generator) slips() bool { return g.pick(28) == 27 }

func (g *generator) width(column int) int {
	if g.slips() {
		if shift := []int{-2, -1, 1, 2}[g.pick(4)]; !g.careful {
			return max(0, column+shift)
		}
	}
	return column
}

func (g *generator) line(column int, text string) string {
	return strings.Repeat(" ", g.width(column)) + text
}

func (g *generator) key() string {
	if !g.slips() {
		g.names++
	}
	return fmt.Sprint("k", g.names)
}

func (g *generator) control(column int, code string) string {
	left, right := "{{- ", " }}"
	if g.pick(6) == 0 {
		left = "{{ "
	}
	if g.slips() && !g.careful {
		right = " -}}"
	}
	return strings.Repeat(" ", column) + left + code + right
}

func (g *generator) splice(column int, code string) string {
	pad, width := strings.Repeat(" ", column), g.width(column)
	switch slips, way := g.slips(), g.pick(3); {
	case slips && !g.careful:
		return fmt.Sprintf([]string{"%s{{ %s | indent %d }}", "%s{{- %s | indent %d }}", "%s{{ %[2]s }}"}[way], pad, code, width)
	case way == 0:
		return fmt.Sprintf("{{ %s | indent %d }}", code, width)
	}
	return fmt.Sprintf("%s{{- %s | nindent %d }}", pad, code, width)
}

func (g *generator) guarded(column int, test string, body ...string) []string {
	if g.slips() {
		return body
	}
	return slices.Concat([]string{g.control(column, "if "+test)}, body, []string{g.control(column, "end")})
}

func (g *generator) branch(column int, arm func() []string) []string {
	test := []string{"$.Values.a", "$.Values.b", "not $.Values.a", "and $.Values.b $.Values.c", "or $.Values.a $.Values.c"}[g.pick(5)]
	lines := append([]string{g.control(column, "if "+test)}, arm()...)
	if g.pick(3) == 0 {
		lines = append(append(lines, g.control(column, "else")), arm()...)
	}
	return append(lines, g.control(column, "end"))
}

func (g *generator) scalar() string {
	return []string{"one", `"two"`, "{{ $.Values.word }}", "{{ quote $.Values.word }}", "[x, {{ $.Values.word }}]", "three # note"}[g.pick(6)]
}

func (g *generator) helper(column int, body []string) string {
	name := fmt.Sprint("demo.h", len(g.helpers))
	g.helpers = append(g.helpers, fmt.Sprintf("{{- define %q -}}\n%s\n{{- end }}", name, strings.Join(body, "\n")))
	if g.slips() {
		name += "x"
	}
	return g.splice(column, fmt.Sprintf("include %q $", name))
}

func (g *generator) mapping(column, depth int, maySplice bool) []string {
	var lines []string
	for range 1 + g.pick(3) {
		switch choice := g.pick(8); {
		case depth == 0 || choice == 0:
			lines = append(lines, g.line(column, g.key()+": "+g.scalar()))
		case choice == 1:
			lines = append(append(lines, g.line(column, g.key()+":")), g.mapping(column+2, depth-1, true)...)
		case choice == 2:
			lines = append(append(lines, g.line(column, g.key()+":")), g.list(column+2*g.pick(2), depth-1)...)
		case choice == 3:
			lines = append(lines, g.line(column, g.key()+": |"), g.line(column+2, "some: text"), g.splice(column+2, "toYaml $.Values.table"))
		case choice == 4 && maySplice:
			lines, maySplice = append(lines, g.guarded(column, "$.Values.table", g.splice(column, "toYaml $.Values.table"))...), false
		case choice == 5:
			lines = append(lines, g.helper(column, append([]string{g.key() + ": one"}, g.mapping(0, depth-1, false)...)))
		default:
			lines = append(lines, g.branch(column, func() []string { return g.mapping(column, depth-1, false) })...)
		}
	}
	return lines
}

func (g *generator) list(column, depth int) []string {
	var lines []string
	for range 1 + g.pick(2) {
		switch choice := g.pick(5); {
		case depth == 0 || choice == 0:
			lines = append(lines, g.line(column, "- "+g.scalar()))
		case choice == 1:
			lines = append(append(lines, g.line(column, "- "+g.key()+": one")), g.mapping(column+2, depth-1, true)...)
		case choice == 2:
			lines = append(lines, g.guarded(column, "$.Values.list", g.splice(column, "toYaml $.Values.list"))...)
		case choice == 3:
			lines = append(lines, g.control(column, "range $.Values.list"), g.line(column, "- {{ quote . }}"), g.control(column, "end"))
		default:
			lines = append(lines, g.branch(column, func() []string { return g.list(column, depth-1) })...)
		}
	}
	return lines
}
