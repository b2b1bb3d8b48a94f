package kube

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/chart/syntax"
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

// namesakes holds the resources of one kind whose names have one text under the defaults, or none that is known.
type namesakes struct {
	byChart map[*chart.Chart][]namedResource
	// written has one for each place that writes the name. What clashes with an alias of
	// a chart clashes with its other aliases, so the one that is most often there stands for them.
	written []namedResource
	index   map[source.Span]int
	cost    []cond.Cost
}

func (n *namesakes) add(p *lint.Pass, r namedResource) {
	n.byChart[r.Chart()] = append(n.byChart[r.Chart()], r)
	at, cost := r.name.At.Parent.At.Span(), p.Flow.Conds.Cost(p.Flow.Conds.And(r.name.When, p.Kube.Installed(r.Resource)))
	if i, ok := n.index[at]; !ok {
		n.index[at], n.written, n.cost = len(n.written), append(n.written, r), append(n.cost, cost)
	} else if cost < n.cost[i] {
		n.written[i], n.cost[i] = r, cost
	}
}

// rivals returns the earlier resources to compare one with.
func (n *namesakes) rivals(r *kube.Resource) []namedResource {
	last := func(list []namedResource) []namedResource { return list[max(len(list)-maxNamesakes, 0):] }
	others := slices.DeleteFunc(slices.Clone(last(n.written)), func(other namedResource) bool { return other.Chart() == r.Chart() })
	return append(others, last(n.byChart[r.Chart()])...)
}

func checkDuplicateResource(p *lint.Pass) {
	counts := map[string]int{}
	for _, r := range p.Kube.Resources {
		counts[r.Kind]++
	}
	reader, earlier := p.Kube.Reader(), map[[2]string]*namesakes{}
	resources := slices.Clone(p.Kube.Resources)
	slices.SortStableFunc(resources, func(a, b *kube.Resource) int {
		return strings.Compare(a.Manifest.Frame.Template.Name, b.Manifest.Frame.Template.Name)
	})
	for _, r := range resources {
		if r.Kind == "" || counts[r.Kind] == 1 || r.IsHook() {
			continue
		}
		for _, name := range reader.Names(r.Node, "metadata", "name").List {
			alike := [2]string{r.Kind, name.Text}
			if earlier[alike] == nil {
				earlier[alike] = &namesakes{byChart: map[*chart.Chart][]namedResource{}, index: map[source.Span]int{}}
			}
			for _, other := range earlier[alike].rivals(r) {
				if same := reader.Same(name.Spelling, other.name.Spelling); same != cond.False && other.Node != r.Node && other.Group() == r.Group() {
					reportDuplicate(p, reader, other, namedResource{r, name}, same)
				}
			}
			earlier[alike].add(p, namedResource{r, name})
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
	when = conds.And(when, reader.SameNamespace(first.Resource, second.Resource))
	f := p.InOutput(second.Manifest, when)
	switch {
	case p.Flow.DependsOnItem(when):
		f.Doubt = reach.Iterations
	case second.name.IsUnoffered():
		f.Doubt = reach.SharedOverride
	case usesRivalDefine(p, first) || usesRivalDefine(p, second):
		f.Doubt = reach.RivalDefine
	}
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
	at := r.name.At.Parent.At.Span()
	if at.File == nil {
		return false
	}
	line := at.File.Line(at.From().Line).Text()
	return slices.ContainsFunc(r.Chart().Templates, func(t *chart.Template) bool {
		return slices.ContainsFunc(t.Tree().Defines, func(own syntax.Define) bool {
			if !strings.Contains(line, own.Name) || !strings.Contains(line, strconv.Quote(own.Name)) {
				return false
			}
			winner := p.Chart.Namespace().Lookup(own.Name)
			return winner != nil && winner.Template.File != t.File
		})
	})
}
