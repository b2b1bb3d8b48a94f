package layout

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
)

// glued checks text that joins a line which is already under way. If the text is
// a line of its own that a trim marker pulled up, that is a fault.
func (w *walker) glued(s *state, text string, at Origin) bool {
	if s.lost || s.mode == inQuotes || s.mode == inFlow || w.splitsAtMarker(s, text, at) {
		return false
	}
	if !looksLikeLine(text) {
		return text[0] != ' ' && w.lostSpace(s, cond.True, at)
	}
	cut := cutBefore(at, s.previous)
	if cut == nil || s.mode == inBlockLine && !leavesBlock(s, at) || s.endsInDash() && (text[0] == ' ' || s.last == ' ') {
		return false
	}
	separates := strings.HasPrefix(text, "---")
	if separates && s.mode == inComment && s.top == nil {
		return false // with nothing above it, the marker is not missed
	} else if s.mode == inHead && s.token != nil && s.token.hole != nil && s.token.hole.HidesMargins() {
		w.lose(s, 0) // the unknown text may end in a line break
		return true
	}
	// An item or a key that is glued to a value is still a string, and a comment is still a comment.
	soft := s.mode == inComment || s.mode == inBlockLine || s.mode == inHead && s.last == ':' && text[0] != ' ' && w.parsesAsOneKey(s, at) ||
		(s.mode == inPlain || s.mode == inHead && s.last != ':' || s.mode == afterSplice) && strings.HasPrefix(strings.TrimLeft(text, " "), "-") && !strings.Contains(text, ":")
	if w.glue(s, Fault{At: at, Cut: cut, Soft: soft && !separates}); separates {
		w.endDocument(s) // as it was meant
		s.mode, s.previous = afterMarker, at.Trail
	}
	return true
}

// parsesAsOneKey reports whether the YAML may still parse when a line is joined to the colon of the key before it.
func (w *walker) parsesAsOneKey(s *state, at Origin) bool {
	if at.Literal == nil {
		return true
	}
	line, rest, _ := strings.Cut(at.Literal.Name[at.Offset:], "\n")
	_, value, isEntry := strings.Cut(line, ":")
	if !isEntry {
		return s.top == nil || s.top.column < s.start // bare text cannot follow other keys
	}
	next, _, _ := strings.Cut(strings.TrimLeft(rest, "\n"), "\n")
	value = strings.TrimSpace(value)
	return value == "" || value[0] == '|' || value[0] == '>' || !strings.Contains(next, ": ") || !looksLikeLine(next) || blanks(next)+w.indent <= s.start
}

// glue completes and records the fault of text that a cut pulls up.
func (w *walker) glue(s *state, f Fault) {
	at, cut := f.At, f.Cut
	f.Cause, f.Other, f.Detail, f.Want = Glued, s.from, "the line before it", -1
	if s.top != nil && s.mode == inHead {
		f.Parses, f.Lands = true, s.top.ownerOf(s.start) // the two lines make one key
	} else if s.mode == afterSplice && s.top.mayEndInScalarItem() {
		f.Parses, f.Lands = true, s.top.parent.entry.any() // the last item and the line make one key
	}
	if s.mode == inComment {
		f.Detail, f.InComment = "the comment before it", true
	}
	if s.top != nil && (s.mode == beforeValue || s.mode == inHead && s.last == ':') {
		f.Want = s.top.column + 2
		if s.mode == inHead {
			f.Want = s.start + 2
		}
	}
	// What is indented below the glued line belongs to it.
	resume := s.top.columnOrZero()
	if s.mode == inHead {
		resume = min(resume, s.start) // the line has closed what was open further right
	}
	if span := at.Span(); cut.Action == nil && span.File != nil {
		resume = min(resume, span.From().Column-1+w.indent)
	}
	w.fail(s, resume, f)
	s.muted = cut.Action
}

