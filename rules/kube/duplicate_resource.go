package kube

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "duplicate-resource",
	Group:    lint.Kubernetes,
	Severity: lint.Error,
	Summary:  "Two objects of one kind, namespace and name",
	Doc: `A cluster holds one object for a kind, a namespace and a name. Helm sends both, and the install fails or the
second overwrites the first. A loop whose objects leave the item out of their name has the same fault.

The rule is quiet where the conditions exclude each other, and on hooks, which may share a name.`,
	Wrong: `-- templates/a.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
-- templates/b.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
`,
	Right: `-- templates/a.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
-- templates/b.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-scripts
`,
	Check: checkDuplicateResource,
})

// namedResource is a resource under one of its names.
type namedResource struct {
	*kube.Resource
	name kube.Name
}

// maxNamesakes bounds the earlier resources that one is compared with.
const maxNamesakes = 256

func checkDuplicateResource(p *lint.Pass) {
	counts := map[string]int{}
	for _, r := range p.Kube.Resources {
		counts[r.Kind]++
	}
	reader, earlier := p.Kube.Reader(), map[[2]string][]namedResource{}
	resources := slices.Clone(p.Kube.Resources)
	slices.SortStableFunc(resources, func(a, b *kube.Resource) int {
		return strings.Compare(a.Manifest.Frame.Template.Name, b.Manifest.Frame.Template.Name)
	})
	for _, r := range resources {
		if r.Kind == "" || counts[r.Kind] == 1 || r.IsHook() {
			continue
		}
		for _, name := range reader.Names(r.Node, "metadata", "name").List {
			// Names that are the same have the same text under the defaults, or none that is known.
			alike := [2]string{r.Kind, name.Text}
			for _, other := range earlier[alike][max(len(earlier[alike])-maxNamesakes, 0):] {
				if same := reader.Same(name.Spelling, other.name.Spelling); same != cond.False && other.Node != r.Node && other.Group() == r.Group() {
					reportDuplicate(p, reader, other, namedResource{r, name}, same)
				}
			}
			earlier[alike] = append(earlier[alike], namedResource{r, name})
		}
	}
}

func reportDuplicate(p *lint.Pass, reader *kube.Reader, first, second namedResource, when cond.Cond) {
	conds := p.Flow.Conds
	for _, each := range []namedResource{first, second} {
		when = conds.And(conds.And(when, each.name.When), conds.And(p.Kube.Installed(each.Resource), each.Manifest.Unknown.Not()))
	}
	if !conds.Possible(when) || second.name.Known && second.name.Text == "" && conds.Implies(when, reader.Usual(second.name.Spelling)) {
		return
	}
	// Two iterations may take different branches.
	if when = conds.And(when, reader.SameNamespace(first.Resource, second.Resource)); p.Flow.DependsOnItem(when) {
		return
	}
	// An undeclared override that several components share is the user's own way to one name.
	if second.name.IsUnoffered() || usesRivalDefine(p, first) || usesRivalDefine(p, second) {
		return
	}
	f := p.InOutput(second.Manifest, when)
	p.PlaceOwn(&f, second.name.At.Parent.At)
	f.Message = fmt.Sprintf("another %s has the same name and namespace, so the two cannot both be installed", second.Kind)
	f.Help = "give each its own name, or make their conditions exclude each other"
	if first.Manifest == second.Manifest && first.name.At.Parent.At.Span() == f.Span {
		f.Message = fmt.Sprintf("this %s is printed more than once with one name, and only one can be installed", second.Kind)
		f.Help = "put the loop's item, or the helper's argument, in the name"
	}
	f.Relate(first.name.At.Parent.At.Span(), "the other is named here")
	f.Predicts = lint.Claim{Stage: lint.StageSchema, Expect: lint.DuplicateResource}
	p.ReportFault(f)
}

// usesRivalDefine reports whether a name is printed by a define that replaces one of the resource's own chart.
// That cause is define-collision's to report.
func usesRivalDefine(p *lint.Pass, r namedResource) bool {
	own := r.Manifest.Frame.Template.Chart
	return slices.ContainsFunc(p.Chart.Namespace().Overridden(), func(loser *chart.Define) bool {
		winner := p.Chart.Namespace().Lookup(loser.Name)
		line := r.name.At.Parent.At.Span()
		return loser.Template.Chart == own && winner.Template.File != loser.Template.File && line.File != nil &&
			strings.Contains(line.File.Line(line.From().Line).Text(), strconv.Quote(loser.Name))
	})
}
