package compare

import (
	"cmp"

	"github.com/chartlint/chartlint/analyzers/reach"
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
