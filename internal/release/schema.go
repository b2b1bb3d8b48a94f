package release

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/usage"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/internal/setting"
	"github.com/chartlint/chartlint/rules/lint"
)

// checkSchemas checks the values that each chart of the release gets against its values.schema.json.
func (c *check) checkSchemas() {
	if c.SkipSchema {
		return
	}
	lacks := false
	for _, each := range c.chart.All() {
		if each.Schema == nil || !slices.Contains(c.base.Charts, each.FullName) {
			continue
		}
		for _, violation := range c.violations(each) {
			// Helm 4 drops a null default.
			if v := c.refusedBySchema(each, violation); c.stands(v, nil) && (c.options.Helm != 4 || !violation.OnlyHelm3 || v.resembles) {
				c.verdicts, lacks = append(c.verdicts, v), lacks || v.isMissing()
			}
		}
	}
	// The templates may rely on what the schema requires.
	if lacks {
		for _, f := range c.base.faults {
			f.followsRefusal = true
		}
	}
}

func (c *check) violations(of *chart.Chart) []values.Violation {
	final, _ := c.valueAt(fromRoot(of, nil)).(map[string]any)
	defer c.chart.facts.hold()()
	for _, notice := range c.chart.facts.tree.Notices {
		c.notify("%s", notice)
	}
	return c.chart.facts.tree.Refusals(of, final)
}

// refusedBySchema returns the verdict on a violation, whose path tells its cause.
func (c *check) refusedBySchema(of *chart.Chart, violation values.Violation) verdict {
	path := fromRoot(of, violation.Path)
	f := &fault{
		rule: "values-schema", severity: lint.Error, refused: true, id: violation.Message,
		subject: "the chart's schema refuses it", reason: violation.Reason,
		site: func(*setting.Node) source.Span { return cmp.Or(violation.Keyword, violation.Span) },
	}
	// One of several keys may be what it lacks.
	f.lacks = strings.Contains(violation.Reason, "missing propert")
	if violation.Reason == "" {
		f.subject, f.reason = violation.Message, ""
		return verdict{fault: f}
	}
	nearest, rest := c.root.Nearest(path)
	v := verdict{fault: f, node: nearest, resembles: rest == nil}
	switch {
	case violation.Missing:
		v.missing, f.subject, f.reason = path, "the chart's schema requires it", ""
	case rest != nil && emptyPaths(c.valueAt(nil), nil, path) != nil:
		v.missing = path
	case rest != nil:
		f.subject = "the chart's schema refuses the default of " + nearest.Join(rest...)
	default:
		f.help = func(n *setting.Node) string { return cmp.Or(didYouMean(n.Value, violation.Allowed), c.meantKey(n)) }
	}
	if nearest == c.root {
		v.node = nil
	}
	return v
}

// meantKey names the key of the chart that an unknown one of the user's is a slip for.
func (c *check) meantKey(n *setting.Node) string {
	if n == c.root || n.IsItem() {
		return ""
	}
	defer c.chart.facts.hold()()
	if own := c.chart.facts.nodeOf(n); !c.isOffered(own) {
		if meant := usage.Misspelt(own, c.isOffered); meant != nil {
			return "did you mean " + meant.Key + "?"
		}
	}
	return ""
}

// isOffered reports whether a chart declares or documents a key. That a wrapper's own file has it does not count.
func (c *check) isOffered(n *values.Node) bool {
	return n.Documented || slices.ContainsFunc(n.Known, func(known values.Known) bool {
		return known.Origin == values.FromDefaults && (c.own == nil || known.Key.File != c.own.At.File)
	})
}
