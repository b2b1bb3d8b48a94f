// Package suppress reads chartlint:ignore comments, and knows which findings
// they hide and which of them hide nothing.
package suppress

import (
	"fmt"
	"slices"
	"sort"

	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

// Set is the comments that bear on one chart. It keeps none of the chart's parse trees.
type Set struct {
	byPath map[string]fileComments
	// judged are the comments of the chart's own files that parse.
	judged []comment
	// used holds each rule name that has hidden a finding.
	used map[place]bool
}

// fileComments are the comments of one file, in order: those for all of it, and those for some lines.
type fileComments struct{ whole, local []comment }

// covering returns the comments that cover a line.
func (f fileComments) covering(line int) []comment {
	from := sort.Search(len(f.local), func(i int) bool { return f.local[i].last >= line })
	to := from
	for to < len(f.local) && f.local[to].first <= line {
		to++
	}
	return slices.Concat(f.whole, f.local[from:to])
}

type place struct {
	path   string
	offset int
}

func placeOf(s source.Span) place { return place{s.File.Path, s.Start} }

// New returns a set that reads the comments of a file when a finding stands in it, and calls none of them unused.
func New() *Set { return &Set{byPath: map[string]fileComments{}, used: map[place]bool{}} }

// Read collects the comments of a chart and of its unpacked subcharts.
func Read(root *chart.Chart) *Set {
	s := New()
	for _, c := range root.All() {
		if c.Vendored {
			continue
		}
		for _, file := range append([]*source.File{c.Manifest, c.Values}, c.CIValues...) {
			if file != nil {
				s.add(file.Path, scan(file, &syntax.Tree{}), true)
			}
		}
		for _, t := range c.Templates {
			s.add(t.File.Path, scan(t.File, t.Tree()), t.Tree().Root != nil)
		}
	}
	return s
}

func (s *Set) add(path string, comments []comment, judge bool) {
	if _, seen := s.byPath[path]; seen {
		return
	}
	var sorted fileComments
	for _, c := range comments {
		if c.wholeFile {
			sorted.whole = append(sorted.whole, c)
		} else {
			sorted.local = append(sorted.local, c)
		}
	}
	s.byPath[path] = sorted
	if judge {
		s.judged = append(s.judged, comments...)
	}
}

// Hides reports whether a comment covers the finding or a fault that it also stands for, and counts each such comment as used.
func (s *Set) Hides(f lint.Finding) bool {
	hidden := false
	for _, fault := range f.Aliases() {
		for _, c := range s.covering(fault.Span) {
			// A file that is ignored whole may still explain the faults of other files.
			hidden = hidden || c.coversAll() && !fault.Related
			for _, name := range c.names {
				if name.Text() == fault.Rule {
					s.used[placeOf(name)], hidden = true, true
				}
			}
		}
	}
	return hidden
}

// Spare counts as used the comments that would hide faults which are not reported. Those are faults all the same.
func (s *Set) Spare(unreported []lint.Finding) {
	for _, f := range unreported {
		s.Hides(f)
	}
}

func (s *Set) covering(span source.Span) []comment {
	file := span.File
	if _, seen := s.byPath[file.Path]; !seen {
		// A file given with -f may serve other charts too, so its comments are never called unused.
		s.add(file.Path, scan(file, &syntax.Tree{}), false)
	}
	comments := s.byPath[file.Path]
	if len(comments.local) == 0 {
		return comments.whole
	}
	return comments.covering(span.From().Line)
}

// Unused returns the findings of unused-ignore, given the rules that ran. Call
// it after Hides or Spare has seen every other finding.
func (s *Set) Unused(ran []*lint.Rule) []lint.Finding {
	if !slices.Contains(ran, rules.UnusedIgnore) {
		return nil
	}
	var found []lint.Finding
	for _, c := range s.judged {
		if len(c.names) == 0 && !c.wholeFile {
			found = append(found, unused(c.keyword, "this comment names no rule, so it hides nothing",
				"write "+marker+" RULE, then the reason"))
		}
		for _, name := range c.names {
			switch rule := rules.Lookup(name.Text()); {
			case rule == nil:
				found = append(found, unknown(name))
			case rule != rules.UnusedIgnore && slices.Contains(ran, rule) && !s.used[placeOf(name)]:
				found = append(found, stale(c, name))
			}
		}
	}
	return found
}

func unknown(name source.Span) lint.Finding {
	f := unused(name, fmt.Sprintf("there is no rule %s, so this hides nothing", name.Text()), "chartlint rules lists the names")
	if near, ok := spell.Nearest(name.Text(), rules.Names()); ok {
		f.Help, f.Fix = "write "+near, lint.Respell(name, name.Text(), near)
	}
	return f
}

func stale(c comment, name source.Span) lint.Finding {
	where, help := "on the lines that this comment covers", "remove the comment"
	if c.wholeFile {
		where = "in this file"
	}
	if len(c.names) > 1 {
		help = "remove " + name.Text() + " from the comment"
	}
	return unused(name, fmt.Sprintf("%s reports nothing %s", name.Text(), where), help)
}

func unused(span source.Span, message, help string) lint.Finding {
	rule := rules.UnusedIgnore
	return lint.Finding{Rule: rule.Name, Severity: rule.Severity, Span: span, Message: message, Help: help}
}
