// Package lint is what a rule is made of: the Pass that gives it the facts, the one way to report a Fault,
// and the Finding that comes of it for the prover, the fixer and the reports.
package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/chart/source"
)

// Severity says what a finding promises. Greater is worse.
type Severity int

// The severities.
const (
	Info Severity = iota + 1
	Warning
	Error
)

var severityNames = [...]string{Info: "info", Warning: "warning", Error: "error"}

func (s Severity) String() string { return severityNames[s] }

// ParseSeverity is the inverse of String.
func ParseSeverity(name string) (Severity, error) {
	if i := slices.Index(severityNames[:], name); i > 0 {
		return Severity(i), nil
	}
	return 0, fmt.Errorf("unknown severity %q: use error, warning or info", name)
}

// Finding is one fault, at the one place to edit.
type Finding struct {
	Rule     string
	Severity Severity
	Cause    Cause
	Span     source.Span
	Message  string
	Help     string
	// When names the values that reach the fault. It is empty when the defaults do.
	When    string
	Related []Related
	// Absorbed are the faults that are not reported because this finding stands for them.
	Absorbed []Finding
	// Joined are the other findings of the same slip, which this one has as related places.
	Joined []Finding
	Fix    *Fix
	// Dropped is the reason why the judge does not report the fault. It is empty for a finding.
	Dropped reach.Doubt
	// Claim is what a proof should observe. It is set only when proofs were
	// asked for and the rule has something to observe.
	Claim *Claim
	Proof *Proof

	repeats repetition
}

// Relate adds a related place, if it is one and is new.
func (f *Finding) Relate(span source.Span, message string) {
	if span.File != nil && span != f.Span && !slices.ContainsFunc(f.Related, func(r Related) bool { return r.Span == span }) {
		f.Related = append(f.Related, Relate(span, message))
	}
}

// Notice says what the analysis of a chart had to leave out.
type Notice struct {
	// Chart is the chart's absolute path.
	Chart   string
	Message string
}

// Compare orders findings by file, line, column and rule.
func Compare(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.Span.File.Path, b.Span.File.Path),
		cmp.Compare(a.Span.Start, b.Span.Start),
		cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.Span.End, b.Span.End),
		cmp.Compare(a.Message, b.Message),
	)
}
