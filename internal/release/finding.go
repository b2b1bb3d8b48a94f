package release

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// maxRelated is the most places in the chart that one finding lists.
const maxRelated = 3

// reportVerdicts makes one finding of the faults that have one cause.
func (c *check) reportVerdicts() {
	var groups [][]verdict
	for _, v := range c.verdicts {
		if i := slices.IndexFunc(groups, func(group []verdict) bool { return c.explains(group[0], v) }); i >= 0 {
			groups[i] = append(groups[i], v)
		} else if c.options.Runs(v.rule) {
			groups = append(groups, []verdict{v})
		}
	}
	for _, group := range groups {
		v := group[0]
		f := lint.Finding{Severity: v.severity, Message: c.describe(v)}
		var sites []source.Span
		for _, each := range group {
			if site := each.site(each.node); site.File != nil && len(sites) < maxRelated && !slices.Contains(sites, site) {
				sites = append(sites, site)
			}
		}
		f.Help = c.advise(v)
		if n := c.blameDefaults(v); n != nil {
			f.Help = "mend or override " + n.String() + ", which the chart's values.yaml sets"
			f.Related = []lint.Related{lint.Relate(n.Place(), "it is set here")}
		}
		c.reportAt(v.node, v.rule, f, sites...)
	}
}

// explains reports whether a later verdict adds nothing for the user to do.
func (c *check) explains(v, later verdict) bool {
	switch {
	case v.isMissing() && later.isMissing() && v.hides && later.hides:
		return slices.Equal(c.absentSection(v.missing), c.absentSection(later.missing))
	case v.isMissing() || later.isMissing():
		return slices.Equal(v.missing, later.missing)
	case v.node == nil || later.node == nil:
		return v.node == later.node && v.reason == later.reason && (v.refused || v.hides || v.site(nil) == later.site(nil))
	case v.node != later.node && v.node.Anchored && v.node.Place() == later.node.Place():
		return v.reason == later.reason // Aliases bring one line to several keys.
	case v.node != later.node:
		return (v.hides || v.refused) && v.resembles && !later.refused && v.node.Holds(later.node)
	}
	isOneWord := v.resembles && len(v.node.Parts) == 0 && !strings.Contains(textOf(v.node.Value), "\n")
	return isOneWord || v.reason == later.reason || v.severity > later.severity || v.hides && !later.refused || v.refused && v.rule != later.rule
}

// describe returns the message of a verdict, which starts with the key at fault.
func (c *check) describe(v verdict) string {
	message := v.subject
	// The errors of a parser or a function quote pieces of a text, which no search for the whole would find.
	if v.reason != "" && (!v.hides || v.node == nil || !c.isSecret(v.node)) {
		message += ": " + c.redacted(v.reason)
	}
	switch {
	case v.isMissing():
		nearest, rest := c.root.Nearest(v.missing)
		return nearest.Join(rest...) + " is not set, and " + message
	case v.node != nil:
		return c.name(v.node) + ": " + message
	}
	return message
}

// name returns the path of a key for a message.
func (c *check) name(n *setting.Node) string {
	if n.Key.File == nil {
		return n.String() + " (from the command line)"
	}
	return n.String()
}

// anchor returns where a finding stands that has no key in a file, given its place in the chart, which may be zero.
func (c *check) anchor(site source.Span) source.Span {
	return cmp.Or(c.At, site, cmp.Or(c.chart.Values, c.chart.Manifest).Line(1))
}

// reportAt records a finding at a key, which may be nil, with places in the chart that explain it.
func (c *check) reportAt(n *setting.Node, rule string, f lint.Finding, sites ...source.Span) {
	if n != nil {
		f.Span = n.Place()
	}
	if f.Span.File == nil {
		f.Span = c.anchor(cmp.Or(sites...))
	}
	for _, site := range sites {
		if site.File != nil && site != f.Span {
			f.Related = append(f.Related, lint.Relate(site, "in the chart"))
		}
	}
	if c.At.File != nil && f.Span.File != c.At.File {
		f.Related = append(f.Related, lint.Relate(c.At, "for this release"))
	}
	c.report(rule, f)
}

func (c *check) report(rule string, f lint.Finding) {
	f.Rule = rule
	c.findings = append(c.findings, f)
}
