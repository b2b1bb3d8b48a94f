package rules

import (
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/rules/lint"
)

// prediction is a claim that still lacks its witnesses. They wait until every
// rule has run, so that they can steer clear of the chart's other faults.
type prediction struct {
	claim lint.Claim
	route flow.Route
	given []flow.Assignment
}

func (p *Pass) predict(f fault, route flow.Route) *prediction {
	if !p.Claims || f.claim.Stage == "" || route.Root.Define != nil {
		return nil
	}
	f.claim.Template, f.claim.Guessed = route.Root.Template.Name, p.Flow.Guesses(route) > 0
	if f.claim.Place.File == nil {
		f.claim.Place = f.Span
	}
	return &prediction{f.claim, route, f.given}
}

// makeClaims gives each finding that has a prediction its claim.
func (p *Pass) makeClaims() {
	sample := p.Kube.Sampler()
	for i, own := range p.predictions {
		if own == nil {
			continue
		}
		// Helm renders every template before it reads any output.
		var earlier []flow.Route
		for j, other := range p.predictions {
			if other != nil && j != i && p.findings[j].Severity == lint.Error &&
				(other.claim.Stage == lint.StageRender || other.claim.Stage == lint.StageYAML && own.claim.Stage != lint.StageRender) {
				earlier = append(earlier, other.route)
			}
		}
		claim := &own.claim
		claim.Witnesses = p.Flow.Witnesses(own.route, earlier, sample, own.given...)
		for i := range claim.Witnesses {
			for _, api := range p.APIVersions {
				claim.Witnesses[i].Args = append(claim.Witnesses[i].Args, "--api-versions", api)
			}
		}
		p.findings[i].Claim = claim
	}
}
