// Package values holds the rules about values: what the templates read, what the chart declares and what users set.
package values

import "github.com/chartlint/chartlint/rules/lint"

// Rules is filled while the package initialises, and never changes afterwards.
var Rules lint.Set

var register = Rules.Add
