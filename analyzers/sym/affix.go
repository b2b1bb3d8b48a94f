package sym

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
)

// maxAffixSteps bounds the pieces of a text that are looked at for how it starts or ends.
const maxAffixSteps = 200

// HasAffix returns the condition that a text starts with a prefix, or ends with a suffix. It is
// known where the piece at that end is constant on every path, whatever the rest holds.
func (d *Domain) HasAffix(text *Value, affix string, atEnd bool) (has cond.Cond, known bool) {
	if affix == "" || strings.ContainsAny(affix, " \t\r\n") {
		return cond.False, false
	}
	search := affixSearch{conds: d.Conds, affix: affix, atEnd: atEnd}
	has, _ = search.in(text, false)
	return has, !search.unknown
}

type affixSearch struct {
	conds          *cond.Table
	affix          string
	atEnd, unknown bool
	steps          int
}

// in returns the conditions that a piece has the affix, and that it prints nothing and leaves the answer to the next.
func (s *affixSearch) in(v *Value, trimmed bool) (has, blank cond.Cond) {
	if s.steps++; s.steps > maxAffixSteps || s.unknown {
		s.unknown = true
		return cond.False, cond.False
	}
	if text, ok := v.Str(); ok {
		return s.inConstant(text, trimmed)
	}
	switch {
	case v.Form == Print || v.Form == Trim || v.Form == Indent && trimmed:
		return s.in(v.Args[0], trimmed || v.Form == Trim)
	case v.Form == Choice:
		yesHas, yesBlank := s.in(v.Args[0], trimmed)
		noHas, noBlank := s.in(v.Args[1], trimmed)
		return s.conds.If(v.Cond, yesHas, noHas), s.conds.If(v.Cond, yesBlank, noBlank)
	case v.Form == Seq:
		parts := slices.All(v.Args)
		if s.atEnd {
			parts = slices.Backward(v.Args)
		}
		has, blank = cond.False, cond.True
		for _, part := range parts {
			partHas, partBlank := s.in(part, trimmed)
			if has, blank = s.conds.Or(has, s.conds.And(blank, partHas)), s.conds.And(blank, partBlank); blank == cond.False {
				break
			}
		}
		return has, blank
	}
	s.unknown = true
	return cond.False, cond.False
}

func (s *affixSearch) inConstant(text string, trimmed bool) (has, blank cond.Cond) {
	if trimmed {
		text = strings.TrimSpace(text)
	}
	matches := strings.HasPrefix
	if s.atEnd {
		matches = strings.HasSuffix
	}
	if text != "" && text != s.affix && matches(s.affix, text) {
		s.unknown = true // the next piece may hold the rest
	}
	return cond.Of(matches(text, s.affix)), cond.Of(text == "")
}
