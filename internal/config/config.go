// Package config holds chartlint's settings, and reads them from .chartlint.yaml.
package config

import (
	"cmp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/chartlint/chartlint/chart/source"
	"github.com/chartlint/chartlint/rules"
	"github.com/chartlint/chartlint/rules/lint"
)

// Never is the threshold that no finding reaches.
const Never = lint.Error + 1

// Config is a set of settings, from a file or from flags. The zero value of
// each field means that it was not set.
type Config struct {
	// Only, unless it is empty, takes the place of the default rules.
	Only            []*lint.Rule
	Enable, Disable []*lint.Rule
	// Severity replaces the severity of a rule's findings, by the rule's name.
	Severity map[string]lint.Severity
	FailOn   lint.Severity
	lint.Options
	// Values are the paths of the values files of every chart. A later one wins.
	Values []string
	// ChartValues are the values files of some charts only.
	ChartValues []ChartValues
	// CRDs are the paths of files, folders and charts that define custom kinds. An earlier one wins.
	CRDs []string
	// Baseline is the path of a baseline file.
	Baseline string
	Ignore   []Ignore
}

// ChartValues gives values files to the charts that a pattern matches.
type ChartValues struct {
	// Dir is the absolute folder that Charts are relative to.
	Dir string
	// Charts are glob patterns. One that matches a folder covers all below it.
	Charts []string
	Files  []string
	// After is the number of Values that come before Files.
	After int
}

// ValuesOf returns the values files of the chart at an absolute path, in order.
func (c Config) ValuesOf(chart string) []string {
	files := slices.Clone(c.Values)
	for _, own := range slices.Backward(c.ChartValues) {
		if matches(own.Dir, own.Charts, chart) {
			files = slices.Insert(files, own.After, own.Files...)
		}
	}
	return files
}

// Ignore hides findings by their file.
type Ignore struct {
	// Dir is the absolute folder that Paths are relative to.
	Dir string
	// Paths are glob patterns. One that matches a folder covers all below it.
	Paths []string
	// Rules are the rules to hide. Empty means all.
	Rules []*lint.Rule
}

// With returns c overridden by flags.
func (c Config) With(flags Config) Config {
	if len(flags.Only) > 0 {
		c.Only, c.Enable, c.Disable = flags.Only, nil, nil
	}
	c.Enable = slices.Concat(c.Enable, flags.Enable)
	c.Disable = slices.Concat(without(c.Disable, flags.Enable), flags.Disable)
	c.FailOn = cmp.Or(flags.FailOn, c.FailOn)
	c.Helm = cmp.Or(flags.Helm, c.Helm)
	c.KubeVersion = cmp.Or(flags.KubeVersion, c.KubeVersion)
	if len(flags.APIVersions) > 0 {
		c.APIVersions = flags.APIVersions
	}
	c.Values = slices.Concat(c.Values, flags.Values)
	c.CRDs = slices.Concat(flags.CRDs, c.CRDs)
	c.Baseline = cmp.Or(flags.Baseline, c.Baseline)
	return c
}

// Rules returns the rules to run, sorted by name. It is never nil.
func (c Config) Rules() []*lint.Rule {
	base := c.Only
	if len(base) == 0 {
		base = rules.Defaults()
	}
	return slices.DeleteFunc(rules.All(), func(r *lint.Rule) bool {
		return slices.Contains(c.Disable, r) || !slices.Contains(base, r) && !slices.Contains(c.Enable, r)
	})
}

func without(list, drop []*lint.Rule) []*lint.Rule {
	return slices.DeleteFunc(slices.Clone(list), func(r *lint.Rule) bool { return slices.Contains(drop, r) })
}

// Fails reports whether the finding makes the run fail.
func (c Config) Fails(f lint.Finding) bool { return f.Severity >= cmp.Or(c.FailOn, lint.Warning) }

// Ignores reports whether an entry of Ignore hides the finding.
func (c Config) Ignores(f lint.Finding) bool {
	return slices.ContainsFunc(c.Ignore, func(ignore Ignore) bool { return ignore.covers(f) })
}

func (ignore Ignore) covers(f lint.Finding) bool {
	if len(ignore.Rules) > 0 && !slices.Contains(ignore.Rules, rules.Lookup(f.Rule)) {
		return false
	}
	return matches(ignore.Dir, ignore.Paths, f.Span.File.Path)
}

// matches reports whether a pattern, which is relative to dir, matches a path or a folder above it.
func matches(dir string, patterns []string, path string) bool {
	name := source.Relative(dir, path)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return pattern == "." || doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}
