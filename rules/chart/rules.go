// Package chart holds the rules about a chart as a whole: its metadata, its dependencies and its defines.
package chart

import "github.com/chartlint/chartlint/rules/lint"

// Rules is filled while the package initialises, and never changes afterwards.
var Rules lint.Set

var register = Rules.Add
