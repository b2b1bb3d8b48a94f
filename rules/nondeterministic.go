package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&Rule{
	Name:     "nondeterministic",
	Group:    Types,
	Severity: lint.Warning,
	Summary:  "Output that differs on every render",
	Doc: "`now`" + `, the ` + "`rand`" + ` and ` + "`gen`" + ` families, ` + "`uuidv4`" + ` and salted hashes give a new result each time. Every upgrade then
replaces the password or the certificate, and a GitOps tool never sees the release as in sync. A salted hash still
fits its password, so it gets only an info.

The rule is quiet on a fallback that is used only when ` + "`lookup`" + ` finds nothing, on hooks and tests, and on a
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

func checkNondeterministic(p *Pass) {
	for _, at := range p.Kube.Values {
		n := at.Node
		isRandom := n.Value != nil && n.Value.Has(flow.Random) || n.Text != nil && n.Text.Traits&flow.Random != 0
		if !isRandom || at.Resource.IsHook() || p.isOptionalRestart(at) {
			continue
		}
		if n.Value != nil {
			(&randomSearch{Pass: p, at: at}).visit(n.Value, n.At.Trail, p.Kube.When(at))
		} else {
			n.Text.Holes(p.Flow.Conds, flow.Random, p.Kube.When(at), (&randomSearch{Pass: p, at: at}).visit)
		}
	}
}

// isOptionalRestart reports whether a place is an annotation of a workload's pods that the user has to
// switch on. Helm's own manual gives that as the way to restart the pods with each upgrade.
func (p *Pass) isOptionalRestart(at kube.Placement) bool {
	path, conds := at.Node.Path(), p.Flow.Conds
	return at.Resource.IsWorkload() && len(path) == 5 && slices.Equal(path[:4], []string{"spec", "template", "metadata", "annotations"}) &&
		conds.Cost(p.Kube.When(at)) > conds.Cost(at.Resource.When)
}

// randomSearch follows a printed value down to the calls that make it differ.
type randomSearch struct {
	*Pass
	at    kube.Placement
	steps int
	// last is the call reported last. Two on one line make one value.
	last source.Span
}

func (s *randomSearch) visit(v *flow.Value, trail *layout.Trail, when cond.Cond) {
	conds := s.Flow.Conds
	if s.steps++; !v.Has(flow.Random) || !conds.Possible(when) || s.steps > maxLeafSteps {
		return
	}
	switch {
	case v.Form == flow.Choice:
		if !s.Flow.DependsOnLookup(v.Cond) {
			s.visit(v.Args[0], trail, conds.And(when, v.Cond))
			s.visit(v.Args[1], trail, conds.And(when, v.Cond.Not()))
		}
	case v.Form == flow.Unknown && v.Has(flow.Lookup), v.Form == flow.Dict && v.Name != "":
		// As with dig, the function may pick what is stored. A built-in object is only handed on.
	case v.Form == flow.Unknown && strings.HasSuffix(v.Name, "sum") && v.Args[0].Has(flow.Literal):
		// The checksum of a manifest: that one is judged where it is printed.
	case v.Form == flow.Unknown && v.Site.Node != nil && !slices.ContainsFunc(v.Args, func(arg *flow.Value) bool { return arg.Has(flow.Random) }):
		s.report(v, trail, when)
	default:
		for _, arg := range v.Args {
			s.visit(arg, trail, when)
		}
		for _, entry := range v.Entries {
			s.visit(entry.Value, trail, conds.And(when, entry.When))
		}
	}
}

func (s *randomSearch) report(call *flow.Value, trail *layout.Trail, when cond.Cond) {
	if s.Flow.DependsOnLookup(when) {
		return
	}
	f := s.inOutput(s.at.Resource.Manifest, when, s.at.Node.When)
	printer := s.ownAction(trail).Span()
	if f.Span = call.Site.Span(); !s.owns(f.Span) {
		f.Span = printer
	}
	f.Message = fmt.Sprintf("%s gives a new result on every render, so this %s is never the same twice", call.Name, cmp.Or(s.at.Resource.Kind, "object"))
	if f.Help = "take it from the values, or keep the installed one with lookup"; !s.at.Resource.Is("Secret") && !strings.HasPrefix(call.Name, "gen") {
		f.Help = "print something that follows from the values, such as a checksum"
	}
	if call.Name == "htpasswd" || call.Name == "bcrypt" {
		f.Severity = lint.Info // only the salt differs, and the password still fits
	}
	if !printer.Contains(f.Span) {
		f.relate(printer, "it is printed here")
	}
	if sameLine := s.last.File == f.Span.File && s.last.File != nil && s.last.From().Line == f.Span.From().Line; (!sameLine || s.last == f.Span) && s.reportFault(f) {
		s.last = f.Span
	}
}