// mayEndInScalarItem reports whether the splice that a collection ends in may be a list of scalars.
func (f *frame) mayEndInScalarItem() bool {
	if f == nil || f.form == mapping || f.status != spliced {
		return false
	}
	owner := f.parent.entry.any()
	if owner == nil || owner.last == nil || owner.last.Kind != Splice {
		return false
	}
	v := owner.last.Value
	return v.Kinds.May(values.List) && (v.Form != sym.Ref || v.Node.Item().Kinds.May(values.Scalar))
}

// splitsAtMarker handles output that follows --- on its line. Helm cuts the documents
// there all the same and starts the next with that output, but other readers do not.
func (w *walker) splitsAtMarker(s *state, text string, at Origin) bool {
	if !s.endsInMarker() || text != "" && strings.TrimSpace(text) == "" || strings.HasPrefix(text, "-") {
		return false
	}
	if cut := cutBefore(at, s.previous); cut != nil && !strings.HasPrefix(strings.TrimSpace(text), "#") {
		w.note(s, cond.True, Fault{Cause: OnMarker, At: at, Other: s.from, Cut: cut, Soft: true, Detail: "the --- before it"})
	}
	w.startAfterMarker(s)
	return true
}

func (w *walker) startAfterMarker(s *state) {
	s.mode = skipping
	w.endDocument(s)
	s.mode = starting
}

func (s *state) endsInMarker() bool {
	literal, ok := s.token.Literal()
	return s.mode == afterMarker || s.mode == inHead && s.start == 0 && ok && literal == "---"
}

func (s *state) endsInDash() bool {
	literal, ok := s.token.Literal()
	return s.mode == inHead && ok && literal == "-"
}

// leavesBlock reports whether literal text is written to the left of the block scalar that it is glued to.
func leavesBlock(s *state, at Origin) bool {
	header := s.top.at.Span()
	here := at.Span()
	return at.Literal != nil && at.Trail == s.top.at.Trail && here.File != nil && header.File == here.File &&
		here.From().Column-1 <= sourceColumn(header)
}

// looksLikeLine reports whether text starts as a list item, a document marker or a key does.
func looksLikeLine(text string) bool {
	text = strings.TrimLeft(text, " ")
	if strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "---") {
		return true
	}
	end := strings.IndexFunc(text, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune(`-_./"`, r)
	})
	return end > 0 && text[end] == ':' && (end+1 == len(text) || text[end+1] == ' ')
}

// lacksSpace reports whether the line ends in a key's colon or in a dash, with no space after it.
func (s *state) lacksSpace() bool {
	return s.mode == inHead && (s.last == ':' || s.endsInDash()) && s.last != ' ' && !s.lost
}

// lostSpace reports, as a fault, a {{- that takes the space between a key's colon, or a dash, and what the action prints.
func (w *walker) lostSpace(s *state, prints cond.Cond, at Origin) bool {
	if !s.lacksSpace() {
		return false
	}
	action := at.Trail.Beyond(s.previous)
	span := action.Span()
	if action == nil || span.File == nil || !strings.HasPrefix(span.Text(), "{{-") || span.Start == 0 || !strings.ContainsRune(" \n", rune(span.File.Text[span.Start-1])) {
		return false
	}
	if s.dashed && s.last == ':' && !strings.HasSuffix(span.File.Text[:span.Start], ": ") {
		return false // an item such as host:port, written over several lines
	}
	cut := &Cut{Markers: []source.Span{span.File.Span(span.Start+2, span.Start+3)}, Action: action, Always: action.Outer == nil && !action.PrintsLines()}
	f := Fault{Cause: Glued, At: at, Other: s.from, Cut: cut, Soft: s.dashed, Detail: "the " + map[bool]string{true: "colon", false: "dash"}[s.last == ':'] + " before it", Want: -1}
	w.note(s, prints, f)
	w.lose(s, s.start)
	s.muted = action
	return true
}
