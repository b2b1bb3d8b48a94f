package prove

import (
	"crypto/sha256"
	"path/filepath"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// request is a claim on its way to the child, as JSON. That also makes every
// number of a witness a float64, as a values file would.
type request struct {
	Chart      string
	Stage      lint.Stage
	Witnesses  []reach.Witness
	Template   string
	Path       []string
	Expect     string
	Refusal    apiserver.Cause
	Unmet      refs.Cause
	OnUpgrade  bool
	Misreading lint.Misreading
	File       string
	// Place is the claim's, and Finding where it is reported.
	Place, Finding location
	Related        []location
}

// location is a span that the child can find in its own copy of the chart.
type location struct {
	Path       string
	Digest     [sha256.Size]byte
	Start, End int
	Text       string
}

type answer struct {
	Verdict  lint.Verdict
	Stage    lint.Stage
	Observed string
	// Witness indexes the request's. Args are its flags, and any that the child had to add.
	Witness int
	Args    []string
}

func unproven(reason string) answer { return answer{Verdict: lint.Unproven, Observed: reason} }

func confirmed(stage lint.Stage, observed string) answer {
	return answer{Verdict: lint.Confirmed, Stage: stage, Observed: observed}
}

func newRequest(chartPath string, f *lint.Finding) request {
	c := f.Claim
	r := request{
		Chart: chartPath, Stage: c.Stage, Witnesses: c.Witnesses, Template: c.Template, Path: c.Path, Expect: c.Expect, Refusal: c.Refusal,
		Unmet: c.Unmet, OnUpgrade: c.OnUpgrade, Misreading: c.Misreading, File: c.File,
		Place: locationOf(c.Place), Finding: locationOf(f.Span),
	}
	for _, related := range f.Related {
		r.Related = append(r.Related, locationOf(related.Span))
	}
	return r
}

func locationOf(s source.Span) location {
	if s.File == nil {
		return location{}
	}
	return location{filepath.ToSlash(s.File.Path), sha256.Sum256([]byte(s.File.Text)), s.Start, s.End, s.Text()}
}
