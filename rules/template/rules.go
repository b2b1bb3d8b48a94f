// Package template holds the rules about template code: syntax, scope, functions and built-in objects.
package template

import "github.com/chartlint/chartlint/rules/lint"

// Rules is filled while the package initialises, and never changes afterwards.
var Rules lint.Set

var register = Rules.Add
