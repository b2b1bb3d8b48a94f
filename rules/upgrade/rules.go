// Package upgrade has the rules of chartlint breaking, which compares two versions of a chart. They have no Check:
// their findings come from package compare. In an example, the files below old/ are the old version.
package upgrade

import "github.com/chartlint/chartlint/rules/lint"

// Command is the command that has these rules.
const Command = "breaking"

// Rules are the rules of this package.
var Rules lint.Set

func register(r *lint.Rule) *lint.Rule {
	r.Group, r.Command = lint.Upgrades, Command
	return Rules.Add(r)
}
