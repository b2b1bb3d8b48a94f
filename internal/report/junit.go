package report

import (
	"bytes"
	"encoding/xml"
	"path/filepath"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

type (
	junitReport struct {
		XMLName xml.Name `xml:"testsuites"`
		junitTotals
		Suite junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		junitTotals
		Cases []junitCase `xml:"testcase"`
	}
	junitTotals struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Errors   int    `xml:"errors,attr"`
	}
	junitCase struct {
		Name    string        `xml:"name,attr"`
		Class   string        `xml:"classname,attr"`
		File    string        `xml:"file,attr,omitempty"`
		Line    int           `xml:"line,attr,omitempty"`
		Failure *junitFailure `xml:"failure"`
		Output  string        `xml:"system-out,omitempty"`
	}
	junitFailure struct {
		Type    string `xml:"type,attr"`
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

// writeJUnit writes a test case for each finding. A chart with none is a case
// that passes, since readers take a report with no cases for a failure.
func writeJUnit(out *bytes.Buffer, r *Report) error {
	cases := convert(r.Findings, r.junitCase)
	faulty := map[string]bool{}
	for _, f := range r.Findings {
		for dir := filepath.Dir(f.Span.File.Path); !faulty[dir]; dir = filepath.Dir(dir) {
			faulty[dir] = true
		}
	}
	for _, chart := range r.Charts {
		if !faulty[chart] {
			cases = append(cases, junitCase{Name: Printable(source.Relative(r.Dir, chart)), Class: "chartlint"})
		}
	}
	totals := junitTotals{Name: "chartlint", Tests: len(cases), Failures: len(r.Findings) - count(r.Findings, lint.Info)}
	return encodeXML(out, junitReport{junitTotals: totals, Suite: junitSuite{totals, cases}})
}

func (r *Report) junitCase(f lint.Finding) junitCase {
	c := junitCase{
		Name: Printable(r.place(f.Span)), Class: "chartlint." + f.Rule,
		File: Printable(r.path(f.Span)), Line: f.Span.From().Line,
	}
	if f.Severity == lint.Info {
		c.Output = describe(f)
	} else {
		c.Failure = &junitFailure{f.Severity.String(), Printable(f.Message), describe(f)}
	}
	return c
}
