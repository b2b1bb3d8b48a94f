package compare

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/phrase"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/summary"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/rules/lint"
)

func (c *comparison) proof(verdict lint.Verdict, stage lint.Stage, s scenario, observed string) *lint.Proof {
	w := reach.Witness{Values: s.values, Args: []string{"--kube-version", c.engine.next.release.KubeVersion}}
	if stage == lint.StageRender {
		w.Args = append(w.Args, "--is-upgrade")
	}
	if s.release != DefaultName {
		w.Args = append(w.Args, "--name-template", s.release)
	}
	if c.Namespace != DefaultNamespace {
		w.Args = append(w.Args, "--namespace", c.Namespace)
	}
	return &lint.Proof{Verdict: verdict, Stage: stage, Witness: w, Chart: c.next.Chart.Path, Observed: observed, Fetch: c.next.Chart.Unfetched()}
}

// completed returns a scenario with the values that either version requires whatever the others are.
func (c *comparison) completed(s scenario) scenario {
	return scenario{c.old.Accepted(), s.release}.with(c.next.Accepted()).with(s.values)
}

// proveRupture renders both versions under each scenario in turn, and asks the API server's validation.
func (c *comparison) proveRupture(r rupture, scenarios ...scenario) *lint.Proof {
	var proof *lint.Proof
	for _, s := range append(scenarios, c.completed(scenarios[len(scenarios)-1])) {
		before, after := c.engine.install(s), c.engine.renew(s)
		if failure := cmp.Or(before.refusal(), after.refusal()); failure != "" {
			proof = c.proof(lint.Unproven, lint.StageUpgrade, s, failure)
			continue
		}
		for _, seen := range c.ruptures(before.Inventory, after.Inventory) {
			if seen.key() == r.key() && seen.old.Name == r.old.Name {
				return c.confirm(seen, s)
			}
		}
		// The server says nothing about the update of an object that it would not have created.
		if was := before.Find(r.old.ID); was == nil || len(after.Unread) > 0 || len(c.server.Create(was.Body)) > 0 {
			proof = c.proof(lint.Unproven, lint.StageUpgrade, s, cmp.Or(before.failure(), after.failure(), "the old version does not install with these values"))
			continue
		}
		return c.proof(lint.Refuted, lint.StageUpgrade, s, "")
	}
	return proof
}

func (c *comparison) confirm(r rupture, s scenario) *lint.Proof {
	if r.refusal == nil {
		return c.proof(lint.Confirmed, lint.StageOutput, s, "the old version renders "+nameOf(r.old)+", and the new one does not")
	}
	return c.proof(lint.Confirmed, lint.StageUpgrade, s, nameOf(r.old)+" is invalid: "+r.refusal.Message)
}

// proveRefusal confirms that the old version installs, and that the new one fails or prints an invalid object.
func (c *comparison) proveRefusal(s scenario) *lint.Proof {
	before, after := c.engine.install(s), c.engine.upgrade(s)
	switch {
	case before.failure() != "":
		return c.proof(lint.Unproven, lint.StageRender, s, "the old version fails too: "+before.failure())
	case after.failure() != "":
		return c.proof(lint.Confirmed, lint.StageRender, s, after.failure())
	}
	if found, words := c.newInvalidities(before, after); len(found) > 0 {
		return c.proof(lint.Confirmed, lint.StageSchema, s, words[found[0]])
	}
	return c.proof(lint.Refuted, lint.StageRender, s, "")
}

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
