package lint

import (
	"cmp"
	"math"
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
)

// oneForEachSection makes one finding of a rule's faults that come of one absent section or misspelt key. It stands at the
// read that is nearest to the defaults, has the others as related places, and its fix mends them all.
func oneForEachSection(entries []*entry) {
	type cause struct {
		rule    string
		section *values.Node
	}
	reads := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.Absent == nil && e.Misspelt == nil || !e.mayStand() })
	slices.SortStableFunc(reads, func(a, b *entry) int {
		return cmp.Or(a.compare(b), Compare(a.Finding, b.Finding))
	})
	firsts := map[cause]*entry{}
	for _, read := range reads {
		key := cause{read.Rule, cmp.Or(read.Absent, read.Misspelt)}
		for read.Absent != nil && key.section.InItem && !key.section.IsItem {
			key.section = key.section.Parent // an entry that lacks several keys is one cause
		}
		first := firsts[key]
		if first == nil {
			firsts[key] = read
			continue
		}
		first.Relate(read.Span, "it is read here too")
		first.Fix = first.Fix.with(read.Fix)
		first.absorb(read)
	}
}

// oneForEachOutermost leaves out a fault of a key that is absent because the section around it is, where that is reported.
func oneForEachOutermost(entries []*entry) {
	sections := map[*values.Node]*entry{}
	for _, e := range entries {
		if e.Absent != nil && e.Cause == AbsentSection && e.stands() && sections[e.Absent] == nil {
			sections[e.Absent] = e
		}
	}
	for _, e := range entries {
		if e.Absent == nil || !e.mayStand() {
			continue
		}
		for n := e.Absent.Parent; n != nil && e.into == nil; n = n.Parent {
			if cause := sections[n]; cause != nil {
				cause.holder().Relate(e.Span, "it is read here too")
				cause.holder().absorb(e)
			}
		}
	}
}

// line is a line of a file.
type line struct {
	file   *source.File
	number int
}

func lineOf(span source.Span) line { return line{span.File, span.From().Line} }

// oneForEachCause leaves out a fault that follows from another fault: one that it names,
// or one with a greater cause on the same text. conds is the table of their conditions.
func oneForEachCause(entries []*entry, conds *cond.Table) {
	byLine := map[line][]*entry{}
	for _, e := range entries {
		if e.stands() {
			byLine[lineOf(e.Span)] = append(byLine[lineOf(e.Span)], e)
		}
	}
	for _, e := range entries {
		if !e.mayStand() || e.isRemark() {
			continue
		}
		candidates := byLine[lineOf(e.Span)]
		if e.Follows.File != nil {
			candidates = slices.Concat(byLine[lineOf(e.Follows)], candidates)
		}
		if i := slices.IndexFunc(candidates, func(cause *entry) bool { return cause.explains(e, conds) }); i >= 0 {
			candidates[i].holder().absorb(e)
		}
	}
	// A finding is all that is said of its text when the greater cause there was dropped, so what would hide that cause hides it.
	for _, cause := range entries {
		if cause.stands() || cause.into != nil {
			continue
		}
		for _, e := range byLine[lineOf(cause.Span)] {
			if !e.isRemark() && cause.Cause > e.Cause && overlap(cause.Span, e.Span) {
				e.Absorb(cause.Finding)
			}
		}
	}
}

// isRemark reports whether the entry is an info that holds of its text whatever else is wrong there.
func (e *entry) isRemark() bool { return e.Severity == Info && e.Cause == Other }

// oneForEachMistake makes one finding of the faults that name one mistake: the one that stands at it, or else the first after it.
func oneForEachMistake(entries []*entry) {
	named := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.Mistake.File == nil || !e.stands() })
	position := func(e *entry) int {
		switch {
		case e.Span == e.Mistake:
			return -1
		case e.Span.File != e.Mistake.File || e.Span.Start < e.Mistake.Start:
			return math.MaxInt
		}
		return e.Span.Start
	}
	slices.SortStableFunc(named, func(a, b *entry) int { return cmp.Or(cmp.Compare(position(a), position(b)), a.compare(b)) })
	firsts := map[source.Span]*entry{}
	for _, e := range named {
		if first := firsts[e.Mistake]; first != nil {
			first.absorb(e)
		} else {
			firsts[e.Mistake] = e
		}
	}
}

// explains reports whether another fault follows from this one.
func (e *entry) explains(other *entry, conds *cond.Table) bool {
	switch {
	case e.holder() == other:
		return false
	case !e.isRemark() && overlap(e.Span, other.Follows):
		return e.happensWith(other, conds)
	case e.Cause <= UnquotedEnv && other.Predicts.Refusal.IsOfContent() && overlap(e.Span, other.Span):
		return false // the text is refused in quotes too
	case e.Cause > other.Cause && overlap(e.Span, other.Span):
		return e.Severity >= other.Severity || e.happensWith(other, conds)
	case e.Predicts.Stage == StageRender && other.isLack() && lineOf(e.Span) == lineOf(other.Span):
		return e.happensWith(other, conds)
	}
	return false
}

// isLack reports whether the fault is a field that is missing, as one is where the action that prints it fails.
func (e *entry) isLack() bool { return e.Predicts.Refusal == apiserver.Missing }

// happensWith reports whether the fault happens under the least values that reach another.
func (e *entry) happensWith(other *entry, conds *cond.Table) bool {
	if e.verdict.Confidence == reach.Impossible || other.verdict.Confidence == reach.Impossible {
		return e.When == "" // one of them depends on no path
	}
	return conds.Holds(e.verdict.Route.When, conds.Solve(other.verdict.Route.When))
}

func overlap(a, b source.Span) bool {
	return a == b || a.File == b.File && a.Start < b.End && b.Start < a.End
}

// absorb makes the entry stand for another too, with the worse of their severities.
func (e *entry) absorb(other *entry) {
	if other.stands() {
		e.Severity = max(e.Severity, other.Severity)
	}
	e.Absorb(other.Finding)
	other.into, other.Dropped = e, reach.Consequence
}

// holder returns the entry that stands for this one.
func (e *entry) holder() *entry {
	for e.into != nil {
		e = e.into
	}
	return e
}
