package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

// blame puts the finding of a rupture at the line of the new version that causes it. Its related places are the
// object's field and the old version's line.
func (c *comparison) blame(f *lint.Finding, r rupture, s scenario, field apiserver.Path) {
	was := c.old.traceOf(r.old, field)
	is, wasAround := c.whereGone(r.old), was
	if r.next != nil {
		around := field
		if _, isThere := apiserver.At(r.next.Body, field); !isThere && len(field) > 2 {
			around = field[:len(field)-1] // What took the field away is among the lines beside it.
		}
		is, wasAround = c.next.traceOf(r.next, around), c.old.traceOf(r.old, around)
	}
	oldLine := relateOld(changedLine(was, is, c.next.Chart, c.old.Chart))
	if _, wasThere := apiserver.At(r.old.Body, field); !wasThere {
		oldLine, wasAround.Lines = []lint.Related{lint.Relate(was.Field, "the old version does not set it below "+phrase.Shorten(lineText(was.Field), maxShown))}, nil
	}
	f.Span = changedLine(is, wasAround, c.old.Chart, c.next.Chart)
	if change, ok := c.defaultBehind(r, s); ok {
		if f.Span = c.placeOf(change); change.old.Place().File != nil {
			oldLine = relateOld(change.old.Place())
		}
		if f.Help = "keep the old default"; c.Given != nil {
			f.Help = fmt.Sprintf("set %s to %s, its old default", change.next, show(change.old.Default, maxShown))
		}
	}
	if r.next != nil && !sameLine(is.Field, f.Span) {
		f.Related = append(f.Related, lint.Relate(is.Field, "the field of the "+r.old.Kind+" is printed here"))
	}
	f.Related = append(f.Related, oldLine...)
}

// traceOf falls back on the first line of the template, for an object that only Helm's engine could render.
func (s side) traceOf(o *summary.Object, field apiserver.Path) summary.Trace {
	t := o.Trace(field)
	if root := s.Manifest(o.Template); t.Field.File == nil && root != nil {
		t.Field = root.Template.File.Line(1)
	}
	t.Field = cmp.Or(t.Field, chart.Locate(s.Chart.Manifest, "version"))
	return t
}

// whereGone returns the tests in the template that printed an object, or the chart's version if that is gone too.
func (c *comparison) whereGone(o *summary.Object) summary.Trace {
	root := c.next.Manifest(o.Template)
	if root == nil {
		return summary.Trace{Field: chart.Locate(c.next.Chart.Manifest, "version")}
	}
	file := root.Template.File
	t := summary.Trace{Field: file.Line(1)}
	for number := 1; number <= strings.Count(file.Text, "\n"); number++ {
		line := file.Line(number)
		if t.Lines = append(t.Lines, line); strings.HasPrefix(line.Text(), "kind:") {
			break
		}
	}
	return t
}

// changedLine returns the innermost line of a trace that the other version lacks altogether, or else one that the other
// trace lacks, or else the field's. A line of the chart's own comes before one in a vendored chart.
func changedLine(t, otherTrace summary.Trace, other, own *chart.Chart) source.Span {
	isNew := func(line source.Span) bool {
		text := lineText(line)
		return !slices.ContainsFunc(other.TemplatesInOrder(), func(t *chart.Template) bool { return strings.Contains(t.File.Text, text) })
	}
	isOther := func(line source.Span) bool {
		return otherTrace.Lines != nil && own.Owns(line) &&
			!slices.ContainsFunc(otherTrace.Lines, func(other source.Span) bool { return lineText(other) == lineText(line) })
	}
	for _, changed := range []func(source.Span) bool{func(line source.Span) bool { return own.Owns(line) && isNew(line) }, isNew, isOther} {
		if i := slices.IndexFunc(t.Lines, changed); i >= 0 {
			return t.Lines[i]
		}
	}
	return t.Field
}

// defaultBehind returns the changed default without which a rupture goes away.
func (c *comparison) defaultBehind(r rupture, s scenario) (valueChange, bool) {
	root := c.next.Manifest(cmp.Or(r.next, r.old).Template)
	if root == nil || len(c.changes.defaults) == 0 || !r.isAmong(c.rupturesUnder(s, []string{r.old.Kind})) {
		return valueChange{}, false
	}
	for _, change := range c.changes.defaults {
		if !c.next.UsesOf(root).Touches(change.next) {
			continue
		}
		pinned := scenario{values.Nest(change.old.Path(), change.old.Default), s.release}.with(s.values)
		if !r.isAmong(c.rupturesBetween(s, pinned, []string{r.old.Kind}, false)) {
			return change, true
		}
	}
	return valueChange{}, false
}

// placeOf returns the line of a key in the new defaults. For one that is not there, it is that of
// the nearest key that stood after it or before it, or else above it.
func (c *comparison) placeOf(at valueChange) source.Span {
	for ; at.old.Parent != nil && at.next.Parent != nil; at = (valueChange{at.old.Parent, at.next.Parent}) {
		near := []*values.Node{at.old}
		if siblings := at.old.Parent.Children(); at.old.Declared && !at.old.IsItem {
			i := max(slices.Index(siblings, at.old), 0)
			near = slices.Clone(siblings[:i])
			slices.Reverse(near)
			near = slices.Concat(siblings[i:], near)
		}
		for _, was := range near {
			if n := at.next.Parent.Find(was.Key); n != nil && n.Declared && n.Place().File != nil {
				return n.Place()
			}
		}
	}
	return cmp.Or(c.next.Chart.Values, c.next.Chart.Manifest).Line(1)
}

// dependencyLine returns, for a place in a vendored chart, the version of the dependency that brings it in.
func (c *comparison) dependencyLine(at source.Span) (source.Span, bool) {
	for _, sub := range c.next.Chart.All() {
		if !sub.Vendored || sub.Parent.Vendored || !source.Within(sub.Path, at.File.Path) {
			continue
		}
		if i := slices.Index(sub.Parent.Meta.Dependencies, sub.Dependency); i >= 0 {
			return sub.Parent.DependencyField(i, "version"), true
		}
		return chart.Locate(sub.Parent.Manifest, "version"), true
	}
	return source.Span{}, false
}

// relateOld quotes a line of the old version, which may be in no file that the user can open.
func relateOld(line source.Span) []lint.Related {
	if line.File == nil {
		return nil
	}
	return []lint.Related{lint.Relate(line, "the old version has "+phrase.Shorten(lineText(line), maxShown))}
}

func sameLine(a, b source.Span) bool { return a.File == b.File && a.From().Line == b.From().Line }
