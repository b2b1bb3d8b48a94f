package reach

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// mayBeMerged doubts the absence of a path in a template that has first handed its root to a define which could
// not be read, on a line of its own. That is how a library is asked to merge its defaults into the values.
func (t trial) mayBeMerged() Doubt {
	if t.fault.Absent == nil {
		return ""
	}
	at := t.fault.At
	if calls := t.route.Calls; len(calls) > 0 {
		at = calls[len(calls)-1].Place
	}
	if at.Node != nil && slices.ContainsFunc(t.Calls["include"], func(call *flow.Call) bool {
		return call.Unresolved != "" && call.Frame == at.Frame && call.Node.Position() < at.Node.Position() && isStatement(call) && call.Context().Contains(0, (*sym.Value).IsRoot)
	}) {
		return MayBeMerged
	}
	return ""
}

// isStatement reports whether a call is all of an action at the margin, and so prints no part of a field.
func isStatement(call *flow.Call) bool {
	action, ok := call.Frame.Template.Tree().ActionAt(int(call.Node.Position()))
	return ok && call.Pipe != nil && len(call.Pipe.Cmds) == 1 && call.IsPrinted() && (action.Start == 0 || call.Frame.Template.Tree().Text[action.Start-1] == '\n')
}
