package layout

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/sym"
)

func (w *walker) readHeader(s *state, text string, at Origin) int {
	switch c := text[0]; {
	case c >= '1' && c <= '9':
		s.margin = s.top.columnOrZero() + int(c-'0')
	case c == '#':
		w.endLine(s)
		s.mode = inComment
	case c != '+' && c != '-' && c != ' ' && c != '\t':
		w.textInHeader(s, at)
	}
	return 1
}

func (w *walker) textInHeader(s *state, at Origin) {
	f := Fault{Cause: Malformed, At: at, Other: s.from, Want: s.top.columnOrZero() + 2, Detail: "text follows the | or > of a block scalar on its line"}
	if f.Cut = cutBefore(at, s.from.Trail); f.Cut != nil {
		f.Cause, f.Detail = Glued, "the header of a block scalar"
	} else if f.Action = at.Trail.Beyond(s.from.Trail); f.Action != nil {
		f.Cause, f.Key = SameLine, s.top.entry.any()
	}
	w.fail(s, s.top.columnOrZero(), f)
}

func (w *walker) blockHole(s *state, v *sym.Value, at Origin) {
	if v.Has(notable) {
		w.add(s, s.top.entry, Node{Kind: Scalar, Style: Block, Text: w.extend(nil, "", v, at), At: at})
	}
}

// staysInBlock decides whether a line that starts here is part of the open block scalar.
func (w *walker) staysInBlock(s *state, at Origin) bool {
	if s.margin < 0 && s.column > s.top.column {
		s.margin = s.column
	}
	if s.margin >= 0 && s.column >= s.margin {
		if s.ragged == nil {
			if action := at.Trail.Beyond(s.top.at.Trail); action != nil && action.Action.Has(sym.Newline) {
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
	case action != nil && s.margin < 0 && action.Indent() != nil && !s.previous.Within(action) && isNextAction(s.top.at, action):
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

func (w *walker) spliceInBlock(s *state, whole, v *sym.Value, at Origin) {
	first := s.column
	starts := s.mode == starting
	if starts && !w.staysInBlock(s, at) {
		return
	}
	w.blockHole(s, whole, at)
	f := Fault{Cause: Ragged, At: at, Action: w.trail.Beyond(s.lineTrail), Value: v, Column: w.indent, Want: s.margin, Key: s.top.entry.any()}
	if f.Action == nil {
		f.Action = w.trail
	}
	if starts {
		f.Want = first
	}
	if f.Soft = w.indent >= s.margin; !f.Soft || starts && first != w.indent {
		w.note(s, w.manyLines(v), f)
	}
}
