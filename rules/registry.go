// Package rules is the registry of every rule, and their manual. The rules are in the packages below it.
package rules

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/rules/chart"
	"github.com/chartlint/chartlint/rules/kube"
	"github.com/chartlint/chartlint/rules/lint"
	"github.com/chartlint/chartlint/rules/template"
	"github.com/chartlint/chartlint/rules/upgrade"
	"github.com/chartlint/chartlint/rules/values"
	"github.com/chartlint/chartlint/rules/yaml"
)

var registry = slices.SortedFunc(
	slices.Values(slices.Concat(template.Rules, values.Rules, yaml.Rules, kube.Rules, chart.Rules, upgrade.Rules)),
	func(a, b *lint.Rule) int { return byName(a, b.Name) },
)

// UnusedIgnore is the rule whose findings come from the suppression comments.
var UnusedIgnore = chart.UnusedIgnore

func byName(r *lint.Rule, name string) int { return strings.Compare(r.Name, name) }

// All returns every rule, sorted by name.
func All() []*lint.Rule { return slices.Clone(registry) }

// Lookup returns the rule of that name, or nil.
func Lookup(name string) *lint.Rule {
	if at, ok := slices.BinarySearchFunc(registry, name, byName); ok {
		return registry[at]
	}
	return nil
}

// Names returns the name of every rule, sorted.
func Names() []string {
	names := make([]string, len(registry))
	for i, r := range registry {
		names[i] = r.Name
	}
	return names
}

// Defaults returns the rules that run unless they are disabled, sorted by name.
func Defaults() []*lint.Rule {
	return slices.DeleteFunc(All(), func(r *lint.Rule) bool { return r.Off })
}
