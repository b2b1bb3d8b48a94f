package layout

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
)

// markRagged remembers an action whose first line is indented by text before the action.
func (w *walker) markRagged(s *state) {
	if s.ragged != nil || s.start <= w.indent {
		return
	}
	if action := s.from.Trail.Beyond(s.lineTrail); action != nil && action.Action.Has(flow.Newline) && w.trail.within(action) {
		s.ragged, s.raggedColumn = action, s.start
	}
}

// isRagged reports, as a fault, a later line of that action which falls to the left of the first.
func (w *walker) isRagged(s *state, column int) bool {
	action := s.ragged
	if action == nil || s.dashed || !s.lineTrail.within(action) {
		return false
	}
	falls := column < s.raggedColumn || column == s.raggedColumn && column > w.indent && s.top.status == pending && action.Indent() != nil
	if !falls || action.Indent() == nil && column > w.indent+2 {
		return false // a helper may carry the indentation of its later lines
	}
	key := s.top.ownerOf(s.raggedColumn)
	w.fail(s, s.raggedColumn, Fault{Cause: Ragged, At: s.from, Action: action, Column: column, Want: s.raggedColumn, Key: key,
		Opens: key != nil && key.first != nil && key.first.At.Trail.within(action)})
	return true
}

// ownerOf returns the entry whose value has lines in a column, or nil.
func (f *frame) ownerOf(column int) *Node {
	for f.column >= column {
		f = f.parent
	}
	return f.entry.any()
}

// landsOutside reports, as a fault, the first entry of an action's output if it
// stands level with or to the left of the key that the action is written under.
func (w *walker) landsOutside(s *state, want form, v *flow.Value) bool {
	top := s.top
	if s.start > top.column || s.dashed {
		return false
	}
	action := s.from.Trail.Beyond(top.at.Trail)
	if action == nil || action.Indent() == nil && v == nil || s.previous.within(action) {
		return false
	}
	owner := ownerByName(top, s.start, action, v)
	if owner == nil && top.status == pending && top.form == mapping && isWrittenUnder(action, top) && (s.start < top.column || want == mapping) {
		owner = top
	}
	if owner == nil {
		return false
	}
	w.fail(s, owner.column, Fault{
		Cause: Outside, At: s.from, Other: owner.at, Action: action, Value: v,
		Key: owner.entry.any(), Column: s.start, Want: owner.column + 2,
	})
	return true
}

// isWrittenUnder reports whether an action is plainly meant as the value of the key that awaits one.
func isWrittenUnder(action *Trail, top *frame) bool {
	key := top.entry.node
	if key == nil || top.at.Literal == nil || action.Outer != top.at.Trail {
		return false
	}
	keySpan, actionSpan := top.at.Span(), action.Span()
	if keySpan.File == nil || keySpan.File != actionSpan.File {
		return false
	}
	// Something else may be the key's value: then only the action's own place on the page tells.
	return key.first == nil || keySpan.From().Line == actionSpan.From().Line ||
		sourceColumn(actionSpan) > sourceColumn(keySpan) && isNamedAfter(action.Action, key.Key)
}

// ownerByName returns the open key that a spliced value is named after and written under, if the column closes it.
func ownerByName(top *frame, column int, action *Trail, v *flow.Value) *frame {
	if v == nil {
		return nil
	}
	for holdsList := false; top.column >= column; top, holdsList = top.parent, top.form != mapping {
		key := top.entry.any()
		if key == nil || key.Kind != Key || len(key.Key) < len("env") || !isNamedAfter(v, key.Key) {
			continue
		}
		if key.Key == "labels" || key.Key == "annotations" {
			return top
		}
		keySpan, actionSpan := key.At.Span(), action.Span()
		if v.Kinds.Is(values.List) && holdsList && top.column > column && keySpan.File == actionSpan.File && keySpan.File != nil && sourceColumn(actionSpan) >= sourceColumn(keySpan) {
			return top
		}
	}
	return nil
}

func isNamedAfter(v *flow.Value, key string) bool {
	named := false
	v.Search(flow.Collection, func(part *flow.Value) bool {
		named = named || part.Form == flow.Ref && strings.Contains(strings.ToLower(part.Node.Key), strings.ToLower(key))
		return !named
	})
	return named
}

// staysInBlock decides whether a line that starts here is part of the open block scalar.
func (w *walker) staysInBlock(s *state, at Origin) bool {
	if s.margin < 0 && s.column > s.top.column {
		s.margin = s.column
	}
	if s.margin >= 0 && s.column >= s.margin {
		if s.ragged == nil {
			if action := at.Trail.Beyond(s.top.at.Trail); action != nil && action.Action.Has(flow.Newline) {
				s.ragged = action
			}
		}
		s.mode, s.column, s.previous = inBlockLine, 0, at.Trail
		return true
	}
	action := at.Trail.Beyond(s.top.at.Trail)
	f := Fault{Cause: Ragged, At: at, Other: s.top.at, Action: action, Column: s.column, Want: s.margin, Key: s.top.entry.any()}
	switch {
	case action != nil && s.ragged == action && s.raggedColumn == 0:
		w.fail(s, s.top.column, f)
	case action != nil && s.margin < 0 && action.Indent() != nil && !s.previous.within(action) && isNextAction(s.top.at, action):
		f.Cause, f.Want = Outside, s.top.column+2
		w.fail(s, s.top.column, f)
	}
	s.block, s.margin = false, 0
	return false
}

// isNextAction reports whether nothing but white space is written between the header of a block scalar and an action.
func isNextAction(header Origin, action *Trail) bool {
	from, to := header.Span(), action.Span()
	return from.File != nil && from.File == to.File && from.Start < to.Start &&
		strings.Trim(from.File.Text[from.Start:to.Start], "|>+- \n") == ""
}

// collectionAt returns the entry whose value takes the entries of v, or a key for nil, in a column.
func (f *frame) collectionAt(column int, v *flow.Value) (*Node, bool) {
	isList := v != nil && v.Kinds.Is(values.List)
	for ; f != nil && f.column >= column && (v == nil || v.Kinds.Is(values.Collection)); f = f.parent {
		if f.column == column && (f.form == either || f.form == sequence == isList) {
			return f.parent.entry.any(), true
		}
	}
	return nil, false
}
