// Package scope knows what the dot and the variables are at a place: where the root context is to be found,
// what a helper's callers hand it, and which declaration hides which.
package scope

import (
	"fmt"
	"go/token"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
)

// Facts answers questions about the contexts that templates run in.
type Facts struct{ flow *flow.Facts }

// Of returns the contexts that a walk has found.
func Of(f *flow.Facts) *Facts { return &Facts{f} }

// EveryArg reports whether each argument that the frame's body is ever run with passes a test.
func (s *Facts) EveryArg(frame *flow.Frame, passes func(*sym.Value) bool) bool {
	for _, name := range []string{"include", "template", "tpl"} {
		for _, call := range s.flow.Calls[name] {
			if callee := call.Callee; callee != nil && callee.Template == frame.Template && callee.Body() == frame.Body() && !passes(callee.Arg) {
				return false
			}
		}
	}
	return passes(frame.Arg)
}

// Lacks is the condition that a read finds no such key.
func (s *Facts) Lacks(r *flow.Read) cond.Cond {
	if !r.Base.Kinds.May(values.Map) {
		return cond.True
	}
	lacks := cond.False
	s.flow.Arms(r.Result, cond.True, func(arm *sym.Value, when cond.Cond) {
		_, key, missing := arm.Missing()
		// In a map from the values, a built-in object is absent unless some evidence names it.
		if n := arm.Node; arm.Form == sym.Ref && sym.IsRootKey(n.Key) && n.Parent != nil {
			key, missing = n.Key, !n.Declared && !n.Documented && len(n.Known) == 0
		}
		if missing && key == r.Key {
			lacks = s.flow.Conds.Or(lacks, when)
		}
	})
	return lacks
}

// ReadsWrongArgument reports whether a helper may fail to read a key of its argument because its caller gave it something else.
func (s *Facts) ReadsWrongArgument(r *flow.Read) bool {
	base := r.Base
	if r.Frame.Define == nil || base.Form == sym.Ref || syntax.Keys(r.Node) == nil {
		return false
	}
	if _, given := EntryHolding(r.Frame.Arg, base); !given {
		return false
	}
	switch {
	case base.Form != sym.Dict:
		return base.Kinds == values.String && strings.HasPrefix(base.Name, ".")
	case base.IsRoot():
		return len(r.Rest) > 0 && r.Frame.Arg.IsRoot() && (sym.IsRootKey(r.Rest[0]) || !s.EveryArg(r.Frame, (*sym.Value).IsRoot))
	}
	return len(r.Rest) > 0 && base.Name == ""
}

// IsAboutContext reports whether a read is about the root context, a built-in object or a lookup.
func (s *Facts) IsAboutContext(read *flow.Read) bool {
	base := read.Base
	if keys := syntax.Keys(read.Node); base.Form == sym.Ref && keys != nil && slices.Contains(keys[:read.Step], "Values") {
		return false // as in .Values.Release.Name
	}
	if base.Form == sym.Dict && len(base.Entries) == 0 && s.flow.DependsOnLookup(read.When) {
		return true
	}
	return sym.IsRootKey(read.Key) || slices.ContainsFunc(read.Rest, sym.IsRootKey) || base.Has(sym.Lookup) && base.Form != sym.Dict ||
		base.Form == sym.Builtin || base.Form == sym.Dict && base.Name != "" || base.Form == sym.Const && strings.HasPrefix(base.Name, ".")
}

// AlwaysWrong reports whether a read cannot have worked for another caller.
func (s *Facts) AlwaysWrong(r *flow.Read) bool {
	return s.EveryArg(r.Frame, r.Frame.Arg.Same) || !slices.ContainsFunc(r.Frame.Arg.Entries, func(entry sym.Entry) bool { return entry.Value.Same(r.Base) })
}

// RootAt is RootIn for a place, where $ may have been given another value than the argument.
func (s *Facts) RootAt(at flow.Place, object string) (root string, everywhere bool) {
	root, everywhere = s.RootIn(at.Frame, object)
	for _, dollar := range slices.Backward(at.Frame.Dollars) {
		around := dollar.Site().Ancestors()
		if dollar.Node.Position() < at.Node.Position() && len(around) > 1 && syntax.Holds(around[1], at.Node) {
			return pathToRoot(dollar.Value, object), everywhere
		}
	}
	return root, everywhere
}

// RootIn returns an expression for something in the frame's argument that has
// a built-in object, or "", and whether that holds for every caller.
func (s *Facts) RootIn(frame *flow.Frame, object string) (root string, everywhere bool) {
	if root = pathToRoot(frame.Arg, object); root == "" {
		return "", false
	}
	return root, s.EveryArg(frame, func(arg *sym.Value) bool { return pathToRoot(arg, object) == root })
}

func pathToRoot(arg *sym.Value, object string) string {
	has := func(v *sym.Value) bool {
		return v.Form == sym.Dict && slices.ContainsFunc(v.Entries, func(entry sym.Entry) bool {
			return entry.Key == object || entry.Spread && entry.Value.IsRoot()
		})
	}
	if has(arg) {
		return "$"
	}
	for i, entry := range arg.Entries {
		switch {
		case !entry.Value.IsRoot():
		case arg.Form == sym.List:
			return fmt.Sprintf("(index $ %d)", i)
		case token.IsIdentifier(entry.Key):
			return "$." + entry.Key
		default:
			return fmt.Sprintf("(index $ %q)", entry.Key)
		}
	}
	return ""
}

// EntryHolding reports whether an argument is the value, or holds it, and then under which key.
func EntryHolding(arg, v *sym.Value) (key string, held bool) {
	isValue := func(whole *sym.Value) (found bool) {
		whole.Search(0, func(part *sym.Value) bool {
			found = found || part.Same(v)
			return !found && part.Form == sym.Choice
		})
		return found
	}
	if isValue(arg) {
		return "", true
	}
	for _, entry := range arg.Entries {
		if arg.Name == "" && isValue(entry.Value) {
			return entry.Key, true
		}
	}
	return "", false
}

// IsProbe reports whether a helper reads a key as one of several places where its caller may have put something.
func IsProbe(r *flow.Read) bool {
	if r.Frame.Define == nil && len(r.Frame.Callers) == 0 {
		return false
	}
	command, _ := r.Site().Ancestors()[0].(*parse.CommandNode)
	return r.Site().Tested() || command != nil && (syntax.FuncOf(command) == "default" || syntax.FuncOf(command) == "ternary")
}

// DotMover returns the innermost with or range in whose first arm the site stands.
func DotMover(site chart.Site) (keyword string, block parse.Node) {
	var below parse.Node
	for _, n := range site.Ancestors() {
		if with, ok := n.(*parse.WithNode); ok && below == with.List {
			return "with", n
		} else if loop, ok := n.(*parse.RangeNode); ok && below == loop.List {
			return "range", n
		}
		below = n
	}
	return "", nil
}
