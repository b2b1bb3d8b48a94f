package lint

import (
	"cmp"
	"slices"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/reach"
)

// makeClaims gives each fault that predicts something its claim. That waits until every rule
// has run, so that the witnesses can steer clear of the chart's other faults.
func (p *Pass) makeClaims() {
	predicting := slices.DeleteFunc(slices.Clone(p.entries), func(e *entry) bool {
		return e.Predicts.Stage == "" || e.verdict.Confidence < reach.Unsure || e.verdict.Route.Root.Define != nil
	})
	sample := p.Kube.Sampler()
	for _, own := range predicting {
		if own.into != nil {
			continue
		}
		// Helm renders every template before it reads any output.
		var earlier []reach.Route
		for _, other := range predicting {
			stage := other.Predicts.Stage
			if other != own && other.Dropped == "" && (other.Severity == Error || other.verdict.Supplied) &&
				(stage == StageRender || stage == StageYAML && own.Predicts.Stage != StageRender) {
				earlier = append(earlier, other.verdict.Route)
			}
		}
		claim, route := own.Predicts, own.verdict.Route
		claim.Template, claim.Guessed = route.Root.Template.Name, p.Reach.Guesses(route) > 0
		claim.Place = cmp.Or(claim.Place, own.Span)
		claim.Witnesses = p.Reach.Witnesses(route, earlier, sample, own.Given...)
		for i := range claim.Witnesses {
			if claim.Release != "" {
				claim.Witnesses[i].Args = append(claim.Witnesses[i].Args, "--name-template", claim.Release)
			}
			for _, api := range p.APIVersions {
				claim.Witnesses[i].Args = append(claim.Witnesses[i].Args, "--api-versions", api)
			}
		}
		own.Claim = &claim
	}
}

// RenderFails predicts that the render stops at the fault, with an error that holds the text.
func RenderFails(expect string) Claim {
	return Claim{Stage: StageRender, Expect: expect}
}

// Prints predicts that a call's result shows the text in the output. It predicts nothing
// where a function or a helper's caller may change the result first.
func Prints(call *flow.Call, expect string) Claim {
	if len(call.Frame.Callers) > 0 || !call.IsPrinted() {
		return Claim{}
	}
	return Claim{Stage: StageOutput, Expect: expect}
}
