package layout

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// toYAML takes the states through what toYaml prints for v. whole is the YAML value itself.
func (w *walker) toYAML(states []state, whole, v *sym.Value, lineEnds bool) []state {
	each := func(read func(*state)) func([]state) []state {
		return func(states []state) []state {
			w.step++
			for i := range states {
				if s := &states[i]; s.muted == nil && s.mode != skipping {
					s.eating = false
					w.splitsAtMarker(s, "", Origin{Trail: w.trail})
					read(s)
					s.previous = w.trail
				}
			}
			return w.join(states)
		}
	}
	at := Origin{Trail: w.trail}
	unknown := each(func(s *state) { w.unknownYAML(s, whole, at) })
	scalar := each(func(s *state) { w.encoded(s, whole, Encoded, at) })
	kinds := v.Kinds
	if v.Form == sym.Ref && v.Node.Default != nil && !kinds.Is(values.Collection) {
		kinds = values.KindOf(v.Node.Default) | kinds&values.Nil
	}
	switch {
	case v.Form == sym.Choice && !kinds.Is(values.Map) && !kinds.Is(values.List) && kinds.May(values.Collection):
		arm := func(v *sym.Value) func([]state) []state {
			return func(states []state) []state {
				w.reached = w.around // which value it is has no part in getting here
				return w.toYAML(states, whole, v, lineEnds)
			}
		}
		return w.branch(states, v.Cond, lineEnds, arm(v.Args[0]), arm(v.Args[1]))
	case v.Form == sym.Ref && !kinds.May(values.Collection) && v.Kinds.May(values.Collection) && w.flow.Asked(v.Node).Kinds != nil:
		// A template has asked for its type, so a map may stand in the place of the scalar default.
		return w.branch(states, w.flow.IsKind(v, values.Collection), lineEnds, unknown, scalar)
	case isBlankPlaceholder(v) && slices.ContainsFunc(states, func(s state) bool { return s.startsLine() }):
		// At the start of a line toYaml is there for the map or list that replaces the "".
		return w.branch(states, w.flow.Truth(v), lineEnds, unknown, scalar)
	case !kinds.May(values.Collection):
		return scalar(states)
	case !kinds.Is(values.Collection) && v.Form == sym.Ref:
		// Nothing tells what the user supplies, but at the start of a line toYaml is there for a map or a list.
		return w.branch(states, w.conds.And(w.flow.Truth(v), w.flow.IsKind(v, values.Collection)), lineEnds, each(func(s *state) {
			if s.mode == starting && !s.block && !s.lost {
				w.splice(s, whole, v, values.Collection, at)
			} else {
				w.unknownYAML(s, whole, at)
			}
		}), unknown)
	case !kinds.Is(values.Collection):
		return unknown(states)
	}
	filled := each(func(s *state) { w.splice(s, whole, v, kinds, at) })
	style := EmptyMap
	if kinds.Is(values.List) {
		style = EmptyList
	}
	empty := each(func(s *state) { w.encoded(s, whole, style, at) })
	known := func(states []state) []state { return w.branch(states, w.flow.Truth(v), lineEnds, filled, empty) }
	if kinds == v.Kinds {
		return known(states)
	}
	return w.branch(states, w.flow.IsKind(v, kinds), lineEnds, known, unknown)
}

// isBlankPlaceholder reports whether a value is "" by default, and no evidence shows other text in its place.
func isBlankPlaceholder(v *sym.Value) bool {
	return v.Form == sym.Ref && v.Node.Default == "" && !v.Kinds.Is(values.Collection) && !slices.ContainsFunc(v.Node.Known, func(k values.Known) bool {
		return values.Truth(k.Value) && values.KindOf(k.Value).May(values.Scalar)
	})
}

func (s *state) startsLine() bool { return s.mode == starting && !s.dashed && !s.block }

