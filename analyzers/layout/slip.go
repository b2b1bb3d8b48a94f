package layout

import "github.com/chartlint/chartlint/analyzers/sym"

// Slip is the mistake in a template that makes a fault in its output.
type Slip uint8

// The slips.
const (
	// WrongColumn is a line or a block with the wrong indentation.
	WrongColumn Slip = iota
	// LostLineBreak is a trim marker that joins two lines.
	LostLineBreak
	// LostSeparator is a missing --- between two objects.
	LostSeparator
	// WrongOrder is a key or a block that is written in the wrong place among others.
	WrongOrder
	// BadSyntax is text that no indentation makes YAML.
	BadSyntax
)

// Slip returns the mistake behind the fault.
func (f *Fault) Slip() Slip {
	switch f.Cause {
	case Glued, OnMarker:
		if pulled := f.Cut.Action; pulled != nil && pulled.Indent() != nil && pulled.Action.Args[0].Form == sym.Indent {
			return WrongColumn
		}
		return LostLineBreak
	case RunTogether:
		return LostSeparator
	case AfterSplice:
		return WrongOrder
	case EmptyAmongEntries, Malformed:
		return BadSyntax
	case ItemInMapping, UnderScalar, Folded:
		if list, _ := f.Interrupted(); list != nil {
			return WrongOrder
		}
	}
	if isClash := f.Cause == ItemInMapping || f.Cause == StrayScalar; isClash && f.Culprit() == nil {
		return BadSyntax
	}
	return WrongColumn
}
