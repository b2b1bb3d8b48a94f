package compare

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/rules/lint"
)

// proveIgnored confirms that a key changes the old version's manifests and not the new one's.
func (c *comparison) proveIgnored(effect summary.Effect) *lint.Proof {
	without, with := c.completed(scenario{effect.Without, c.Name}), c.completed(scenario{effect.With, c.Name})
	if effect.With == nil {
		return c.proof(lint.Unproven, lint.StageOutput, with, "no values were found that show its effect")
	}
	line, rendered := effectOn(c.engine.install, without, with)
	if !rendered || line == "" {
		return c.proof(lint.Unproven, lint.StageOutput, with, "the old version shows no effect of these values")
	}
	switch kept, rendered := effectOn(c.engine.renew, without, with); {
	case !rendered:
		if failure := c.engine.renew(with).failure(); failure != "" && c.engine.renew(without).failure() == "" {
			return c.proof(lint.Confirmed, lint.StageRender, with, failure)
		}
		return c.proof(lint.Unproven, lint.StageOutput, with, "the new version does not render with these values")
	case kept != "":
		return c.proof(lint.Refuted, lint.StageOutput, with, "")
	}
	return c.proof(lint.Confirmed, lint.StageOutput, with, "it decided whether the old version prints "+phrase.Shorten(line, maxShown)+", and the new one prints the same without it")
}

// effectOn returns a line of a manifest that only one of two scenarios has, and whether both render.
// The lines that two renders of one scenario differ in do not count.
func effectOn(run func(scenario, ...string) render, without, with scenario) (line string, rendered bool) {
	first, again, changed := run(without), run(without), run(with)
	if first.refusal() != "" || changed.refusal() != "" || len(first.Files) != len(changed.Files) {
		return "", false
	}
	for _, name := range slices.Sorted(maps.Keys(changed.Files)) {
		if chart.IsNotes(name) {
			continue
		}
		random := map[string]bool{}
		for _, line := range differingLines(first.Files[name], again.Files[name]) {
			random[keyOfLine(line)] = true
		}
		for _, line := range differingLines(changed.Files[name], first.Files[name]) {
			if !random[keyOfLine(line)] {
				return line, true
			}
		}
	}
	return "", true
}

// differingLines returns the lines that one text has more often than the other, those of the first text first.
func differingLines(a, b string) []string {
	surplus := map[string]int{}
	for i, text := range []string{a, b} {
		for line := range strings.Lines(text) {
			surplus[strings.TrimSpace(line)] += 1 - 2*i
		}
	}
	var lines []string
	for line := range strings.Lines(a + "\n" + b) {
		if line = strings.TrimSpace(line); surplus[line] != 0 && line != "" && line != "---" {
			lines = append(lines, line)
		}
	}
	return lines
}

// keyOfLine returns "" for a line with no key, as in a certificate.
func keyOfLine(line string) string {
	if key, _, found := strings.Cut(line, ":"); found {
		return key
	}
	return ""
}
