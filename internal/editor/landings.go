package editor

import (
	"maps"
	"slices"

	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/kube"
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/sym"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
	"github.com/chartlint/chartlint/chart/syntax"
)

// landings holds the Kubernetes types of the places that things are printed into. Of several places the first counts.
type landings struct {
	// values has those of the values that are spliced, by path, and defines those of the defines that print keys or items, by name.
	values, defines map[string]*kubetypes.Type
}

// AddLandings takes from the linting of the same buffers where values and defines land in Kubernetes' types. The linting
// learns nothing from a buffer that does not parse, so then what an earlier snapshot knew stays. That one may be nil.
func (s *Snapshot) AddLandings(f *flow.Facts, k *kube.Facts, earlier *Snapshot) {
	l := landings{map[string]*kubetypes.Type{}, map[string]*kubetypes.Type{}}
	if earlier != nil && earlier != s && s.repaired != nil {
		maps.Copy(l.values, earlier.landings.values)
		maps.Copy(l.defines, earlier.landings.defines)
	}
	for _, at := range k.Values {
		if at.Node.Kind != layout.Splice || !isTyped(at.Type) {
			continue
		}
		for _, part := range f.Spreads(at.Node.Value.Unwrapped()) {
			if v := part.Value; v.Form == sym.Ref && l.values[v.Node.String()] == nil {
				l.values[v.Node.String()] = at.Type
			}
		}
	}
	for _, r := range k.Resources {
		l.addDefines(r.Node, r.Type, "")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.landings = l
}

func isTyped(t *kubetypes.Type) bool { return t != nil && t.Shape != kubetypes.Any }

// addDefines looks below a node, whose value has a type and which a define or a file has printed, for the text of other defines.
func (l landings) addDefines(parent *layout.Node, t *kubetypes.Type, outer string) {
	if !isTyped(t) {
		return
	}
	for n := range parent.Children() {
		if n.Kind != layout.Key && n.Kind != layout.Item || n.At.Literal == nil {
			continue
		}
		define := defineAround(n.At.Literal.Site)
		if define != outer && l.defines[define] == nil {
			l.defines[define] = t
		}
		if n.Kind == layout.Item {
			l.addDefines(n, t.Elem(), define)
		} else {
			l.addDefines(n, t.Field(n.Key), define)
		}
	}
}

// defineAround returns the name of the define that a node stands in, or "".
func defineAround(site chart.Site) string {
	defines := site.Template.Tree().Defines
	if len(defines) == 0 {
		return ""
	}
	ancestors := site.Ancestors()
	if i := slices.IndexFunc(defines, func(d syntax.Define) bool { return d.Body == ancestors[len(ancestors)-1] }); i >= 0 {
		return defines[i].Name
	}
	return ""
}

// landingOf returns the Kubernetes type of a value that is spliced, alone or as part of another. It may be nil.
func (s *Snapshot) landingOf(n *values.Node) *kubetypes.Type {
	if n.Parent == nil {
		return nil
	}
	for _, like := range s.entriesLike(n) {
		if t := s.landings.values[like.String()]; t != nil {
			return t
		}
	}
	if n.IsItem {
		return s.landingOf(n.Parent).Elem()
	}
	return s.landingOf(n.Parent).Field(n.Key)
}
