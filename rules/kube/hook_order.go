package kube

import (
	"fmt"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "hook-order",
	Group:    lint.Kubernetes,
	Severity: lint.Warning,
	Summary:  "A pre-install hook that needs an object which does not exist yet",
	Doc: `Helm creates the pre-install hooks one at a time, by weight and then by name, and waits for each Job or Pod to finish.
The ordinary objects come after them all. A hook whose pod needs a later ServiceAccount, ConfigMap, Secret or claim of the
chart never starts, and the first install times out. An upgrade hides the fault, since the object is there by then.

The rule is quiet on an optional reference, and on a hook that is printed for upgrades only.`,
	Wrong: `-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: setup
` + setupJob,
	Right: `-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: setup
  annotations:
    helm.sh/hook: pre-install
    helm.sh/hook-weight: "-1"
` + setupJob,
	Check:    checkHookOrder,
	Silences: (*usage.Facts).UnknownObjects,
})

const setupJob = `-- templates/job.yaml --
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations:
    helm.sh/hook: pre-install
spec:
  template:
    spec:
      serviceAccountName: setup
      restartPolicy: Never
      containers:
        - name: migrate
          image: migrate:1.0
`

func checkHookOrder(p *lint.Pass) {
	first := map[[2]*kube.Resource]source.Span{}
	for _, early := range p.Kube.Graph().EarlyHooks() {
		f := p.InOutput(early.From.Manifest, early.When)
		p.PlaceOwn(&f, early.At.Parent.At)
		f.Doubt = reach.DoubtOfUnparsed(p.Chart)
		why := "which is no hook"
		f.Help = fmt.Sprintf("make the %s a pre-install hook with a weight below %d, or run this %s on post-install", early.Needed.Kind, early.Own.Weight, early.From.Kind)
		switch early.Turn.Phase {
		case refs.Later:
			why = "which is a hook of another event"
		case refs.PreInstall:
			if why = fmt.Sprintf("whose weight is %d", early.Turn.Weight); early.Turn.Weight == early.Own.Weight {
				why = "which has the same weight and a later name"
			}
			f.Help = fmt.Sprintf("give the %s a helm.sh/hook-weight below %d", early.Needed.Kind, early.Own.Weight)
		}
		f.Message = fmt.Sprintf("this pre-install %s needs the %s %q, %s and is created after it, so a first install fails", early.From.Kind, early.Needed.Kind, early.Name, why)
		f.Relate(early.Needed.Name.At.Parent.At.Span(), "the "+early.Needed.Kind+" is named here")
		f.Predicts = lint.Claim{Stage: lint.StageOutput, Unmet: refs.NotYet, Path: early.At.Path()}
		pair := [2]*kube.Resource{early.From, early.Needed.Resource}
		if f.Follows = first[pair]; p.ReportFault(f) && f.Follows.File == nil {
			first[pair] = f.Span
		}
	}
}
