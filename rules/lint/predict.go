package lint

import (
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/sym"
)

// prediction is a claim that still lacks its witnesses. They wait until every
// rule has run, so that they can steer clear of the chart's other faults.
type prediction struct {
	claim Claim
	route reach.Route
	given []sym.Assignment
}

func (p *Pass) predict(f Fault, route reach.Route) *prediction {
	if !p.Claims || f.Predicts.Stage == "" || route.Root.Define != nil {
		return nil
	}
	f.Predicts.Template, f.Predicts.Guessed = route.Root.Template.Name, p.Reach.Guesses(route) > 0
	if f.Predicts.Place.File == nil {
		f.Predicts.Place = f.Span
	}
	return &prediction{f.Predicts, route, f.Given}
}

// makeClaims gives each finding that has a prediction its claim.
func (p *Pass) makeClaims() {
	sample := p.Kube.Sampler()
	for i, own := range p.predictions {
		if own == nil {
			continue
		}
		// Helm renders every template before it reads any output.
		var earlier []reach.Route
		for j, other := range p.predictions {
			if other != nil && j != i && p.findings[j].Severity == Error &&
				(other.claim.Stage == StageRender || other.claim.Stage == StageYAML && own.claim.Stage != StageRender) {
				earlier = append(earlier, other.route)
			}
		}
		claim := &own.claim
		claim.Witnesses = p.Reach.Witnesses(own.route, earlier, sample, own.given...)
		for i := range claim.Witnesses {
			for _, api := range p.APIVersions {
				claim.Witnesses[i].Args = append(claim.Witnesses[i].Args, "--api-versions", api)
			}
		}
		p.findings[i].Claim = claim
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
