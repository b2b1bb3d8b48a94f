// Package flow is an abstract interpreter for templates. It follows every
// branch with no values given, and knows the dot, the variables, what each
// expression may be, under which condition it runs, and what may be printed.
//
// A helper is walked once for each abstract argument. What happens in it is
// recorded relative to that Frame, and Route adds the conditions of the callers.
package flow

import (
	"maps"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Options describe the cluster.
type Options struct {
	// KubeVersion is the target cluster's version. When empty it is any that the chart allows.
	KubeVersion string
	APIVersions []string
	// NewestMinor is the latest Kubernetes 1.x that there is to allow.
	NewestMinor int
}

// Facts is what happens in the templates of a release.
type Facts struct {
	*sym.Domain
	// Roots has a frame for each template that Helm renders, in Helm's order.
	// For a library chart it has one for each define, with an unknown argument.
	Roots []*Frame
	// Calls holds each call that can run, by function. The template and range actions count as functions.
	Calls map[string][]*Call
	// Reads holds the field reads that may find nothing.
	Reads []*Read
	// Branches holds the if and with actions that test a path.
	Branches []Branch
	// Tests holds the uses of a string as a condition.
	Tests []Use
	// FileRequests holds what .Files is asked for.
	FileRequests []FileRequest
	// ClusterReads holds the field chains that ask .Capabilities about the cluster.
	ClusterReads []Place
	// Braced holds the string literals that have "{{" in them, each at its first use.
	Braced []Use
	// Unparsed holds the files that are given to tpl and do not parse.
	Unparsed []Unparsed
	// Unbound holds the variables that are read or assigned where none of their name is declared.
	Unbound []Place
	// Loops has the map or list that each Repeat ranges over. It also has each unknown map that stands for a set
	// of a computed key, whose Args are the key and the value, with what the loop around it ranges over, or nil.
	Loops map[*sym.Value]*sym.Value
	// Notices says where a budget ran out.
	Notices []string

	// Values is the tree of paths that the templates read from, and Tally what they read of it.
	Values *values.Tree
	Tally  *tally.Tally
	// Refusals holds the conditions under which a fail or a required stops the render.
	Refusals []cond.Cond
	helpers  map[*sym.Value]string
}

// HelperOf returns the name of the define whose output an action prints, or "".
func (f *Facts) HelperOf(action *sym.Value) string {
	if f.helpers == nil {
		f.helpers = map[*sym.Value]string{}
		for _, call := range slices.Concat(f.Calls["include"], f.Calls["template"]) {
			if call.Callee != nil && call.Result.Has(sym.Literal|sym.Newline) {
				f.helpers[call.Result] = call.Callee.Define.Name
			}
		}
	}
	v := action.Args[0]
	for f.helpers[v] == "" && (v.Form == sym.Indent || v.Form == sym.Trim || v.Form == sym.Tpl) {
		v = v.Args[0]
	}
	return f.helpers[v]
}

// Funcs returns the names under which Calls has any calls, sorted.
func (f *Facts) Funcs() []string { return slices.Sorted(maps.Keys(f.Calls)) }
