package kube

import (
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/refs"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "removed-api",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "An API version that the cluster no longer serves",
	Doc: `Kubernetes drops beta API versions, and an install that sends one fails. With ` + "`--kube-version`" + ` this is an error
for that cluster. Without it, it is a warning if any cluster that the chart's ` + "`kubeVersion`" + ` allows has dropped the version.

The rule is quiet on a branch that ` + "`.Capabilities`" + ` chooses, and on an old version that the user must ask for
in the stead of a current one. It reads ` + "`crds/` too, and passes over a document with the `crd-install` hook, which Helm skips.",
	Wrong: `-- templates/pdb.yaml --
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: web
`,
	Right: `-- templates/pdb.yaml --
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
`,
	Check: checkRemovedAPI,
})

func checkRemovedAPI(p *lint.Pass) {
	checkRemovedDefinitions(p)
	for _, r := range p.Kube.Resources {
		minor, _, removed := kubetypes.Removed(r.APIVersion, r.Kind)
		if !removed || p.Flow.DependsOnCluster(r.When) || isOptIn(p, r) {
			continue
		}
		sent := p.Flow.Conds.And(r.When, p.Kube.Graph().InPhase(r, refs.Skipped).Not())
		f := p.InOutput(r.Manifest, p.Flow.Conds.And(sent, p.Flow.KubeAtLeast(minor)))
		f.Finding = removal(p, r.APIVersion, r.Kind)
		f.Predicts = lint.Claim{Stage: lint.StageSchema, Path: []string{"apiVersion"}}
		for _, form := range r.VersionAt.Text.Forms(p.Flow.Conds, f.At.When) {
			if i := slices.IndexFunc(form.Parts, layout.Part.Shows); i >= 0 && !isUsersChoice(form.Parts[i].Value, r) {
				here := f
				here.At.When = form.When
				p.PlaceOwn(&here, form.Parts[i].At)
				p.ReportFault(here)
			}
		}
	}
}

// checkRemovedDefinitions checks the files of crds/, which Helm sends as they stand.
func checkRemovedDefinitions(p *lint.Pass) {
	const old, kind = "apiextensions.k8s.io/v1beta1", "CustomResourceDefinition"
	minor, _, _ := kubetypes.Removed(old, kind)
	for _, c := range p.Chart.Linted() {
		for _, file := range c.CRDs() {
			for _, at := range kubetypes.VersionLines(file, old) {
				if p.Flow.Conds.Possible(p.Flow.KubeAtLeast(minor)) {
					f := removal(p, old, kind)
					f.Span = at
					p.Report(f)
				}
			}
		}
	}
}

// removal words the finding for a kind at a version that is gone.
func removal(p *lint.Pass, apiVersion, kind string) lint.Finding {
	minor, replacement, _ := kubetypes.Removed(apiVersion, kind)
	f := lint.Finding{Message: fmt.Sprintf("Kubernetes 1.%d removed %s from %s, so installing it fails there", minor, kind, apiVersion)}
	if f.Help = "use " + replacement; replacement == "" {
		f.Help = fmt.Sprintf("remove it, or print it only if .Capabilities.APIVersions.Has %q", apiVersion+"/"+kind)
	} else if change := kubetypes.ChangeSince(apiVersion, kind); change != "" {
		f.Help += ", where " + change
	}
	if p.KubeVersion == "" {
		f.Severity = lint.Warning
	}
	return f
}

// isUsersChoice reports whether the version is a value that the user would have to set to the removed one.
func isUsersChoice(v *sym.Value, r *kube.Resource) bool {
	return v != nil && v.IsPath() && v.Node.Default != r.APIVersion
}

// isOptIn reports whether the document has a served version unless the user asks for this one.
func isOptIn(p *lint.Pass, r *kube.Resource) bool {
	return slices.ContainsFunc(p.Kube.Resources, func(other *kube.Resource) bool {
		if other.Node != r.Node || other.Kind != r.Kind {
			return false
		}
		_, _, removed := kubetypes.Removed(other.APIVersion, other.Kind)
		return !removed && p.Flow.Conds.Cost(other.When) < p.Flow.Conds.Cost(r.When)
	})
}
