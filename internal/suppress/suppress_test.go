package suppress

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

func template(text string) (*chart.Chart, *source.File) {
	file := source.NewFile("/c/templates/t.yaml", []byte(text))
	return &chart.Chart{Templates: []*chart.Template{{File: file, Tree: chart.Parsed(file.Text)}}}, file
}

func at(file *source.File, line int) lint.Finding {
	return lint.Finding{Rule: "syntax", Span: file.Line(line)}
}

func TestHides(t *testing.T) {
	for text, want := range map[string][]int{
		"a\n# chartlint:ignore syntax why\nb\nc":                         {2, 3},
		"a\n  {{- /* chartlint:ignore syntax why */ -}} \nb\nc":          {2, 3},
		"{{/*chartlint:ignore syntax*/}}\nb\nc":                          {1, 2},
		"a: 1 # chartlint:ignore syntax\nb":                              {1},
		"{{/* chartlint:ignore syntax */}}a: 1\nb":                       {1},
		"#chartlint:ignore indent,syntax\nb\nc":                          {1, 2},
		"# chartlint:ignore indent, syntax why\nb\nc":                    {1, 2},
		source.BOM + "# chartlint:ignore syntax\r\nb\r\nc":               {1, 2},
		"{{/*\nchartlint:ignore syntax\nwhy\n*/}}\nb\nc":                 {1, 2, 3, 4, 5},
		"# chartlint:ignore syntax\n{{ list\n1\n}}\nc":                   {1, 2, 3, 4},
		"a\nb\n# chartlint:ignore-file syntax why":                       {1, 2, 3},
		"a\n{{/* chartlint:ignore-file */}}\nb":                          {1, 2, 3},
		"# chartlint:ignore syntax\n\nb":                                 {1, 2},
		"# chartlint:ignore-file indent\nb":                              nil,
		"# chartlint:ignore indent because of syntax\nb":                 nil,
		"# chartlint:ignore syntax-x\nb":                                 nil,
		"# chartlint:ignore\nsyntax":                                     nil,
		"# chartlint:ignored syntax\nb":                                  nil,
		"# use chartlint:ignore syntax\nb":                               nil,
		"url: http://example.com/#chartlint:ignore syntax\nb":            nil,
		"a: 1 # old note # chartlint:ignore syntax\nb":                   {1},
		"# chartlint:ignore\n# chartlint:ignore syntax\nb\nc":            {2, 3},
		"{{ \"text with # chartlint:ignore-file in a literal\" }}\nb":    nil,
		"{{/* A helper's manual:\n  # chartlint:ignore-file\n*/}}\nb\nc": nil,
	} {
		c, file := template(text)
		set := Read(c)
		var got []int
		for line := 1; line <= file.Position(len(file.Text)).Line; line++ {
			if set.Hides(at(file, line)) {
				got = append(got, line)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q hides lines %v, want %v", text, got, want)
		}
	}
}

func TestHidesInAFileOutsideTheChart(t *testing.T) {
	given := source.NewFile("/prod.yaml", []byte("a: 1 # chartlint:ignore syntax\nb: 2 # chartlint:ignore syntax"))
	set := Read(&chart.Chart{})
	if !set.Hides(at(given, 1)) || len(set.Unused(rules.All())) > 0 {
		t.Error("the comments of a given values file must hide, and never count as unused")
	}
}

func TestCommentFollowsItsFault(t *testing.T) {
	elsewhere := at(source.NewFile("/c/values.yaml", []byte("a: 1")), 1)
	for _, test := range []struct {
		comment           string
		absorbed, related bool
	}{
		{"ignore syntax", true, true},
		{"ignore-file syntax", true, true},
		{"ignore-file", true, false},
		{"ignore indent", false, false},
	} {
		c, file := template("# chartlint:" + test.comment + "\nfault")
		cause, moved := elsewhere, elsewhere
		cause.Rule = "indent"
		cause.Absorb(at(file, 2))
		moved.Related = []lint.Related{{Span: file.Line(2)}}
		for i, want := range []bool{test.absorbed, test.related} {
			set := Read(c)
			if got := set.Hides([]lint.Finding{cause, moved}[i]); got != want || want && len(set.Unused(rules.All())) > 0 {
				t.Errorf("%s, finding %d: hidden is %v, and unused are %v", test.comment, i, got, set.Unused(rules.All()))
			}
		}
	}
}

func TestCommentOnAnUnreportedFaultIsNotUnused(t *testing.T) {
	c, file := template("# chartlint:ignore syntax\nfault")
	set := Read(c)
	set.Spare([]lint.Finding{at(file, 2), {}})
	if found := set.Unused(rules.All()); len(found) > 0 {
		t.Errorf("got %v", found)
	}
}

func TestUnused(t *testing.T) {
	ran := []*lint.Rule{rules.Lookup("syntax"), rules.Lookup("dashed-key"), rules.UnusedIgnore}
	for text, want := range map[string][]string{
		"# chartlint:ignore syntax\nfault":              nil,
		"# chartlint:ignore-file\nfault":                nil,
		"# chartlint:ignore define-collision not run\n": nil,
		"# chartlint:ignore dashed-key\n{{ if }}":       nil,
		"# chartlint:ignore syntax,dashed-key\nfault":   {"1:27 remove dashed-key from the comment"},
		"a\nfault\n# chartlint:ignore syntax":           {"3:20 remove the comment"},
		"# chartlint:ignore-file dashed-key\nfault":     {"1:25 remove the comment"},
		"# chartlint:ignore syntx\nfault":               {"1:20 write syntax"},
		"{{/* chartlint:ignore */}}\nfault":             {"1:6 write chartlint:ignore RULE, then the reason"},
	} {
		c, file := template(text)
		set := Read(c)
		set.Hides(at(file, 2))
		var got []string
		for _, f := range set.Unused(ran) {
			got = append(got, fmt.Sprintf("%d:%d %s", f.Span.From().Line, f.Span.From().Column, f.Help))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
		if off := set.Unused(ran[:2]); len(off) > 0 {
			t.Errorf("%q gives findings with the rule off", text)
		}
	}
}

func TestVendoredChartsAreNotJudged(t *testing.T) {
	sub, _ := template("# chartlint:ignore no-such-rule")
	sub.Vendored = true
	if found := Read(&chart.Chart{Subcharts: []*chart.Chart{sub}}).Unused(rules.All()); len(found) > 0 {
		t.Errorf("got %v", found)
	}
}
