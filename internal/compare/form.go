package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/upgrade"
)

// checkForms reports the keys that the new version no longer takes in their old form.
func (c *comparison) checkForms() {
	for _, change := range c.changes.reshaped {
		f := c.formFinding(change, change.old.Kinds, values.Map)
		effect := c.old.EffectOf(change.old)
		f.When = c.whenSet(change.old, effect)
		if c.Claims && effect.With != nil {
			if f.Proof = c.proveRefusal(c.completed(scenario{effect.With, c.Name})); f.IsRefuted() {
				f.Proof.Verdict, f.Proof.Observed = lint.Unproven, "the new version does not read it under these values"
			}
		}
		c.report(upgrade.NewRequirement, f)
	}
	for _, change := range c.changes.retyped {
		effect := c.old.EffectOf(change.old)
		s, refused := c.refusedForm(change, effect)
		if !refused {
			continue // A default is often mended to the form that the templates always needed.
		}
		f := c.formFinding(change, values.KindOf(change.old.Default), values.KindOf(change.next.Default))
		f.When = c.whenSet(change.old, effect)
		if c.Claims {
			f.Proof = c.proveRefusal(s)
		}
		c.report(upgrade.NewRequirement, f)
	}
}

func (c *comparison) formFinding(change valueChange, was, is values.Kind) lint.Finding {
	return lint.Finding{
		Span:    c.placeOf(change),
		Message: fmt.Sprintf("%s was %s and must now be %s: the install fails on its old form", change.old, was, is),
		Help:    "take both forms with kindIs, or give the new form another key",
		Related: relateOld(cmp.Or(change.old.Place(), c.readOf(change.old))),
	}
}

// refusedForm looks for a value in a key's old form that works in the old version and not in the new one.
func (c *comparison) refusedForm(change valueChange, effect summary.Effect) (scenario, bool) {
	base := c.completed(scenario{effect.Without, c.Name})
	// worsens reports whether a version surely has more faults under s, and whether it may.
	worsens := func(of side, n *values.Node, s scenario) (surely, maybe bool) {
		roots := of.ManifestsOf([]*values.Node{n})
		sure, unsure := c.faults(of, roots, s)
		usual, usuallyUnsure := c.faults(of, roots, base)
		surely = sure > usual || of.Fails(c.input(s, false))
		return surely, surely || unsure > usuallyUnsure
	}
	if effect.With == nil || c.next.Fails(c.input(base, false)) {
		return base, false
	}
	for _, sample := range samplesLike(change.old) {
		s := base.with(c.old.WithWholeItems(values.Nest(change.old.Path(), sample)))
		failsNow, _ := worsens(c.next, change.next, s)
		if _, mayHaveFailed := worsens(c.old, change.old, s); failsNow && !mayHaveFailed {
			return s, true
		}
	}
	return base, false
}

// samplesLike returns values of the type of a key's default: those that the chart shows, and the usual ones.
func samplesLike(n *values.Node) []any {
	const text = summary.Sample
	var samples []any
	for _, known := range n.Known {
		samples = append(samples, known.Value)
	}
	samples = append(samples,
		map[string]any{text: text}, []any{text}, []any{map[string]any{"name": text, "value": text}}, []any{map[string]any{"name": text}},
		text, text+": "+text, "- name: "+text)
	return slices.DeleteFunc(samples, func(sample any) bool {
		return !values.Truth(sample) || values.KindOf(sample) != values.KindOf(n.Default)
	})
}
