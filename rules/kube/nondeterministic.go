package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "nondeterministic",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "Output that differs on every render",
	Doc: "`now`" + `, the ` + "`rand`" + ` and ` + "`gen`" + ` families, ` + "`uuidv4`" + ` and salted hashes give a new result each time. Every upgrade then
replaces the password or the certificate, and a GitOps tool never sees the release as in sync. A salted hash still
fits its password, so it gets only an info.

The rule is quiet on a fallback that is used only when ` + "`lookup`" + ` finds nothing, on hooks and tests, on the name of a Job, and on a
pod annotation behind a switch of its own, with which the user asks for a restart.`,
	Wrong: `-- templates/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: web
data:
  password: {{ randAlphaNum 24 | b64enc }}
`,
	Right: `-- templates/secret.yaml --
apiVersion: v1
kind: Secret
metadata:
  name: web
data:
  {{- $old := (lookup "v1" "Secret" .Release.Namespace "web").data | default dict }}
  password: {{ $old.password | default (randAlphaNum 24 | b64enc) }}
`,
	Check: checkNondeterministic,
})

func checkNondeterministic(p *lint.Pass) {
	for _, at := range p.Kube.Values {
		n := at.Node
		isRandom := n.Value != nil && n.Value.Has(sym.Random) || n.Text != nil && n.Text.Traits&sym.Random != 0
		if !isRandom || at.Resource.IsHook() || isOptionalRestart(p, at) || namesJob(at) {
			continue
		}
		// last is the call reported last. Two on one line make one value.
		var last source.Span
		search := p.Flow.SearchRandom()
		visit := func(v *sym.Value, trail *layout.Trail, when cond.Cond) {
			search.In(v, when, func(call *sym.Value, when cond.Cond) { reportRandom(p, at, call, trail, when, &last) })
		}
		if n.Value != nil {
			visit(n.Value, n.At.Trail, p.Kube.When(at))
		} else {
			n.Text.Holes(p.Flow.Conds, sym.Random, p.Kube.When(at), visit)
		}
	}
}

// namesJob reports whether a place is the name of a Job, which must be new for the Job to run again.
func namesJob(at kube.Placement) bool {
	return at.Resource.Kind == "Job" && slices.Equal(at.Node.Path(), []string{"metadata", "name"})
}

// isOptionalRestart reports whether a place is an annotation of a workload's pods that the user has to
// switch on. Helm's own manual gives that as the way to restart the pods with each upgrade.
func isOptionalRestart(p *lint.Pass, at kube.Placement) bool {
	path, conds := at.Node.Path(), p.Flow.Conds
	return at.Resource.IsWorkload() && len(path) == 5 && slices.Equal(path[:4], []string{"spec", "template", "metadata", "annotations"}) &&
		conds.Cost(p.Kube.When(at)) > conds.Cost(at.Resource.When)
}

func reportRandom(p *lint.Pass, at kube.Placement, call *sym.Value, trail *layout.Trail, when cond.Cond, last *source.Span) {
	f := p.InOutput(at.Resource.Manifest, when)
	printer := p.OwnAction(trail).Span()
	if f.Span = call.Site.Span(); !p.Chart.Owns(f.Span) {
		f.Span = printer
	}
	f.Message = fmt.Sprintf("%s gives a new result on every render, so this %s is never the same twice", call.Name, cmp.Or(at.Resource.Kind, "object"))
	if f.Help = "take it from the values, or keep the installed one with lookup"; !at.Resource.Is("Secret") && !strings.HasPrefix(call.Name, "gen") {
		f.Help = "print something that follows from the values, such as a checksum"
	}
	if call.Name == "htpasswd" || call.Name == "bcrypt" {
		f.Severity = lint.Info // only the salt differs, and the password still fits
	}
	if !printer.Contains(f.Span) {
		f.Relate(printer, "it is printed here")
	}
	if sameLine := last.File == f.Span.File && last.File != nil && last.From().Line == f.Span.From().Line; (!sameLine || *last == f.Span) && p.ReportFault(f) {
		*last = f.Span
	}
}
