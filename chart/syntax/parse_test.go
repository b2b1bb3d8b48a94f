package syntax_test

import (
	"slices"
	"strings"
	"testing"
	"text/template"
	"text/template/parse"

	"github.com/chartlint/chartlint/chart/syntax"
)

func textOf(t *syntax.Tree, r syntax.Range) string { return t.Text[r.Start:r.End] }

// In each text, « and » mark the place that must be reported.
var problems = []struct{ text, message string }{
	{"«{{-»if .a }}{{ end }}", "space after the dash"},
	{"{{ .a«-}}»", "space before the dash"},
	{"«{{ -» .a }}", "must touch the braces"},
	{"{{ .a «- }}»", "must touch the braces"},
	{"{{ .ok }} {{ if eq .a \"==\" }}{{ else if .a «==» 1 }}{{ end }}", "no == operator"},
	{"{{ if .a «!=» 1.5 }}{{ end }}", "no != operator"},
	{"{{ if .a «&&» .b }}{{ end }}", "no && operator"},
	{"{{ if .a «||» .b }}{{ end }}", "no || operator"},
	{"{{ if .a «>=» 1 }}{{ end }}", "no comparison"},
	{"{{ if «!».a }}{{ end }}", "no ! operator"},
	{"{{ .a «+» 1 }}", "no arithmetic"},
	{"{{ «$my-var» := 1 }}", "cannot have a dash"},
	{"{{ .a«[0]» }}", "no [ ] operator"},
	{"{{ .a«.0».b }}", "item of a list"},
	{"{{ quote «(».a }}", "( is never closed"},
	{"{{ quote (.a)«)» }}", ") closes nothing"},
	{"{{ quote «\"a }}»\n{{ .b }}", "string is never closed"},
	{"a: «{{» .a }\nb: {{ .b }}", "{{ is never closed"},
	{"a: «{{» .a\nb: it's {{ .b }}", "{{ is never closed"},
	{"«{{»", "{{ is never closed"},
	{"{{ quote «{{» .a }} }}", "cannot hold another action"},
	{"{{«/*» a }}", "comment is never closed"},
	{"{{ «/*» it's */ }}", "comment must start"},
	{"«{{/* a */ }}»", "comment must end"},
	{"{{ if .a }}{{ end }}«{{ end }}»", "no block to close"},
	{"«{{ else }}»", "belongs to no if"},
	{"{{ if .a }}{{ else }}«{{ else }}»{{ end }}", "already has an else"},
	{"{{ if .a }}«{{ end if }}»", "nothing may follow end"},
	{"{{ if .a }}«{{ else .b }}»{{ end }}", "only if or with"},
	{"{{ with .a }}«{{ else if .b }}»{{ end }}", "continues only an if"},
	{"{{ $ab := 1 }}{{ if .a }}{{ $a := 1 }}{{ end }}{{ print $ab «$a».b }}", "$a is not declared"},
	{"{{ define \"a\" }}1{{ end }}«{{ define \"a\" }}»2{{ end }}", "defined twice"},
	{"{{ if .a }}«{{ define \"a\" }}»{{ end }}{{ end }}", "cannot stand inside"},
	{"«{{ }}»", "has no value"},
	{"«{{ if }}»{{ end }}", "if needs a value"},
	{"«{{ .a | \"b\" }}»", "followed by a function"},
	{"«{{ default 'ab' .a }}»", "single quotes"},
	{"«{{ break }}»", "only inside a range"},
	{"«{{ template .a . }}»", "name in quotes"},
	{"«{{ list 1, 2 }}»", "not commas"},
	{"«{{ .a @ }}»", "does not parse"},
	{"a: «{ { .Values.a | quote } }»", "spaces between them"},
	{"a: «{ { toYaml .Values.a } }»", "spaces between them"},
	{"«»\x00{{ .a }}", "binary"},

	{"«{{ if .a }}»\nx\n", "this if is never closed"},
	{"«{{ if .a }}»\n  {{ with .b }}\n  {{ end }}\n", "this if is never closed"},
	{"{{ if .a }}\n  «{{ with .b }}»\n  x\n{{ end }}\n", "this with is never closed"},
	{"{{ if .a }}\n  {{ with .b }}\n    «{{ range . }}»\n  {{ end }}\n  {{ if .c }}\n  {{ end }}\n{{ end }}\n", "this range is never closed"},
	{"{{- if .a }}\n«{{-   with .b }}»\n{{- end }}\n", "this with is never closed"},
	{"{{ if .a }}\nb: «{{ with .b }}»x\n{{ end }}\n", "this with is never closed"},
	{"«{{ define \"a\" }}»\n{{ define \"b\" }}\n{{ end }}\n", "this define is never closed"},
	{"{{ define \"a\" }}\n  «{{ if . }}»\n{{ end }}\n{{ define \"b\" }}\n{{ end }}\n", "this if is never closed"},
}

var unmark = strings.NewReplacer("«", "", "»", "")

