package values

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
	helmyaml "sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/chart/source"
)

var documents = []string{
	"", "# only a comment", "---\n", "a: 1\n---\nb: [", "{a: 1, b: [x, {c: d}, e: f], g}",
	"a: [yes, No, ON, y, n, yEs, ~, null, 'yes', \"1\"]",
	"a: [0123, 089, 0o17, 0x1F, 0b11, -0b11, 1_000, 1e3, 1.20, .5, 5., +1, 1:30, 2001-01-01, 1.2.3, 0x1p3, 1e999]",
	"a: [9223372036854775807, 18446744073709551615, 123456789012345678901234567890]",
	"1: a\n1.50: b\nyes: c\n0x10: d\n16777217.0: e", "~: a", "? [a]\n: b", "a: {{ .Values.b }}", "a: .inf", "a: .nan",
	"a: 1\nb: 2\na: {c: 3}", "a: {x: 1}\na: {z: 2}",
	"a: !!str 1\nb: !!int '1'\nc: !!float 1\nd: !!binary aGk=\ne: !x 1\nf: !!null ''\ng: !!map {}", "a: !!int x", "a: ! 1\nb: !",
	"a: &a {x: 1, z: 2}\nb: &b {x: 3}\nc: {x: 0, <<: [*b, *a], z: 4}\nd: *a\ne: {'<<': 1}",
	"a: &a 1\n*a : 2\n&k b: *k", "a: &a [*a]", "a: *b", "a: {<<: 1}", "a: &a [{b: 1}]\nc: {<<: *a}",
	"a: |\n  # kept\n  b\n# dropped\nc: 1", "a: |+\n  b\n\n# c\n\nd: 1", "a:\n  |\n  # kept\n", "a: >2-\n    b\n  # kept\n",
	"- a: |\n    # kept\n  # dropped\n  b: 1", "a: |  # why\n  # kept\n",
	"a: \"b\n  # kept\n  c\"", "a: 'b\n  # kept'\nc: '\n  d'", "a: b\n# ends it\n  c", "a: b\n  c\n\n  d\ne: [\n # f\n g ]",
	"a: 1\n\t# tab\nb: 2", "# a\n\t# tab\nb: 2", "a:\t1", "# bell \a\na: 1", "# \xff\na: 1", "é: [ü, ö]",
}

func checkDecoding(t *testing.T, text string) {
	t.Helper()
	var want any
	refusal := helmyaml.Unmarshal([]byte(text), &want)
	got, err := Decode(text)
	if (err != nil) != (refusal != nil) || err == nil && !reflect.DeepEqual(got, want) {
		t.Errorf("%q: got %#v, %v; Helm has %#v, %v", text, got, err, want, refusal)
	}
}

func TestDecodeAgreesWithHelm(t *testing.T) {
	for _, text := range documents {
		checkDecoding(t, text)
	}
}

func TestResolveAgreesWithHelm(t *testing.T) {
	scalars := rapid.StringMatching(`[-+]?(0[xob]?)?[-+._0-9aeE]{1,6}`)
	for seed := range 3000 {
		plain := scalars.Example(seed)
		var want []any
		if helmyaml.Unmarshal([]byte("- "+plain), &want) == nil && plain != "-" && Resolve(plain) != want[0] {
			t.Errorf("Resolve(%q) = %#v, Helm has %#v", plain, Resolve(plain), want[0])
		}
	}
}

func TestPlaces(t *testing.T) {
	for _, want := range []string{
		"plain text", `"a \" b"`, "'it''s'", "ü", "[a, [b], {c: d} ]", "{}", "[a, # ]\n ]", "one\n  two", "|\n  a\n\n  # b", ">-", "",
	} {
		for _, before := range []string{"", "&anchor "} {
			file := &source.File{Text: "# top\né: " + before + want + "\n# next\nz: 1\n"}
			doc, problem := readValues(file, FromDefaults)
			if problem != nil {
				t.Fatal(problem.Message)
			}
			if e := doc.root.part("é"); e.Key.Text() != "é" || e.Span.Text() != want {
				t.Errorf("%q: key %q, value %q", file.Text, e.Key.Text(), e.Span.Text())
			}
		}
	}
}

func TestProblems(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for _, test := range []struct {
		text string
		line int
		want string
	}{
		{"a: 1\n# c\nb: c: d\n", 3, "mapping values"},
		{"a:\n  b: 1\n  c: 2\n d: 3\n", 4, "expected key"},
		{"a:\n  - b\n  c: 2\n", 3, "'-' indicator"},
		{"a: 1\nb\n\n# c\nd: 1\n", 2, "':'"},
		{"a: 1\nb: \"c\nd: 1\ne: 2\n", 2, "end of stream"},
		{"a:\n\tb: 1\n", 2, "cannot start any token; indent with spaces"},
		{"a:\u00a01\nb: 2\n", 2, "line 1 has a no-break space"},
		{"a: 1\nb: *c\n", 2, "unknown anchor"},
		{"a: 1\nb: \x00\n", 2, "control characters"},
		{"a: 1\nb: {{ .Release.Name }}\n", 2, "quote it"},
		{"# c\n- a\n", 2, "holds a list"},
		{bomb, 10, "aliases"},
		{"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 40) + "]", 2, "MiB of text"},
		{"a: 1\n? &a " + strings.Repeat("x", 1<<20) + "\n: [" + strings.Repeat("{*a : 1}, ", 40) + "]", 3, "MiB of text"},
		{"a: 1\nb: " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000), 2, "nested"},
		{"a: 1\nb: " + strings.Repeat("[", 100_000), 2, "max depth"},
	} {
		_, problem := readValues(&source.File{Text: test.text}, FromDefaults)
		if problem == nil {
			t.Errorf("%.40q: no problem", test.text)
		} else if line := problem.Span.From().Line; line != test.line || !strings.Contains(problem.Message, test.want) {
			t.Errorf("%.40q: line %d: %s; want line %d: %s", test.text, line, problem.Message, test.line, test.want)
		}
	}
}

func TestLossy(t *testing.T) {
	for written, want := range map[string]string{
		"1.20": "1.2", "1.0": "1", "0123": "83", "yes": "true", "1e3": "1000", "12345678901234567890": "1.2345678901234567e+19",
		"1.2": "", "1000000": "", "true": "", `"1.20"`: "", "1.2.0": "", "~": "", "!!float '1.20'": "",
	} {
		doc, _ := readValues(&source.File{Text: "tag: " + written}, FromDefaults)
		text, becomes, ok := doc.root.part("tag").Lossy()
		if becomes != want || ok != (want != "") || ok && text != written {
			t.Errorf("%s: Lossy() = %q, %q, %v; want it to become %q", written, text, becomes, ok, want)
		}
	}
}

func TestVeryManyDocuments(t *testing.T) {
	for count, isRefused := range map[int]bool{maxDocuments: false, maxDocuments + 1: true} {
		if _, problem := ReadFile(4, &source.File{Text: strings.Repeat("---\na: 1\n", count)}); (problem != nil) != isRefused {
			t.Errorf("%d documents: %v", count, problem)
		}
	}
}
