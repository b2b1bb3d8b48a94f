package rules

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&Rule{
	Name:     "unused-value",
	Group:    Types,
	Severity: lint.Warning,
	Summary:  "A declared value that no template can read",
	Doc: `The setting does nothing: a user who changes it gets the same manifests. Either a template forgot it,
or it outlived the code that read it. The finding is at the outermost such key.

A value counts as read when it is spliced whole, reached by a computed key, copied by a YAML alias,
named in a string that may go through ` + "`tpl`" + `, tested by a dependency's condition or tags, or read by a
subchart. What is there for a parent chart is left alone: ` + "`global`, `exports` and a top-level `enabled`" + `.
So is a key that ` + "`undefined-value`" + ` offers as a near miss.

A key that only describes the cluster (its Kubernetes version, an API version, its DNS domain) gets an info, since
a chart that has no use for it works whatever it says. It is still a warning if a template has its default written out.`,
	Wrong: `-- values.yaml --
port: 8080
-- templates/NOTES.txt --
Listening on 8080.
`,
	Right: `-- values.yaml --
port: 8080
-- templates/NOTES.txt --
Listening on {{ .Values.port }}.
`,
	Check: checkUnusedValue,
})

func checkUnusedValue(p *Pass) {
	var unused []*values.Node
	var spared func(*values.Node) bool
	p.eachUnread(func(n *values.Node) bool {
		if !n.Declared || n.IsItem || !isOwnSetting(p, n) {
			return n.Declared && p.chartAt(n) != nil
		}
		if spared == nil {
			spared = sparedValues(p)
		}
		if anyBelow(n, spared) {
			return !spared(n)
		}
		unused = append(unused, n)
		return false
	})
	reported := map[source.Span]bool{}
	for _, n := range unused {
		if place := n.Place(); !reported[place] {
			reported[place] = true
			reportUnused(p, n)
		}
	}
}

func reportUnused(p *Pass, n *values.Node) {
	f := lint.Finding{
		Span:    n.Place(),
		Message: fmt.Sprintf("no template reads %s, so setting it does nothing", n),
		Help:    "use it in a template, or remove it",
	}
	if define, read := p.uncalledReader(n); define != nil {
		f.Message = fmt.Sprintf("only %q reads %s, and nothing calls it, so setting it does nothing", define.Name, n)
		f.Help, f.Related = "call that define, or remove both", []lint.Related{lint.Relate(read, "it is read here")}
	}
	if describesCluster(n) {
		if literal, ok := p.writtenOut(n); ok {
			f.Related = []lint.Related{lint.Relate(literal, "its default is written out here")}
		} else {
			f.Severity, f.Help = lint.Info, "remove it: nothing in the chart depends on it"
		}
	}
	p.Report(f)
}

// uncalledReader returns a define that nothing calls and that spells out a value's path, with the place.
func (p *Pass) uncalledReader(n *values.Node) (reader *chart.Define, read source.Span) {
	path := append([]string{"Values"}, n.Path()...)
	for _, define := range p.Chart.Namespace().All() {
		if t := define.Template; t.Chart == p.Chart && !p.Flow.Called(define.Name) && anyNode(define.Body, func(node parse.Node) bool {
			keys := flow.Keys(node)
			found := len(keys) >= len(path) && slices.Equal(keys[:len(path)], path)
			if found {
				read = t.Span(t.Tree().RangeOf(node))
			}
			return found
		}) {
			return define, read
		}
	}
	return nil, source.Span{}
}

// describesCluster tells a fact about the cluster from a wish. A chart that has no use for the fact works
// whatever the user says, so only a stale line of documentation is left.
func describesCluster(n *values.Node) bool {
	switch strings.TrimSuffix(strings.ToLower(n.Key), "override") {
	case "kubeversion", "apiversion", "apiversions", "clusterdomain":
		return true
	}
	return false
}

// writtenOut returns a place where a manifest or a helper has the text of a value's default.
func (p *Pass) writtenOut(n *values.Node) (source.Span, bool) {
	if text, _ := n.Default.(string); text != "" {
		for _, t := range p.Chart.Templates {
			if at := strings.Index(t.File.Text, text); at >= 0 && !t.IsNotes() {
				return source.Span{File: t.File, Start: at, End: at + len(text)}, true
			}
		}
	}
	return source.Span{}, false
}

// isOwnSetting reports whether a key is in a file that is linted, and is not there for a parent chart.
func isOwnSetting(p *Pass, n *values.Node) bool {
	owner := p.chartAt(n.Parent)
	if owner != nil && (owner.IsLibrary() || n.Key == "enabled" && owner.Parent == nil || n.Key == "exports" || n.Key == "tags") {
		return false
	}
	return p.owns(n.Place()) && !p.isGlobal(n) && p.chartAt(n) == nil
}

// chartAt returns the chart whose .Values the path is, or nil.
func (p *Pass) chartAt(n *values.Node) *chart.Chart {
	all := p.Chart.All()
	if i := slices.IndexFunc(all, func(c *chart.Chart) bool { return p.Values.Of(c) == n }); i >= 0 {
		return all[i]
	}
	return nil
}

// sparedValues returns a test for the values that have a use although no template reads them at their own path.
func sparedValues(p *Pass) func(*values.Node) bool {
	live := map[source.Span]bool{}
	for _, s := range p.strays() {
		if s.meant != nil {
			live[s.meant.Place()] = true
			eachTwin(s.node, s.meant, func(twin *values.Node) { live[twin.Place()] = true })
		}
	}
	// One line gives several paths where a subchart has two aliases or its values are imported.
	if slices.ContainsFunc(p.Chart.All()[1:], func(c *chart.Chart) bool { return !c.IsLibrary() }) {
		anyBelow(p.Values.Root, func(n *values.Node) bool {
			if len(n.Children()) == 0 && p.isRead(n) {
				live[n.Place()] = true
			}
			return false
		})
	}
	return func(n *values.Node) bool { return n.Anchored || n.Foreign || n.Declared && live[n.Place()] }
}

// eachTwin visits the keys below meant that the reads below a misspelt section were after.
func eachTwin(misspelt, meant *values.Node, visit func(*values.Node)) {
	for _, child := range misspelt.Children() {
		if twin := meant.Find(child.Key); twin != nil {
			visit(twin)
			eachTwin(child, twin, visit)
		}
	}
}
