package values

import (
	"fmt"
	"strings"

	"github.com/chartlint/chartlint/analyzers/naming"
	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules/lint"
)

var _ = register(&lint.Rule{
	Name:     "unused-value",
	Group:    lint.Types,
	Severity: lint.Warning,
	Summary:  "A declared value that no template can read",
	Doc: `The setting does nothing: a user who changes it gets the same manifests. Either a template forgot it,
or it outlived the code that read it. The finding is at the outermost such key.

A value counts as read when it is spliced whole, reached by a computed key, copied by a YAML alias,
named in a string that may go through ` + "`tpl`" + `, tested by a dependency's condition or tags, or read by a
subchart. What is there for a parent chart is left alone: ` + "`global`, `exports` and a top-level `enabled`" + `.
So is a key that ` + "`undefined-value`" + ` offers as a near miss. A checksum of all the values reads none of them.
Where a chart uses all its values at once, or has a template that does not parse, a notice says that they were not checked.

A key that only describes the cluster (its Kubernetes version, an API version, its DNS domain) gets an info, since
a chart that has no use for it works whatever it says. It is still a warning if a template has its default written out.
It is also an info where the key's comment says that it is unused or only documents something.
The keys of one name in a file are one finding.`,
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
	Silences: func(u *usage.Facts) []usage.Silence {
		return u.UnknownReads(func(k values.Known) bool { return k.Origin == values.FromDefaults && u.IsLinted(k) })
	},
})

func checkUnusedValue(p *lint.Pass) {
	var unused []*values.Node
	var spared func(*values.Node) bool
	p.Usage.EachUnread(func(n *values.Node) bool {
		if !n.Declared || n.IsItem || !p.Usage.IsOwnSetting(n) {
			return n.Declared && p.Usage.ChartAt(n) != nil
		}
		if spared == nil {
			spared = p.Usage.Spared()
		}
		if n.AnyBelow(spared) {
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

func reportUnused(p *lint.Pass, n *values.Node) {
	f := lint.Finding{
		Span:    n.Place(),
		Message: fmt.Sprintf("no template reads %s, so setting it does nothing", n),
		Help:    "use it in a template, or remove it",
	}
	if section := p.Usage.SubchartFor(n); section != nil {
		f.Help += fmt.Sprintf("; if it is for the dependency, move it under %s: that gets only the values under its name", section)
		f.Related = lint.RelateValue(section.Find(n.Key))
	}
	if define, read := p.Usage.UncalledReader(n); define != nil {
		f.Message = fmt.Sprintf("only %q reads %s, and nothing calls it, so setting it does nothing", define.Name, n)
		f.Help, f.Related = "call that define, or remove both", []lint.Related{lint.Relate(read, "it is read here")}
	}
	// A chart that has no use for a fact about the cluster works whatever the user says.
	if naming.Says(n.Key, naming.ClusterFact) {
		if literal, ok := writtenOut(p, n); ok {
			f.Related = []lint.Related{lint.Relate(literal, "its default is written out here")}
		} else {
			f.Severity, f.Help = lint.Info, "remove it: nothing in the chart depends on it"
		}
	}
	if naming.Says(n.Description(), naming.Idle) {
		f.Severity = lint.Info
	}
	p.ReportRepeat(f, lint.Repeat{Name: n.Key, Of: source.Span{File: f.Span.File}})
}

// writtenOut returns a place where a manifest or a helper has the text of a value's default.
func writtenOut(p *lint.Pass, n *values.Node) (source.Span, bool) {
	if text, _ := n.Default.(string); text != "" {
		for _, t := range p.Chart.Templates {
			if at := strings.Index(t.File.Text, text); at >= 0 && !t.IsNotes() {
				return source.Span{File: t.File, Start: at, End: at + len(text)}, true
			}
		}
	}
	return source.Span{}, false
}
