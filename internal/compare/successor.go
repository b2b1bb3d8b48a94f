package compare

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/chartlint/chartlint/analyzers/values"
)

// leastLikeness is the score from which one key is named as the successor of another.
const leastLikeness = 4

// profile is what tells whether two keys are one setting under two names.
type profile struct {
	*values.Node
	// words are those of the whole path, and keys those of a section.
	words, keys []string
	// line is the template line that prints it, without its name.
	line string
}

func (s side) profileOf(n *values.Node) profile {
	p := profile{Node: n}
	for _, key := range n.Path() {
		p.words = append(p.words, wordsOf(key)...)
	}
	for _, child := range n.Children() {
		p.keys = append(p.keys, child.Key)
	}
	if site := s.Printed().Paths[n].Site; site.Node != nil && site.Span().File != nil {
		// A line that holds only an action may be about anything.
		if before, _, _ := strings.Cut(lineText(site.Span()), "{{"); len(before) > len("- value: ") {
			p.line = before
		}
	}
	return p
}

// wordsOf splits a key such as extraEnvVars or extra_env into its words, in lower case and the singular.
func wordsOf(key string) (words []string) {
	var spaced strings.Builder
	for i, r := range key {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(key[i-1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	for word := range strings.FieldsFuncSeq(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		words = append(words, strings.TrimSuffix(word, "s"))
	}
	return words
}

// addedKeys returns those that have a say in the new version's manifests, and that the old one did not read.
func (c *comparison) addedKeys() (added []profile) {
	var walk func(at valueChange)
	walk = func(at valueChange) {
		for _, n := range at.next.Children() {
			if n.Parent != at.next || !c.next.Printed().Within(n) {
				continue
			}
			was := at.old.Child(n.Key)
			if !c.old.Usage.IsRead(was) && !was.Foreign {
				added = append(added, c.next.profileOf(n))
			}
			walk(valueChange{was, n})
		}
	}
	walk(valueChange{c.old.Flow.Values.Root, c.next.Flow.Values.Root})
	return added
}

// successorOf returns the one new key that is most like a removed one, or nil.
func (c *comparison) successorOf(removed valueChange) (best *values.Node) {
	old, most := c.old.profileOf(removed.old), 0.0
	for _, added := range c.added() {
		switch score := likeness(old, added, added.Parent == removed.next.Parent); {
		case c.areOfTwoComponents(removed.old.Path(), added.Path()):
		case score > most:
			best, most = added.Node, score
		case score == most:
			best = nil
		}
	}
	if most < leastLikeness || best == nil {
		return nil
	}
	// A key that is more like it has a better claim, and so has a namesake that is as like it, such as one in a renamed section.
	heir := c.next.profileOf(best)
	for _, other := range c.changes.removed {
		// Several sections are often merged into one.
		isNearer := !slices.ContainsFunc(old.Children(), func(n *values.Node) bool { return n.Declared }) &&
			likeness(c.old.profileOf(other.old), heir, best.Parent == other.next.Parent) > most
		if isNearer || other.old.AnyBelow(func(n *values.Node) bool {
			return n != removed.old && n.Key == best.Key && likeness(c.old.profileOf(n), heir, false) >= most
		}) && other != removed {
			return nil
		}
	}
	return best
}

// areOfTwoComponents reports whether two keys lie in different top-level sections that both versions have.
func (c *comparison) areOfTwoComponents(a, b []string) bool {
	isKept := func(path []string) bool {
		was, is := c.old.Flow.Values.Root.Child(path[0]), c.next.Flow.Values.Root.Child(path[0])
		return len(path) > 1 && path[0] != "global" && c.old.Printed().Within(was) && c.next.Printed().Within(is)
	}
	return a[0] != b[0] && isKept(a) && isKept(b)
}

func likeness(a, b profile, siblings bool) float64 {
	score := 4*overlap(a.words, b.words) + 3*overlap(a.keys, b.keys)
	for _, sign := range []struct {
		holds  bool
		weight float64
	}{
		{strings.EqualFold(a.Key, b.Key), 2},
		{siblings, 1.5},
		{siblings && a.Declared && b.Declared && keyBefore(a.Node) == keyBefore(b.Node), 1},
		{a.line != "" && a.line == b.line, 3},
		{values.Truth(a.Default) && a.Default != true && reflect.DeepEqual(a.Default, b.Default), 2},
		{a.Default != nil && b.Default != nil && values.KindOf(a.Default) != values.KindOf(b.Default), -1},
	} {
		if sign.holds {
			score += sign.weight
		}
	}
	return score
}

// keyBefore returns the key that stands before another in its section, or "".
func keyBefore(n *values.Node) string {
	if i := slices.Index(n.Parent.Children(), n); i > 0 {
		return n.Parent.Children()[i-1].Key
	}
	return ""
}

// overlap returns the share of the words of two lists that both have.
func overlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if slices.Contains(b, word) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a)+len(b)-shared, 1))
}
