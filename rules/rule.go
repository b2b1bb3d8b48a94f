// Package rules holds the checks, one to a file, each with its documentation
// and its examples. A rule reads the analyzers' facts and reports findings.
package rules

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/rules/lint"
)

// Group is a heading of the manual.
type Group string

// The groups, in the manual's order.
const (
	Core       Group = "Core"
	Types      Group = "Types and values"
	Charts     Group = "Charts and libraries"
	Kubernetes Group = "YAML and Kubernetes"
)

// Rule is one check.
type Rule struct {
	Name  string
	Group Group
	// Severity is the worst that the rule reports, and what a finding gets unless it sets its own.
	Severity lint.Severity
	// Off marks a matter of taste, which runs only when enabled.
	Off bool
	// Summary is one line with no full stop.
	Summary string
	// Doc is Markdown: why the fault matters, when the rule stays quiet, and what its fix does.
	Doc string
	// Wrong and Right are txtar archives of a chart, whose Chart.yaml may be left
	// out. The rule must fire on the first and stay quiet on the second.
	Wrong, Right string
	// Check judges one chart. It is nil for a rule that can speak only after
	// the others have, or after every chart has been seen.
	Check func(*Pass)
	// FilesOnly marks a Check that reads no fact but the Chart, and so can run beside the others.
	FilesOnly bool
	// Across is set for a rule that compares charts with each other.
	Across *Across
}

// registry is filled while the package initialises and never changes afterwards.
var registry []*Rule

func register(r *Rule) *Rule {
	at, _ := slices.BinarySearchFunc(registry, r.Name, byName)
	registry = slices.Insert(registry, at, r)
	return r
}

func byName(r *Rule, name string) int { return strings.Compare(r.Name, name) }

// All returns every rule, sorted by name.
func All() []*Rule { return slices.Clone(registry) }

// Lookup returns the rule of that name, or nil.
func Lookup(name string) *Rule {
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
func Defaults() []*Rule {
	return slices.DeleteFunc(All(), func(r *Rule) bool { return r.Off })
}
