package layout_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/layout"
)

var causeNames = map[layout.Cause]string{
	layout.Misaligned: "Misaligned", layout.UnderScalar: "UnderScalar", layout.ItemInMapping: "ItemInMapping",
	layout.KeyInSequence: "KeyInSequence", layout.StrayScalar: "StrayScalar", layout.EmptyAmongEntries: "EmptyAmongEntries",
	layout.EmptyLevel: "EmptyLevel", layout.Ragged: "Ragged", layout.SameLine: "SameLine", layout.Outside: "Outside",
	layout.AfterSplice: "AfterSplice", layout.Folded: "Folded", layout.Glued: "Glued", layout.OnMarker: "OnMarker",
	layout.RunTogether: "RunTogether", layout.Malformed: "Malformed",
}

// listFaults gives each fault's cause, line and condition. The faults of one cause and line are one.
func (f *fixture) listFaults() string {
	var order []string
	when := map[string]cond.Cond{}
	for _, fault := range slices.Concat(f.InFiles, f.Faults) {
		text := fmt.Sprintf("%s at %d", causeNames[fault.Cause], lineOf(fault.At))
		if fault.Soft {
			text = "soft " + text
		}
		if !slices.Contains(order, text) {
			order = append(order, text)
		}
		when[text] = f.conds.Or(when[text], fault.When)
	}
	for i, text := range order {
		order[i] += f.spell(when[text], cond.True)
	}
	return strings.Join(order, "; ")
}

func faulty(t *testing.T, f *fixture) string {
	f.checkAgainstHelm(t)
	return f.listFaults()
}

func TestFaultsOfColumns(t *testing.T) {
	each(t, []example{
		{"between two columns", "k:\n    l: 1\n  m: 2", "Misaligned at 3"},
		{"helper between two columns", "k:\n    l: 1\n    {{- include \"two\" . | nindent 2 }}", "Misaligned at 3"},
		{"key under a scalar", "k: 1\n  l: 2", "UnderScalar at 2"},
		{"key under a quoted scalar", "k: \"1\"\n  l: 2", "UnderScalar at 2"},
		{"parent is guarded", "k: 1\n{{- if .Values.a }}\nl:\n{{- end }}\n  m: 2", "UnderScalar at 5 if !a"},
		{"item among keys", "k:\n  l: 1\n  - 2", "ItemInMapping at 3"},
		{"list among keys", "k:\n  l: 1\n  {{- with .Values.list }}\n  {{- toYaml . | nindent 2 }}\n  {{- end }}", "ItemInMapping at 4 if list"},
		{"key among items", "k:\n  - 1\n  l: 2", "KeyInSequence at 3"},
		{"word among keys", "k: 1\nword\nl: 2", "StrayScalar at 2"},
		{"item under an item", "k:\n- one\n  - two", "soft Folded at 3"},
		{"list under an item", "k:\n- one\n{{- with .Values.bare }}\n{{- toYaml . | nindent 2 }}\n{{- end }}", "soft Folded at 4 if other"},
		{"mapping item under an item", "k:\n- one\n  - l: 2", "Folded at 3"},
		{"key after a spliced list", "{{- with .Values.list }}\nk:\n{{ toYaml . }}\n  l: 1\n{{- end }}", "soft AfterSplice at 4 if list"},
		{"goes on after a fault", "k:\n  l: 1\n    m: 2\n    o: 3\np:\n  - 1\n  q: 2", "UnderScalar at 3; KeyInSequence at 7"},
		{"goes on in the next document", "k: \"open\n---\nl: 1\n---\nm: 1\n  o: 2", "Malformed at 1; UnderScalar at 6"},
	}, faulty)
}

func TestFaultsOfActions(t *testing.T) {
	each(t, []example{
		{"empty after keys", "k:\n  l: 1\n  {{- toYaml .Values.table | nindent 2 }}", "EmptyAmongEntries at 3 if !table"},
		{"items after an empty list", "k: []\n{{- if .Values.b }}\n- 1\n{{- end }}", "EmptyAmongEntries at 3 if b"},
		{"empty level with its key", "k:\n{{ toYaml .Values.list }}", "EmptyLevel at 2 if !list"},
		{"indent after spaces", "k:\n  {{ toYaml .Values.table | indent 2 }}", "Ragged at 2 if table>1"},
		{"helper with no indent", "k:\n  l:\n    {{ include \"two\" . | indent 2 }}", "Ragged at 3"},
		{"helper in a block scalar", "k: |\n  {{ include \"two\" . | indent 2 }}", "Ragged at 2"},
		{"text in a block scalar", "k: |\n  {{ .Values.lines }}", "Ragged at 2 if lines"},
		{"map on the line of its key", "k: {{ toYaml .Values.table }}", "SameLine at 1 if table"},
		{"helper on the line of its key", "k: {{ include \"two\" . }}", "SameLine at 1"},
		{"text on the line of a header", "k: | {{ .Values.word }}", "SameLine at 1"},
		{"level with its key", "r:\n  k:\n    {{- toYaml .Values.labels | nindent 2 }}", "Outside at 3"},
		{"left of a block scalar", "r:\n  k: |\n    {{- include \"two\" . | nindent 2 }}", "Outside at 3"},
	}, faulty)
}

