package layout

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/syntax"
)

// markRagged remembers an action whose first line is indented by text before the action, and not as its other lines are.
func (w *walker) markRagged(s *state) {
	if s.ragged != nil || s.start == w.indent {
		return
	}
	if action := s.from.Trail.Beyond(s.lineTrail); action != nil && action.Action.Has(sym.Newline) && w.trail.Within(action) {
		s.ragged, s.raggedColumn = action, s.start
	}
}

// isRagged reports, as a fault, a later line of that action which falls to the left of the first.
func (w *walker) isRagged(s *state, column int) bool {
	action := s.ragged
	if action == nil || s.dashed || !s.lineTrail.Within(action) {
		return false
	}
	falls := column < s.raggedColumn || column == s.raggedColumn && column > w.indent && s.top.status == pending && action.Indent() != nil
	if !falls || action.Indent() == nil && column > w.indent+2 {
		return false // a helper may carry the indentation of its later lines
	}
	key := s.top.ownerOf(s.raggedColumn)
	w.fail(s, s.raggedColumn, Fault{Cause: Ragged, At: s.from, Action: action, Column: column, Want: s.raggedColumn, Key: key,
		Opens: key != nil && key.first != nil && key.first.At.Trail.Within(action)})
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
func (w *walker) landsOutside(s *state, want form, v *sym.Value) bool {
	top := s.top
	if s.start > top.column || s.dashed {
		return false
	}
	action := s.from.Trail.Beyond(top.at.Trail)
	if action == nil || s.previous.Within(action) {
		return false
	}
	if action.Indent() == nil && v == nil && (s.from.Literal == nil || !action.IsIndentedPast(top.at)) {
		return false // it prints a key, or lines that carry their own indentation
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
	if top.at.Literal == nil || action.Outer != top.at.Trail {
		return false
	}
	keySpan, actionSpan := top.at.Span(), action.Span()
	if keySpan.File == nil || keySpan.File != actionSpan.File {
		return false
	}
	// The line tells even where the key has no one node, as after unknown text.
	if keySpan.From().Line == actionSpan.From().Line {
		return true
	}
	// After a block that may hold the key's value, only the action's name and its place on the page tell.
	key := top.entry.node
	return key != nil && (key.first == nil && !endsBlock(top.at.Literal.Site.Template.Tree(), keySpan.End, actionSpan.Start) ||
		action.IsIndentedPast(top.at) && isNamedAfter(action.Action, key.Key))
}

// endsBlock reports whether an end action stands between two offsets.
func endsBlock(tree *syntax.Tree, from, to int) bool {
	i, _ := slices.BinarySearchFunc(tree.Actions, from, func(a syntax.Action, offset int) int { return a.Start - offset })
	for ; i < len(tree.Actions) && tree.Actions[i].Start < to; i++ {
		if inner := tree.Actions[i].Inner; tree.Text[inner.Start:inner.End] == "end" {
			return true
		}
	}
	return false
}

// ownerByName returns the open key that a spliced value is named after and written under, if the column closes it.
func ownerByName(top *frame, column int, action *Trail, v *sym.Value) *frame {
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

func isNamedAfter(v *sym.Value, key string) bool {
	return v.Contains(sym.Collection, func(part *sym.Value) bool {
		return part.Form == sym.Ref && strings.Contains(strings.ToLower(part.Node.Key), strings.ToLower(key))
	})
}

// collectionAt returns the entry whose value takes the entries of v, or a key for nil, in a column.
func (f *frame) collectionAt(column int, v *sym.Value) (*Node, bool) {
	isList := v != nil && v.Kinds.Is(values.List)
	for ; f != nil && f.column >= column && (v == nil || v.Kinds.Is(values.Collection)); f = f.parent {
		if f.column == column && (f.form == either || f.form == sequence == isList) {
			return f.parent.entry.any(), true
		}
	}
	return nil, false
}
