package lint

// Cause is the mistake that a finding traces back to. Of two findings on the same text, the one
// with the greater cause explains the other, which is then not reported.
type Cause uint8

// The causes, from those that explain nothing to those that explain most.
const (
	Other Cause = iota
	UnquotedText
	UnquotedEnv
	WrongColumn
	RawCollection
	LostSeparator
	LostLineBreak
	UndeclaredKey
	AbsentSection
	RivalDefine
	WrongContext
	PipedTemplate
	DashedKey
	Unparsable
)
