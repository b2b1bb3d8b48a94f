package prove

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/chart/syntax"
)

// Markers are lower-case letters, which most functions on text leave alone.
const (
	openMarker  = "zqchartlintopenqz"
	closeMarker = "zqchartlintshutqz"
	trap        = `fail "` + openMarker + `"`
)

// place is a location in a template, which can be edited to tell whether and where it runs.
type place struct {
	*text
	// exact is the location without the space around it. whole is grown to whole actions.
	exact, whole syntax.Range
	// first and last are the actions that it starts and ends in, or nil in literal text.
	first, last *syntax.Action
}

func newPlace(t *text, l location) *place {
	const space = " \t\n"
	start := len(t.content) - len(strings.TrimLeft(t.content[l.Start:], space))
	end := max(len(strings.TrimRight(t.content[:l.End], space)), min(start+1, len(t.content)))
	p := &place{text: t, exact: syntax.Range{Start: start, End: end}}
	p.whole = p.exact
	if p.first = p.actionAt(start); p.first != nil {
		p.whole.Start = p.first.Start
	}
	if p.last = p.actionAt(end - 1); p.last != nil {
		p.whole.End = p.last.End
	}
	return p
}

func (p *place) actionAt(offset int) *syntax.Action {
	if action, ok := p.syntax().ActionAt(offset); ok {
		return &action
	}
	return nil
}

var (
	silentAction = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:if|else|end|range|with|define|break|continue)\b|\$\w*\s*:?=|/\*)`)
	})
	// Arriving at one of these actions does not mean that all of it runs.
	lazyAction = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^else\b|(?:^|[\s(|])(?:and|or)\s`) })
)

func (p *place) code() string { return p.content[p.first.Inner.Start:p.first.Inner.End] }

// prints reports whether the place is text or an action that prints.
func (p *place) prints() bool { return p.first == nil || !silentAction().MatchString(p.code()) }

// marked returns the template with a marker printed on each side of the place.
// A marker beside an action takes over its trimming, so the rest of the output stays the same.
func (p *place) marked() string {
	before, after := openMarker, closeMarker
	if p.first != nil && p.first.TrimLeft {
		before = `{{- "` + openMarker + `"}}`
	} else if p.first != nil {
		before = `{{"` + openMarker + `"}}`
	}
	if p.last != nil && p.last.TrimRight {
		after = `{{"` + closeMarker + `" -}}`
	}
	return p.content[:p.whole.Start] + before + p.content[p.whole.Start:p.whole.End] + after + p.content[p.whole.End:]
}

// trapped returns the template with a failure that shows, whatever becomes of the output, that the place runs.
func (p *place) trapped() string {
	if p.first == nil || !lazyAction().MatchString(p.code()) || p.exact.Start <= p.first.Inner.Start && !strings.HasPrefix(p.code(), "else") {
		return p.content[:p.whole.Start] + "{{" + trap + "}}" + p.content[p.whole.Start:]
	}
	return p.content[:p.exact.Start] + " (" + trap + ")" + p.content[p.exact.End:]
}

// covers reports whether a position of Helm's is in the place, or unless exactly is set in its actions.
// Its column counts bytes from 0, and is -1 when not given.
func (p *place) covers(line, column int, exactly bool) bool {
	if column < 0 {
		return p.lineOf(p.whole.Start) <= line && line <= p.lineOf(p.whole.End)
	}
	offset, within := p.offsetOf(line, column), p.whole
	if exactly {
		within = p.exact
	}
	return within.Start <= offset && offset < within.End
}

// offsetOf returns the offset of a position of Helm's, or -1 for a line that the text lacks.
func (t *text) offsetOf(line, column int) int {
	offset := column
	for each := range strings.Lines(t.content) {
		if line--; line == 0 {
			return offset
		}
		offset += len(each)
	}
	return -1
}

// isProblem reports whether the place is where its text fails to parse.
func (p *place) isProblem() bool {
	return slices.ContainsFunc(p.syntax().Problems, func(problem syntax.Problem) bool {
		return problem.Start < p.whole.End && p.whole.Start <= problem.End
	})
}

func (p *place) lineOf(offset int) int { return strings.Count(p.content[:offset], "\n") + 1 }

// lines is a range of lines of output, counted from 0. Both ends are included.
type lines struct{ first, last int }

func (l lines) overlaps(other lines) bool { return l.first <= other.last && other.first <= l.last }

// unmark takes the markers out of an output, and returns the lines that they were on.
func unmark(marked string) (plain string, marks []lines) {
	number := 0
	for line := range strings.Lines(marked) {
		if strings.Contains(line, closeMarker) && len(marks) > 0 && !strings.Contains(line, openMarker) {
			marks[len(marks)-1].last = number
		} else if open := strings.Index(line, openMarker); open >= 0 {
			if shut := strings.Index(line, closeMarker); 0 <= shut && shut < open && len(marks) > 0 {
				marks[len(marks)-1].last = number
			}
			marks = append(marks, lines{number, number})
		}
		number++
	}
	return strings.NewReplacer(openMarker, "", closeMarker, "").Replace(marked), marks
}
