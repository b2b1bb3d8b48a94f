// Package prove runs Helm's engine: to try the claims of findings, and to render a
// given release. It is the only place where a chart's code runs, and it runs it in a
// child process under limits on time and memory, with no cluster and no DNS.
package prove

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/rules/lint"
)

// The limits on one proof or render, unless others are set.
const (
	defaultTimeout = 10 * time.Second
	defaultMemory  = 1 << 30
)

// Prover proves findings by running the current executable again, whose main
// must start by calling Child when IsChild is true. The zero value is ready,
// and several charts may be proved at once.
type Prover struct {
	// Timeout and Memory, in bytes, limit each proof. Zero means the default.
	Timeout time.Duration
	Memory  int64
	// Charts are the folders of the store from which absent dependencies are borrowed.
	Charts []string
	// CRDs holds the custom kinds that the user gave. It may be nil.
	CRDs *kubetypes.Definitions
	// Progress, if set, is called after each proof, on the goroutine of Prove.
	Progress func()
}

// Prove sets Proof on each finding that has a Claim. Whatever the chart does
// is a verdict: the error is for a child that cannot be started or a context
// that has ended, and the claims not yet tried are then unproven.
func (p *Prover) Prove(ctx context.Context, chartPath string, findings []lint.Finding) error {
	var claimed []*lint.Finding
	for i := range findings {
		if f := &findings[i]; f.Claim != nil {
			f.Proof = &lint.Proof{Verdict: lint.Unproven, Stage: f.Claim.Stage, Chart: chartPath}
			claimed = append(claimed, f)
		}
	}
	// The child keeps the renders of one template at a time.
	slices.SortStableFunc(claimed, func(a, b *lint.Finding) int { return cmp.Compare(a.Claim.Template, b.Claim.Template) })

	child := process{timeout: p.Timeout, memory: p.Memory, crds: p.CRDs.Texts()}
	defer child.stop()
	for _, f := range claimed {
		var a answer
		err := child.ask(ctx, order{Chart: chartPath, Charts: p.Charts, Claim: new(newRequest(chartPath, f))}, &a)
		if limit, ok := errors.AsType[*LimitError](err); ok {
			a, err = unproven(limit.reason), nil
		}
		if err = errors.Join(ctx.Err(), err); err != nil {
			return err
		}
		f.Proof.Verdict, f.Proof.Stage, f.Proof.Observed = a.Verdict, cmp.Or(a.Stage, f.Claim.Stage), a.Observed
		if f.Claim.Guessed && a.Verdict == lint.Refuted {
			f.Proof.Verdict, f.Proof.Observed = lint.Unproven, "its condition could not be solved for values"
		}
		if len(f.Claim.Witnesses) > 0 {
			f.Proof.Values, f.Proof.Args = f.Claim.Witnesses[a.Witness].Values, a.Args
		}
		if p.Progress != nil {
			p.Progress()
		}
	}
	return nil
}
