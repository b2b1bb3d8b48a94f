package summary

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
)

// ManifestsOf returns the roots whose output depends on one of the paths.
func (s *Summary) ManifestsOf(paths []*values.Node) []*flow.Frame {
	return slices.DeleteFunc(slices.Clone(s.Manifests), func(root *flow.Frame) bool {
		return !slices.ContainsFunc(paths, s.UsesOf(root).Within)
	})
}

// UsesOf returns the paths that have a say in one template.
func (s *Summary) UsesOf(root *flow.Frame) *concrete.Uses {
	if s.uses[root] == nil {
		s.uses[root] = s.usesOf([]*flow.Frame{root}, nil)
	}
	return s.uses[root]
}

// MayHideUse reports whether a manifest has an unknown value, and a template other than the notes spells a key out
// more often than the stops account for.
func (s *Summary) MayHideUse(n *values.Node) bool {
	path := n.Path()
	spelling := "." + strings.Join(path[max(len(path)-2, 0):], ".")
	return s.Printed().Lossy && slices.ContainsFunc(s.Manifests, func(root *flow.Frame) bool {
		return strings.Contains(root.Template.File.Text, spelling) &&
			!slices.ContainsFunc(s.Stops, func(stop *Stop) bool { return stop.Frame == root })
	})
}

// IsKindTested reports whether a template asks for the type of a path, and so may take it in several forms.
func (s *Summary) IsKindTested(n *values.Node) bool { return s.kindTested()[n] }

func (s *Summary) findKindTested() map[*values.Node]bool {
	tested, seen := map[*values.Node]bool{}, map[*sym.Value]bool{}
	for _, call := range s.Flow.TypeTests() {
		if len(call.Args) == 0 {
			continue
		}
		call.Context().Search(sym.Variable, func(v *sym.Value) bool {
			isNew := !seen[v]
			seen[v], tested[v.Node] = true, true
			return isNew
		})
	}
	return tested
}

func (s *Summary) usesOf(roots []*flow.Frame, stops []*Stop) *concrete.Uses {
	uses := concrete.AllUses(s.Flow)
	for _, root := range roots {
		uses.AddRoot(root)
	}
	for _, stop := range stops {
		uses.AddCond(stop.when)
	}
	return uses
}

// PrintedUnder returns the paths that have a say in the manifests of one release.
func (s *Summary) PrintedUnder(in concrete.Input) *concrete.Uses {
	uses := s.concrete.Under(in).Uses()
	for _, root := range s.Manifests {
		uses.AddRoot(root)
	}
	return uses
}
