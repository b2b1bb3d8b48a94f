package compare

import (
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// valueChange is one path in the two versions.
type valueChange struct{ old, next *values.Node }

// changes are the differences between the values of the two versions.
type changes struct {
	// removed are the outermost keys that had a say in a manifest and have none now.
	removed []valueChange
	// reshaped are the scalars that the new version reads keys of.
	reshaped []valueChange
	// retyped are those whose default is another of a map, a list and a text.
	retyped []valueChange
	// defaults are the innermost keys whose default differs.
	defaults []valueChange
}

func (c *comparison) findChanges() (found changes) {
	root := valueChange{c.old.Flow.Values.Root, c.next.Flow.Values.Root}
	c.findRemoved(&found, root, false)
	c.findDefaults(&found, root)
	return found
}

// findRemoved looks below a key. whole is set when the old version uses all that is in it.
func (c *comparison) findRemoved(found *changes, at valueChange, whole bool) {
	printed := c.old.Printed()
	item := at.old.FindItem()
	whole = whole || printed.Paths[at.old].Whole || c.isDropped(at)
	below := slices.Clone(at.old.Children())
	if item != nil && printed.Within(item) {
		// A loop over a map reads its keys, whatever their names.
		below, whole = append(below, item), whole || printed.Paths[item].Whole
	}
	for _, was := range below {
		change := valueChange{was, at.next.At(was.Path()[len(at.old.Path()):])}
		isUsed := printed.Within(was) || whole && was.IsOffered() || c.isDropped(change)
		switch {
		case !isUsed || was.Source() != nil || change.next.Foreign || !was.Foreign && !c.old.Usage.IsRead(was):
		case c.isIgnored(change):
			if !was.IsItem {
				found.removed = append(found.removed, change)
			}
		case c.isReshaped(change):
			found.reshaped = append(found.reshaped, change)
		default:
			if isRetyped(change) && !c.next.IsKindTested(change.next) {
				found.retyped = append(found.retyped, change)
			}
			c.findRemoved(found, change, whole)
		}
	}
}

// isDropped reports whether a section is for a dependency that the old version lacks in charts/, and the new one does not name.
func (c *comparison) isDropped(at valueChange) bool {
	if at.old.Parent != c.old.Flow.Values.Root || at.next.Foreign || c.next.Usage.ChartAt(at.next) != nil {
		return false
	}
	for _, absent := range c.old.Chart.Absent {
		if chart.NameOf(absent) == at.old.Key {
			return true
		}
	}
	return false
}

// isIgnored reports whether a key has no say in the new version's manifests.
func (c *comparison) isIgnored(at valueChange) bool {
	n := at.next
	switch {
	case c.next.Usage.Incomplete:
		return false
	case !c.next.Usage.IsRead(n):
		return !c.next.Printed().Touches(n)
	case values.KindOf(n.Parent.Default).Is(values.Scalar) && values.KindOf(at.old.Parent.Default) == values.Map:
		// The section has become a scalar, which is printed whole.
		return !c.next.Printed().Within(n) && !c.next.IsKindTested(n.Parent) && at.old.Declared && values.Truth(n.Parent.Default)
	}
	return c.next.Mentioned().Within(n) && !c.next.Printed().Touches(n) && !c.next.MayHideUse(n)
}

func (c *comparison) isReshaped(at valueChange) bool {
	return at.old.Kinds.Is(values.Scalar) && !c.old.Usage.IsTakenApart(at.old) && !c.next.IsKindTested(at.next) &&
		!c.next.Printed().Paths[at.next].Whole && slices.ContainsFunc(at.next.Children(), c.next.Printed().Within)
}

func isRetyped(at valueChange) bool {
	const forms = values.Collection | values.String
	was, is := values.KindOf(at.old.Default), values.KindOf(at.next.Default)
	return was != is && was.Is(forms) && is.Is(forms) && !at.old.InItem
}

func (c *comparison) findDefaults(found *changes, at valueChange) {
	var keys []string
	for _, n := range slices.Concat(at.next.Children(), at.old.Children()) {
		if n.Declared && (n.Parent == at.old || n.Parent == at.next) {
			keys = append(keys, n.Key)
		}
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		change := valueChange{at.old.Child(key), at.next.Child(key)}
		was, is := change.old.Default, change.next.Default
		isSection := func(value any) bool { return value == nil || values.KindOf(value) == values.Map }
		isTakenApart := values.Truth(was) && values.Truth(is) || c.old.Usage.IsTakenApart(change.old) || c.next.Usage.IsTakenApart(change.next)
		switch {
		case reflect.DeepEqual(was, is) || isBlank(was) && isBlank(is):
		case !c.old.knows(change.old) || !c.old.Usage.IsRead(change.old) || !c.next.Usage.IsRead(change.next) || change.old.Foreign != change.next.Foreign:
		case slices.Contains(found.removed, change):
		case isSection(was) && isSection(is) && isTakenApart:
			c.findDefaults(found, change)
		default:
			found.defaults = append(found.defaults, change)
		}
	}
}

// isBlank reports whether a default is one of the ways to say "not set".
func isBlank(value any) bool { return !values.Truth(value) && !values.KindOf(value).May(values.Number) }
