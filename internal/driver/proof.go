package driver

import (
	"context"
	"errors"
	"slices"

	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/internal/prove"
	"github.com/chartlint/chartlint/rules/lint"
)

// prove tries the claims of the jobs' findings on the charts as they are on disk, and hides those that Helm refutes.
// Of the faults that the judge was unsure of, it reports those that Helm confirms.
func (l *Linter) prove(ctx context.Context, jobs []*job) {
	var claimed []*job
	total := 0
	for _, j := range jobs {
		if n := j.prepareClaims(); n > 0 {
			claimed, total = append(claimed, j), total+n
		}
	}
	if total == 0 {
		return
	}
	step := l.stage("proving findings", total)
	parallel(largestFirst(claimed), func(j *job) {
		prover := prove.Prover{Charts: l.Charts, CRDs: j.options.CRDs, Progress: step}
		err := guard(j.path, func() error { return prover.Prove(ctx, j.path, j.findings) })
		j.lateErr = errors.Join(j.lateErr, err)
		for _, f := range j.findings {
			if f.Proof != nil {
				f.Proof.Fetch = j.unfetched
			}
			if f.IsRefuted() && f.Dropped == "" {
				j.refuted = append(j.refuted, f)
			}
		}
		j.findings = slices.DeleteFunc(j.findings, func(f lint.Finding) bool { return f.IsRefuted() || f.Dropped != "" && !f.IsConfirmed() })
		for i, f := range j.findings {
			j.dropped = slices.DeleteFunc(j.dropped, func(other lint.Finding) bool { return f.Dropped != "" && lint.Compare(f, other) == 0 })
			j.findings[i].Dropped = ""
		}
	})
}

// unsure returns the dropped faults that a proof may bring back, less those that would then be hidden.
func (j *job) unsure() []lint.Finding {
	unsure := slices.DeleteFunc(distinct(slices.Clone(j.dropped)), func(f lint.Finding) bool {
		return f.Claim == nil || j.comments.Hides(f) || j.setup.config.Ignores(f)
	})
	if j.setup.baseline != nil {
		unsure = j.setup.baseline.New(unsure)
	}
	j.setSeverities(unsure)
	return unsure
}

// prepareClaims returns the number of claims. A fault may need the user's own
// values, so each claim also gets its witnesses laid over those, to try last.
func (j *job) prepareClaims() (n int) {
	if j.err != nil {
		return 0
	}
	j.findings = append(j.findings, j.unsure()...)
	hasGiven := len(j.options.Given.Values()) > 0
	for i, f := range j.findings {
		if f.Claim == nil {
			continue
		}
		n++
		if hasGiven {
			claim := *f.Claim
			claim.Witnesses = slices.Clone(claim.Witnesses)
			for _, w := range f.Claim.Witnesses {
				laid := j.options.Given.Values()
				values.Merge(laid, w.Values)
				w.Values = laid
				claim.Witnesses = append(claim.Witnesses, w)
			}
			j.findings[i].Claim = &claim
		}
	}
	return n
}