func (w *walker) unknownYAML(s *state, whole *sym.Value, at Origin) {
	if s.mode != starting && s.mode != beforeValue || s.block {
		w.inert(s, whole, at)
		return
	}
	s.head, s.start, s.from, s.token = s.mode == starting, s.column, at, w.extend(nil, "", whole, at)
	if s.head {
		w.opaque(s)
	} else if !s.lost {
		if v := whole.Args[0]; v.Form == sym.Ref {
			w.note(s, w.conds.And(w.flow.Truth(v), w.flow.IsKind(v, values.Collection)), Fault{
				Cause: SameLine, At: at, Action: at.Trail.Beyond(s.top.at.Trail), Value: v, Key: s.top.entry.any(), Want: s.top.column + 2,
			})
		}
		w.add(s, s.top.entry, Node{Kind: Opaque, Text: s.token, At: at})
		w.setStatus(s, loose, at)
	}
	s.mode = skipping
	w.endLine(s)
}

// inert reads the output of toYaml as text whose lines need no look.
func (w *walker) inert(s *state, whole *sym.Value, at Origin) {
	if s.mode == starting && !w.staysInBlock(s, at) {
		w.lose(s, s.top.columnOrZero())
	}
	switch s.mode {
	case inBlockLine:
		w.blockHole(s, whole, at)
	case inQuotes, inFlow:
		s.token, s.last = w.extend(s.token, "", whole, at), 0
	case inComment, afterSplice, skipping:
	default:
		w.endLine(s)
		w.lose(s, s.top.columnOrZero())
	}
}

// encoded reads a scalar, or an empty collection, that toYaml prints.
func (w *walker) encoded(s *state, whole *sym.Value, style Style, at Origin) {
	if s.mode == starting && s.block && s.column <= s.top.column {
		s.block, s.margin = false, 0
	}
	if s.mode != starting && s.mode != beforeValue || s.block || s.mode == starting && w.continues(s) {
		if s.mode == starting && !s.block {
			s.mode = skipping
		}
		w.inert(s, whole, at)
		return
	}
	s.head, s.start, s.from, s.token = s.mode == starting, s.column, at, w.extend(nil, "", whole, at)
	s.mode, s.style, s.last = afterValue, style, 0
	if !s.head {
		s.start, s.column = 0, 0
	}
}

// splice reads the entries of a map or list.
func (w *walker) splice(s *state, whole, v *sym.Value, kinds values.Kind, at Origin) {
	if s.lost && s.mode != starting {
		return
	}
	if s.block && (s.mode == inBlockLine || s.mode == starting) {
		w.spliceInBlock(s, whole, v, at)
		if s.mode != starting {
			return
		}
	}
	switch s.mode {
	case starting:
		w.spliceEntries(s, v, formOf(v, kinds), at)
		s.mode = skipping
		if w.endLine(s); !s.lost {
			s.mode = afterSplice
		}
	case inQuotes, inFlow:
		w.inert(s, whole, at)
	case inComment:
		if cut := cutBefore(at, s.previous); cut != nil {
			w.glue(s, Fault{At: at, Cut: cut, Soft: true})
		}
	default:
		w.spliceMidLine(s, v, at)
	}
}

func (w *walker) spliceMidLine(s *state, v *sym.Value, at Origin) {
	action := at.Trail.Beyond(s.previous)
	takesEmpty := s.mode != beforeValue && s.last != ':' && w.mayComeEmpty(v)
	if cut := cutBefore(at, s.previous); cut != nil {
		soft := listsScalars(v) && (s.mode == inPlain || s.mode == afterSplice || s.mode == inHead && s.dashed)
		w.glue(s, Fault{At: at, Cut: cut, Soft: soft, TakesEmpty: takesEmpty})
		return
	}
	if action == nil {
		action = at.Trail
	}
	if s.top == nil {
		w.lose(s, 0)
		return
	}
	w.fail(s, s.top.columnOrZero(), Fault{Cause: SameLine, At: at, Action: action, Value: v, Key: s.top.entry.any(), Want: s.top.column + 2, TakesEmpty: takesEmpty})
}

