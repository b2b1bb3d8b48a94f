package lint

import (
	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/chart/source"
)

// Stage is the step of an install at which a fault shows.
type Stage string

// The stages.
const (
	StageRender Stage = "render" // the template fails
	StageYAML   Stage = "yaml"   // its output does not parse
	StageSchema Stage = "schema" // the API server refuses it
	StageOutput Stage = "output" // it renders a wrong result

	StageUpgrade Stage = "upgrade" // the API server refuses the update of an installed object
)

// Verdict is the outcome of a proof.
type Verdict string

// The verdicts.
const (
	Confirmed Verdict = "confirmed"
	Unproven  Verdict = "unproven"
	Refuted   Verdict = "refuted"
)

// DuplicateResource is the Expect of a claim that two objects have one identity. The other object is among the related places.
const DuplicateResource = "duplicate resource"

// Claim predicts what Helm does under a witness.
type Claim struct {
	Stage Stage
	// Witnesses are tried in order.
	Witnesses []reach.Witness
	// Template is Helm's name for the file whose render shows the fault.
	Template string
	// Place is the code that fails, or that prints the faulty text. For a wrong
	// argument it is in the helper, not at the finding.
	Place source.Span
	// Path is the YAML path of the fault in its object, where there is one.
	// An item of a list is "[]", and a key that is not constant is "*".
	Path []string
	// Refusal is set at StageSchema when the API server must refuse exactly the field at Path, for that cause.
	Refusal apiserver.Cause
	// Unmet is set at StageOutput when the reference at Path must find nothing in the whole render, for that cause.
	Unmet refs.Cause
	// OnUpgrade is set at StageSchema when the API server must refuse to update the field at Path to the next version and revision.
	OnUpgrade bool
	// Release is the name of the release, if the fault needs a particular one.
	Release string
	// Misreading is how misplaced text shows if the output still parses.
	Misreading Misreading
	// File is the name, or the end of it, of the file in a ConfigMap or a Secret that has the fault. Path then starts in that file.
	File string
	// Expect is text that the error or, at StageOutput, the output must hold. It may be empty.
	Expect string
	// Guessed is set when the witnesses may miss the fault, because it rests on a
	// test that could not be solved for values. Such a claim is never refuted.
	Guessed bool
}

// Proof is what happened when a claim was tried.
type Proof struct {
	Verdict Verdict
	Stage   Stage
	reach.Witness
	// Chart is the absolute path to give to helm template.
	Chart string
	// Fetch names the dependencies that helm template needs, and that charts/ lacks.
	Fetch []string
	// Observed quotes Helm or the decoder.
	Observed string
}

// IsConfirmed reports whether a proof has observed the fault.
func (f Finding) IsConfirmed() bool { return f.Proof != nil && f.Proof.Verdict == Confirmed }

// IsRefuted reports whether a proof has shown that the fault is not there.
func (f Finding) IsRefuted() bool { return f.Proof != nil && f.Proof.Verdict == Refuted }
