package kube

import (
	"fmt"
	"slices"

	"github.com/chartlint/chartlint/analyzers/apiserver"
	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/spell"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "unknown-field",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "A field that the kind does not have, or a missing one that it needs",
	Doc: `The API server drops a field that it does not know, or refuses the object under strict validation. The rule names
the nearest field, or the level where this one belongs, also inside the defaults of a spliced value. It reports an object
with no ` + "`apiVersion` or `kind`" + `, and a workload with no ` + "`selector`" + `.

Where a value chooses the kind or the API version, it is quiet on an optional field that another choice has. A field
in the values of ` + "`ci/`" + ` is reported in that file.

Custom kinds are checked against their definition in ` + "`crds/`" + `. Without one, only their ` + "`metadata`" + ` is.

The fix renames a misspelt field. It is unsafe, since the field then takes effect.`,
	Wrong: `-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  clusterIp: None
`,
	Right: `-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  clusterIP: None
`,
	Check: checkUnknownField,
})

func checkUnknownField(p *lint.Pass) {
	for m := range kube.Having(p.Kube.Misfits, kube.UnknownField) {
		reportUnknownField(p, m)
	}
	for _, r := range p.Kube.Resources {
		checkRequiredFields(p, r)
		if r.Known || r.Kind == "" {
			continue
		}
		if meant, ok := spell.Nearest(r.Kind, kubetypes.KindsOf(r.APIVersion)); ok && !slices.Contains(kubetypes.KindsOf(r.APIVersion), r.Kind) && !isChosen(p, r) {
			for key := range r.Node.Named("kind") {
				f := p.InOutput(r.Manifest, p.Flow.Conds.And(r.When, key.When))
				p.Place(&f, key.At)
				f.Message, f.Help = fmt.Sprintf("%s has no kind %s", r.APIVersion, r.Kind), "write "+meant
				if f.Span.File != nil {
					f.Fix = lint.Respell(f.Span.File.Line(f.Span.From().Line), r.Kind, meant)
				}
				p.ReportFault(f)
			}
		}
	}
}

// isChosen reports whether a kind is a word that the user may set, which templates often compare in lower case.
func isChosen(p *lint.Pass, r *kube.Resource) bool {
	return slices.ContainsFunc(r.Node.Find("kind"), func(key *layout.Node) bool {
		words := p.Kube.Words(key)
		return len(words) > 1 && words[0].Text != r.Kind && words[0].At.Printed() != nil && words[0].At.Printed().IsPath()
	})
}

func reportUnknownField(p *lint.Pass, m *kube.Misfit) {
	f := p.InMisfit(m)
	path := m.Path()
	f.Message = fmt.Sprintf("%s of %s has no field %s", layout.PathName(path[:len(path)-1]), m.Resource.Describe(), m.Field)
	if len(m.Inside) > 0 {
		f.Message += ", which " + m.Node.Printed().String() + " holds"
	}
	if call, home := p.Kube.StrayCall(m); call != nil && m.Unprinted == nil && p.Chart.Owns(call.Span()) {
		printer := f.Span
		f.Span, f.Mistake = call.Span(), call.Span()
		f.Related = slices.DeleteFunc(f.Related, func(r lint.Related) bool { return r.Span == f.Span })
		f.Relate(printer, "the field is printed here")
		f.Help = "other calls print this helper where the field is right, in " + layout.PathName(home.Path()) + ": see that this one does too"
	} else if meant, ok := m.Meant(); ok {
		if f.Help = "write " + meant; m.Node.At.Literal != nil && f.Span.File != nil && f.Span.Text() == m.Field {
			f.Fix = &lint.Fix{Description: "rename it to " + meant, Edits: []lint.Edit{lint.Replace(f.Span, meant)}}
		}
	} else if v := m.Node.Printed(); len(m.Inside) == 1 && v.IsPath() && naming.Says(m.Field, naming.Switch) {
		f.Help = fmt.Sprintf("it is a switch of the chart's: print (omit %s %q)", v, m.Field)
	} else if slices.Contains(path[max(len(path)-3, 0):len(path)-1], m.Field) && m.Unprinted == nil {
		f.Help = fmt.Sprintf("it stands inside another %s: write the key once, or indent this one less", m.Field)
	} else if home := homeOf(p, m); home != "" && m.Unprinted == nil {
		if f.Help = "it belongs in " + home; len(m.Inside) > 0 {
			f.Help += ": move it out of the value, or print the value there if all of it belongs there"
		}
	} else if m.Unprinted == nil && len(m.Inside) == 0 && p.Kube.HasInOtherChoice(m) {
		f.Doubt = p.Reach.DoubtOfOption(m.Resource.When, m.When)
	} else if m.Unprinted == nil {
		f.Help = "use the field that " + m.Resource.APIVersion + " has for this, or remove it"
		if longer := m.Longer(); longer != "" {
			f.Help = "did you mean " + longer + "?"
		}
		if nested := m.Nested(); nested != "" {
			f.Help = "did you mean the nested field " + nested + "?"
		}
		// Text that is written for today's API is right, although the chart still names an old version for old clusters.
		if doubt := p.Reach.DoubtOfOldCluster(m.When); doubt != "" && p.Reach.DoubtOfOldCluster(m.Resource.Manifest.Prints(p.Flow.Conds, m.Node.At)) == "" {
			f.Doubt = doubt
		}
	}
	p.ReportFault(f)
}

func checkRequiredFields(p *lint.Pass, r *kube.Resource) {
	require := func(owner *layout.Node, key string, scope cond.Cond) {
		lacks := p.Flow.Conds.And(owner.Lacks(p.Flow.Conds, key), p.Flow.Conds.And(scope, r.Manifest.Unknown.Not()))
		f := p.InOutput(r.Manifest, lacks)
		p.Place(&f, owner.At)
		f.Message = fmt.Sprintf("%s has no %s", r.Describe(), layout.PathName(append(owner.Path(), key)))
		f.Predicts = lint.Claim{Stage: lint.StageSchema, Path: append(owner.Path(), key), Refusal: apiserver.Missing}
		if p.Lacking(&f, r, key); key == "apiVersion" && slices.ContainsFunc(r.Manifest.Documents, func(doc *layout.Node) bool { return doc.Find(key) != nil }) {
			f.Help = "give it one, or, if this text is part of another object, print both under the same condition"
		}
		p.ReportFault(f)
	}
	require(r.Node, "apiVersion", r.Scope)
	require(r.Node, "kind", r.Scope)
	if r.APIVersion == "apps/v1" && r.Known && r.Kind != "ControllerRevision" {
		for spec := range r.Node.Named("spec") {
			require(spec, "selector", r.When)
		}
	}
}