func TestFaultsOfTrimMarkers(t *testing.T) {
	each(t, []example{
		{"key onto a value", "k: 1\n{{- if .Values.a -}}\nl: 2\n{{- end }}", "Glued at 3 if a"},
		{"after else", "k: 1\n{{- if .Values.a }}\nl: 2\n{{- else -}}\nl: 3\n{{- end }}", "Glued at 5 if !a"},
		{"item onto an item", "k:\n- one\n{{- if .Values.a -}}\n- two\n{{- end }}", "soft Glued at 4 if a"},
		{"item onto its key", "r:\n  k: 1\nl:\n{{- if .Values.a -}}\n  - m: 1\n    o: 2\n  - m: 3\n{{- end }}", "Glued at 5 if a"},
		{"word onto its key", "k: 1\nl:\n{{- if .Values.a -}}\n  - one\n{{- end }}", "Glued at 4 if a"},
		{"key onto its key", "k:\n{{- if .Values.a -}}\n  l: 1\n{{- end }}", "soft Glued at 3 if a"},
		{"key onto a comment", "k: 1\n# note\n{{- if .Values.a -}}\nl: 2\n{{- end }}", "soft Glued at 4 if a"},
		{"helper onto a value", "k: 1\n{{- include \"two\" . }}", "Glued at 2"},
		{"indentation taken", "k:\n  l: 1\n{{ if .Values.a -}}\n  m: 2\n{{- end }}\n  o: 3", "Glued at 4 if a"},
		{"space after the colon taken", "k: {{- .Values.word }}\nl: 1", "Glued at 1 if word"},
		{"key onto a marker", "k: 1\n---\n{{- if .Values.a -}}\nl: 2\n{{- end }}", "soft OnMarker at 4 if a"},
		{"harmless at the top", "{{- if .Values.a -}}\nk: 1\n{{- end -}}", ""},
	}, faulty)
}

func TestObjectsRunTogether(t *testing.T) {
	const object = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: x\n"
	each(t, []example{
		{"written twice", object + object, "RunTogether at 5"},
		{"in a loop", "{{- range .Values.list }}\n" + object + "{{- end }}", "RunTogether at 2 if list>1"},
		{"one or the other", "{{- if .Values.a }}\n" + object + "{{- else }}\n" + object + "{{- end }}", ""},
	}, func(t *testing.T, f *fixture) string {
		// Helm takes such output, and keeps only the last object.
		for _, r := range f.renders(t) {
			docs, err := r.decode(yaml.Unmarshal)
			together := slices.ContainsFunc(f.Faults, func(fault layout.Fault) bool { return f.holds(fault.When, r) })
			if lost := len(docs) < strings.Count(r.text, "kind:"); err != nil || lost != together {
				t.Errorf("%d documents, %v\n%s", len(docs), err, r)
			}
		}
		return f.listFaults()
	})
}

func TestMalformedText(t *testing.T) {
	t.Parallel()
	for _, e := range []example{
		{"tab as indentation", "k:\n\tl: 1", "a tab indents this line"},
		{"tab on a blank line", "k:\n\t\n  l: 1", "this line has a tab"},
		{"colon in a value", "k: a: b", `cannot hold ": "`},
		{"reserved character", "k: @x", "cannot start with @"},
		{"lone dash", "k: -", "a lone - needs quotes"},
		{"infinity", "k: .inf", "JSON cannot hold"},
		{"null key", "null: 1", "read as null"},
		{"no key", "k: 1\n: 2", "no key comes before"},
		{"open quote", "k: \"one\nl: 2", "never closed"},
		{"open bracket", "k: [1, 2\nl: 2", "never closed"},
		{"text after a quote", `k: "one" two`, "text follows the closing quote"},
		{"unknown escape", `k: "a\.b"`, "not an escape"},
		{"short escape", `k: "\xZ1"`, "hexadecimal"},
		{"quote in quotes", `k: "{{ quote .Values.word }}"`, "quotes inside a quoted scalar"},
		{"text after a header", "k: | one", "text follows the |"},
		{"alias with no anchor", "k: *x", "no anchor of that name"},
		{"bad anchor", "k: &a.b 1", "is an anchor"},
		{"merge of a scalar", "k:\n  <<: one", "<< merges"},
		{"missing comma", `k: ["a" "b"]`, "a comma is missing"},
		{"wrong bracket", "k: [1}", "cannot close"},
		{"list as a key", "[1]: 2", "the key of an entry"},
		{"all lines indented", "  k: 1\n  l: 2", "Helm trims the first line"},
	} {
		t.Run(e.name, func(t *testing.T) {
			f := newFixture(t, e.template)
			f.checkAgainstHelm(t)
			if len(f.Faults) != 1 || f.Faults[0].Cause != layout.Malformed || f.Faults[0].Soft {
				t.Fatalf("faults: %s", f.listFaults())
			}
			if got := f.Faults[0].Detail; !strings.Contains(got, e.want) {
				t.Errorf("%q does not say %q", got, e.want)
			}
		})
	}
}
