package release

import (
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// fault is one thing that is wrong with a render. Its functions may be nil.
type fault struct {
	rule     string
	severity lint.Severity
	// template is the one that shows the fault. It is empty when that takes them all.
	template string
	// id is the same for the fault under other values, and for its like in another item of a list. spot tells those apart.
	id, spot string
	// owner is the name of the object at fault. Other values may change it.
	owner string

	// subject says who refuses what, and reason why. Only the reason may quote a value.
	subject, reason string
	// help advises on the key at fault, and site returns the place in the chart. The key may be nil.
	help func(*setting.Node) string
	site func(*setting.Node) source.Span

	// resemblance says how much a key looks like the cause, from 0 for not at all.
	resemblance func(*setting.Node) int
	// wanted returns the paths of values whose absence may be the cause.
	wanted func() [][]string
	// excuse reports whether the cause that was found makes it no fault.
	excuse func(verdict, setting.Changes) bool

	// hides is set when nothing more can be seen of the template, and refused for the schema, required and fail.
	hides, refused bool
	// followsRefusal is set when Helm would have stopped earlier in the template.
	followsRefusal bool
	// lacks is set when something is absent, and ofShape when a key or its type is wrong, whatever it holds.
	lacks, ofShape bool
	// ifCaused is set for a fault that is none of the user's business unless a key causes it.
	ifCaused bool
	// inSecret is set when the text at fault is a Secret's.
	inSecret bool
}

// verdict is a fault with its cause.
type verdict struct {
	*fault
	// node is the key at which it stands, or nil.
	node *setting.Node
	// missing is the path of the value that is not set, if that is the cause.
	missing []string
	// filler is a value for that path with which the fault goes.
	filler any
	// resembles is set when the fault shows the node's own key or value.
	resembles bool
}

func (v verdict) isMissing() bool { return v.missing != nil }
