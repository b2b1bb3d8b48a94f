package lint

import "github.com/chartlint/chartlint/analyzers/layout"

// Misreading is a way in which text that is out of place may still parse, as something that was not meant.
type Misreading uint8

// The misreadings.
const (
	// Outside is an entry that lands outside the value at the claim's Path or, with no Path, outside the one that the text starts in.
	Outside Misreading = iota + 1
	// Folded is text that becomes part of the scalar above it.
	Folded
	// Joined is text that stands on the line before its own.
	Joined
)

// Misplaced predicts what a fault of the layout does: its text breaks the YAML, or is misread in the way of its cause.
// The claim is zero for a fault that needs text which no known value has.
func Misplaced(shape *layout.Fault) Claim {
	claim := Claim{Stage: StageYAML, Place: shape.At.Span()}
	switch {
	case shape.Joins():
		claim.Misreading = Joined
	case shape.Cause == layout.Folded, shape.Cause == layout.UnderScalar:
		claim.Misreading = Folded
	case shape.Cause == layout.Outside && shape.Key != nil:
		claim.Misreading, claim.Path = Outside, shape.Key.Path()
	case shape.Soft:
		return Claim{}
	case shape.Cause == layout.Ragged:
		claim.Misreading = Outside
	}
	if shape.File != nil {
		claim.Stage, claim.File = StageOutput, shape.File.FileName()
		claim.Path = claim.Path[min(len(shape.File.Path()), len(claim.Path)):]
	}
	return claim
}
