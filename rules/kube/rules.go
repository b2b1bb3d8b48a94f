// Package kube holds the rules about the Kubernetes objects that a chart prints, and the references between them.
package kube

import "github.com/chartlint/chartlint/rules/lint"

// Rules is filled while the package initialises, and never changes afterwards.
var Rules lint.Set

var register = Rules.Add