func TestProblems(t *testing.T) {
	for _, c := range problems {
		tree := syntax.Parse(unmark.Replace(c.text))
		if len(tree.Problems) != 1 {
			t.Errorf("%q: problems %+v", c.text, tree.Problems)
			continue
		}
		p := tree.Problems[0]
		if got := tree.Text[:p.Start] + "«" + textOf(tree, p.Range) + "»" + tree.Text[p.End:]; got != c.text || !strings.Contains(p.Message, c.message) {
			t.Errorf("got %q, %q\nwant %q, %q", got, p.Message, c.text, c.message)
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(open, middle, end string, n int) string {
		return strings.Repeat(open, n) + middle + strings.Repeat(end, n)
	}
	for name, text := range map[string]func(past int) string{
		"blocks":      func(past int) string { return nest("{{ if . }}", "", "{{ end }}", syntax.MaxNesting+past) },
		"parentheses": func(past int) string { return "{{ " + nest("(", ".", ")", syntax.MaxNesting+past) + " }}" },
		"else if": func(past int) string {
			return "{{ if . }}" + strings.Repeat("{{ else if . }}", syntax.MaxElseIfs+past) + "{{ end }}"
		},
	} {
		if tree := syntax.Parse(text(0)); tree.Root == nil {
			t.Errorf("%s at the limit: %+v", name, tree.Problems)
		}
		for _, past := range []int{1, 100_000} {
			if tree := syntax.Parse(text(past)); tree.Root != nil || !tree.Problems[0].Refused {
				t.Errorf("%s, %d past the limit: %+v", name, past, tree.Problems)
			}
		}
	}
}

func TestVariablesInScope(t *testing.T) {
	if tree := syntax.Parse(strings.Repeat("{{ $a := 1 }}", 20_000)); tree.Root != nil || !tree.Problems[0].Refused {
		t.Errorf("in one scope: %+v", tree.Problems)
	}
	if tree := syntax.Parse(strings.Repeat("{{ if $a := 1 }}{{ $b := $a }}{{ end }}", 20_000)); tree.Root == nil {
		t.Errorf("each in a block of its own: %+v", tree.Problems)
	}
}

const everyNode = `a  {{- $x := .b.c | f ( g $.d.e nil | ) -1.5 -}}  é {{/* }} */}}` +
	`{{ if (f "}}").p.q }}{{ else if true }}{{ template "t" $x }}{{ end }}{{ range . }}{{ break }}{{ end }}`

func TestRangeOf(t *testing.T) {
	tree := syntax.Parse(everyNode)
	var got []string
	syntax.Walk(tree.Root, func(n parse.Node) bool {
		if text := textOf(tree, tree.RangeOf(n)); text != "" {
			got = append(got, text)
		}
		return true
	})
	want := []string{
		"a", "{{- $x := .b.c | f ( g $.d.e nil | ) -1.5 -}}", "$x := .b.c | f ( g $.d.e nil | ) -1.5", "$x", ".b.c",
		"f ( g $.d.e nil | ) -1.5", "f", "( g $.d.e nil | )", "g $.d.e nil", "g", "$.d.e", "nil", "-1.5", "é ", "{{/* }} */}}",
		`{{ if (f "}}").p.q }}`, `(f "}}").p.q`, `(f "}}")`, `f "}}"`, "f", `"}}"`,
		"{{ else if true }}", "true", `{{ template "t" $x }}`, "$x", "{{ range . }}", ".", "{{ break }}",
	}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestActionsAndDefines(t *testing.T) {
	tree := syntax.Parse("{{- define \"b\" -}}\n{{/* c */}}{{ end }} {{ block \"a\" -3 }}{{end -}}")
	if a, ok := tree.ActionAt(5); !ok || !a.TrimLeft || !a.TrimRight || textOf(tree, a.Inner) != `define "b"` {
		t.Errorf("first action: %+v", a)
	}
	if a, ok := tree.ActionAt(strings.Index(tree.Text, "\n")); ok {
		t.Errorf("an action in text: %+v", a)
	}
	var got []string
	for _, d := range tree.Defines {
		got = append(got, d.Name, textOf(tree, d.Header))
	}
	if want := []string{"b", `{{- define "b" -}}`, "a", `{{ block "a" -3 }}`}; !slices.Equal(got, want) || len(tree.Actions) != 5 {
		t.Errorf("defines %q, %d actions", got, len(tree.Actions))
	}
}

func TestDashedKeysStayInTheTree(t *testing.T) {
	const text = `{{.Values.my-key.a_b}}{{$.a--b.c}}{{(.x).y-z}}`
	tree := syntax.Parse(text)
	var got []string
	for _, p := range tree.Problems {
		if p.DashedKey {
			got = append(got, textOf(tree, p.Range))
		}
	}
	if want := []string{".Values.my-key.a_b", "$.a--b.c", "(.x).y-z"}; !slices.Equal(got, want) || tree.Root.String() != text {
		t.Errorf("problems at %q in %s", got, tree.Root)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range problems {
		f.Add(unmark.Replace(c.text))
	}
	f.Add(everyNode)
	f.Add(`{{ define "a" }}{{ $.a-b.c }}{{ (.a).b-c }}{{ end }}{{- -}}`)
	f.Fuzz(func(t *testing.T, text string) {
		tree := syntax.Parse(text)
		inside := func(r syntax.Range) {
			if r.Start < 0 || r.End < r.Start || r.End > len(text) {
				t.Fatalf("range %v in a text of %d bytes", r, len(text))
			}
		}
		for _, a := range tree.Actions {
			inside(a.Range)
			inside(a.Inner)
		}
		for _, p := range tree.Problems {
			inside(p.Range)
		}
		tree.Walk(func(n parse.Node) bool {
			inside(tree.RangeOf(n))
			switch got := textOf(tree, tree.RangeOf(n)); n := n.(type) {
			case *parse.TextNode:
				if got != string(n.Text) {
					t.Fatalf("text %q is placed at %q", n.Text, got)
				}
			case *parse.FieldNode, *parse.VariableNode, *parse.IdentifierNode, *parse.StringNode, *parse.NumberNode:
				if got != n.String() {
					t.Fatalf("%s is placed at %q", n, got)
				}
			}
			return true
		})
		if tree.Root == nil && len(tree.Problems) == 0 {
			t.Fatal("no tree and no problem")
		}
		if _, err := template.New("\x00").Parse(text); err == nil && tree.Root == nil && !tree.Problems[0].Refused {
			t.Fatalf("text/template parses what gives %+v", tree.Problems)
		}
	})
}
