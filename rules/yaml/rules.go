// Package yaml holds the rules about the YAML that templates print: indentation, trimming, quoting and order.
package yaml

import "github.com/chartlint/chartlint/rules/lint"

// Rules is filled while the package initialises, and never changes afterwards.
var Rules lint.Set

var register = Rules.Add