// mayComeEmpty reports whether the action that splices a value also runs when it is empty.
func (w *walker) mayComeEmpty(v *sym.Value) bool {
	return w.conds.Possible(w.conds.And(w.around, w.flow.Truth(v).Not())) // the innermost choice is the splice's own
}

// formOf returns the kind of collection that a value prints as. An empty default is often the
// wrong one of {} and [], so it takes the form that its place needs.
func formOf(v *sym.Value, kinds values.Kind) form {
	unsure := v.Form == sym.Ref && !slices.ContainsFunc(v.Node.Known, func(k values.Known) bool {
		return k.Origin != values.FromExample && values.Truth(k.Value)
	})
	switch {
	case unsure || v.Form == sym.Choice && (formOf(v.Args[0], kinds) == either || formOf(v.Args[1], kinds) == either):
		return either
	case kinds.Is(values.Map):
		return mapping
	case kinds.Is(values.List):
		return sequence
	}
	return either
}

func (w *walker) spliceEntries(s *state, v *sym.Value, want form, at Origin) {
	s.start, s.from = s.column, at
	if s.start != w.indent && !s.lost {
		action := w.trail.Beyond(s.lineTrail)
		if action == nil {
			action = w.trail
		}
		f := Fault{Cause: Ragged, At: at, Action: action, Value: v, Column: w.indent, Want: s.start}
		if s.top != nil {
			f.Key, f.Opens = s.top.entry.any(), s.top.status == pending && !s.dashed
		}
		w.note(s, w.manyLines(v), f)
	}
	w.separateSplices(s, v)
	n := Node{Kind: Splice, Value: v}
	if top := s.top; want == either && top != nil && !s.lost && top.column == s.start && top.form == mapping && top.status == pending {
		if action := at.Trail.Beyond(top.at.Trail); action != nil && (isWrittenUnder(action, top) || v.Kinds.Is(values.List)) {
			if n.Level, want = true, sequence; w.inFiles && v.Kinds.Is(values.Map) {
				want = mapping // no type of a field can say otherwise
			}
		}
	} else if want == either && top != nil && v.Kinds.Is(values.Map) && !s.lost && top.column == s.start && top.form == sequence &&
		top.parent.column == s.start && !strings.Contains(strings.ToLower(v.String()), strings.ToLower(keyOf(top.parent))) {
		w.lose(s, s.start) // it either extends a list that is level with its key, or ends it
		return
	}
	if f := w.open(s, want, v); f != nil {
		n.InMapping = f.form == mapping || f.form == either && v.Kinds.Is(values.Map)
		status := spliced
		if v.Form == sym.List {
			status = loose // a list that the template built may be meant to take more keys
		}
		w.enter(s, f, n, status)
	}
}

func keyOf(f *frame) string {
	if key := f.entry.any(); key != nil {
		return key.Key
	}
	return ""
}

// manyLines is the condition that toYaml prints more than one line for a map or list.
func (w *walker) manyLines(v *sym.Value) cond.Cond {
	many := w.flow.Several(v)
	if value, known := w.flow.Default(v); known && hasNested(value) {
		return w.conds.Or(many, w.flow.Truth(v))
	}
	return many
}

func hasNested(value any) bool {
	isLong := func(entry any, least int) bool {
		switch entry := entry.(type) {
		case map[string]any:
			return len(entry) >= least
		case []any:
			return len(entry) >= least
		}
		return false
	}
	switch value := value.(type) {
	case map[string]any:
		for _, entry := range value {
			if isLong(entry, 1) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(value, func(entry any) bool { return isLong(entry, 2) })
	}
	return false
}

// listsScalars reports whether a value is known to be a list of scalars, whose lines YAML may take for more of the scalar above.
func listsScalars(v *sym.Value) bool {
	return v != nil && v.Form == sym.Ref && v.Kinds.Is(values.List) && v.Node.Item().Kinds.Is(values.Scalar)
}
