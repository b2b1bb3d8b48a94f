package lint

import "github.com/chartlint/chartlint/analyzers/usage"

// Group is a heading of the manual.
type Group string

// The groups, in the manual's order.
const (
	Core       Group = "Core"
	Types      Group = "Types and values"
	Charts     Group = "Charts and libraries"
	Kubernetes Group = "YAML and Kubernetes"
	Upgrades   Group = "Upgrades"
)

// Rule is one check.
type Rule struct {
	Name  string
	Group Group
	// Severity is the worst that the rule reports, and what a finding gets unless it sets its own.
	Severity Severity
	// Cause is what its findings trace back to, where that may explain those of other rules.
	Cause Cause
	// Command names the only command that has the rule. It is empty for a rule of linting.
	Command string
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
	// Silences, unless nil, returns the parts of a chart that something unknown keeps the rule from judging.
	Silences func(*usage.Facts) []usage.Silence
	// FilesOnly marks a Check that reads no fact but the Chart, and so can run beside the others.
	FilesOnly bool
	// Validates marks a Check that reads Facts.Refusals, which are worked out only if one does.
	Validates bool
	// Across is set for a rule that compares charts with each other.
	Across *Across
}

// Set is the rules of one package.
type Set []*Rule

// Add puts a rule in the set, and returns it.
func (s *Set) Add(r *Rule) *Rule {
	*s = append(*s, r)
	return r
}
