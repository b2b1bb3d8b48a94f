package prove

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chartlint/chartlint/rules/lint"
)

// parserLag is how many lines of content after the faulty text a YAML parser may stop.
const parserLag = 3

// position matches what follows a file's name in an error of the engine.
var position = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^:(\d+)(?::(\d+))?`) })

// ownFailure matches the causes for which the engine names the very field or function that fails.
var ownFailure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^>: (?:error calling|nil pointer evaluating|can't evaluate field)`)
})

// isPredictedError reports whether the engine's error names the place, at any depth of includes.
func (t *trial) isPredictedError(message string) bool {
	// This is how Helm reports required and fail, with which a chart refuses its values.
	refusal := strings.HasPrefix(message, "execution error at")
	if refusal && t.claim.Expect == "" || !strings.Contains(message, t.claim.Expect) {
		return false
	}
	if t.place == nil {
		// Helm names no file for text that went through tpl, but it quotes the text.
		quoted := strconv.Quote(t.claim.Place.Text)
		return t.claim.Place.Text != "" && strings.Contains(message, "error calling tpl") && strings.Contains(message, quoted[1:len(quoted)-1])
	}
	return slices.ContainsFunc(t.release.files, func(f *file) bool { return f.holds(t.claim.Place) && t.namesPlace(message, f) })
}

// causeOf returns what an error of the engine says after the last place that it names.
func causeOf(message string) string { return message[max(strings.LastIndex(message, ">: "), 0):] }

func (t *trial) namesPlace(message string, f *file) bool {
	// The parser finds out at the end of the file that something was not closed.
	unclosed := strings.HasPrefix(message, "parse error") && strings.HasSuffix(message, "unexpected EOF") && t.place.isProblem()
	for _, rest, found := strings.Cut(message, f.fullName); found; _, rest, found = strings.Cut(rest, f.fullName) {
		match := position().FindStringSubmatch(rest)
		if match == nil {
			continue
		}
		line, _ := strconv.Atoi(match[1])
		column, err := strconv.Atoi(match[2])
		if err != nil {
			column = -1
		}
		// Where this frame is the last, and the error is about one field or function, that must be the claim's.
		exactly := !strings.Contains(rest, "template: ") && ownFailure().MatchString(causeOf(rest))
		if unclosed || t.place.covers(line, column, exactly) {
			return true
		}
	}
	return false
}

// findFault looks for the claim's fault in the decoded output. The answer is zero when it is not there.
func (t *trial) findFault(plain *output) answer {
	if len(plain.faults) == 0 {
		return answer{}
	}
	marked, marks := t.marked(plain)
	for _, f := range marked.faults {
		if !t.isExpected(f) || !slices.ContainsFunc(marks, func(mark lines) bool { return t.isCausedAt(marked, f, mark) }) {
			continue
		}
		// The markers may have changed the output, and it is the plain one that must be at fault.
		if i := slices.IndexFunc(plain.faults, f.isLike); i >= 0 {
			return confirmed(f.stage, plain.faults[i].message)
		}
	}
	for _, f := range marked.faults {
		if f.stage == lint.StageYAML && slices.ContainsFunc(plain.faults, f.isLike) {
			if hidden, ok := t.findHidden(marked, f, marks); ok {
				return confirmed(lint.StageYAML, hidden.message)
			}
		}
	}
	// Where the output does not show the place, as for a variable, the path has to tell.
	if t.claim.Stage == lint.StageSchema && len(t.claim.Path) > 0 && (marks == nil || !t.place.prints()) {
		i := slices.IndexFunc(plain.faults, func(f fault) bool {
			return f.stage == lint.StageSchema && len(f.path) >= len(t.claim.Path) && t.isExpected(f)
		})
		if i >= 0 && (t.place == nil || t.reaches(t.place)) {
			return confirmed(lint.StageSchema, plain.faults[i].message)
		}
	}
	return answer{}
}

func (f fault) isLike(other fault) bool {
	return f.stage == other.stage && f.document.head == other.document.head &&
		parserLine().ReplaceAllString(f.message, "") == parserLine().ReplaceAllString(other.message, "")
}

// isExpected reports whether a fault is of the predicted sort. One that lies deeper than the
// claim's path is a fault of what the witness put there.
func (t *trial) isExpected(f fault) bool {
	if f.stage != t.claim.Stage || !strings.Contains(f.message, t.claim.Expect) {
		return false
	}
	return f.stage == lint.StageYAML || agree(t.claim.Path, f.path) && (len(t.claim.Path) == 0 || len(f.path) <= len(t.claim.Path))
}

// isCausedAt reports whether the text on the marked lines can be what is at fault.
func (t *trial) isCausedAt(o *output, f fault, mark lines) bool {
	// A place that prints nothing, or trims what follows, shows in the line after it.
	after := lines{mark.first, o.following(mark.last, 1)}
	if !f.document.overlaps(after) {
		return false
	}
	switch {
	case f.stage == lint.StageSchema && len(t.claim.Path) > 0:
		return f.at.overlaps(mark) || f.at.overlaps(after) && len(f.path) == len(t.claim.Path) && !isItem(o.lines[after.last])
	case f.stage == lint.StageSchema:
		return f.at.overlaps(mark)
	case isFiller(o.lines[f.document.first+breakingLine(strings.Split(f.document.text, "\n"))]):
		return false
	}
	soundBefore := o.parses(f.document, mark.first)
	// The parser may name the start of the enclosing block, so what counts is where the text stops parsing.
	if soundBefore && !o.parses(f.document, after.last+1) && !o.parses(f.document, o.following(mark.last, parserLag)+1) {
		return true
	}
	return !f.whole && f.at.overlaps(lines{mark.first, o.following(mark.last, parserLag)}) && (soundBefore || f.at.first >= mark.first)
}

// findText looks for the claim's text in the output. The answer is zero when it is not there.
func (t *trial) findText(plain *output) answer {
	expect := t.claim.Expect
	if expect == "" {
		return unproven("there is nothing to look for in the output")
	}
	line, found := plain.lineWith(expect, lines{0, len(plain.lines) - 1})
	if !found {
		return answer{}
	}
	if marked, marks := t.marked(plain); marks != nil && t.place.prints() {
		for _, mark := range marks {
			if line, found := marked.lineWith(expect, mark); found {
				return confirmed(lint.StageOutput, line)
			}
		}
		return unproven("the output holds " + expect + ", but from another place")
	}
	if t.place != nil && !t.reaches(t.place) {
		return unproven("the values do not reach it")
	}
	return confirmed(lint.StageOutput, line)
}

// lineWith returns the whole lines on which some text first appears in a range.
func (o *output) lineWith(text string, in lines) (string, bool) {
	before, after, found := strings.Cut(strings.Join(o.lines[in.first:in.last+1], "\n"), text)
	after, _, _ = strings.Cut(after, "\n")
	return strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:] + text + after), found
}
