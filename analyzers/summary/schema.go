package summary

import (
	"slices"

	"github.com/chartlint/chartlint/analyzers/concrete"
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
	"github.com/chartlint/chartlint/chart"
)

// SchemaRefusals returns what the schemas of the charts that are switched on have against a release.
// Each Path is from the root of the release.
func (s *Summary) SchemaRefusals(in concrete.Input) (found []values.Violation) {
	r := s.concrete.Under(in)
	for _, c := range s.Chart.All() {
		if c.Schema == nil || c.Parent != nil && !s.isOn(r, c) {
			continue
		}
		section := s.Flow.Values.Of(c)
		value, _ := r.Value(s.Flow.Ref(section))
		table, _ := value.(map[string]any)
		for _, refusal := range s.Flow.Values.Refusals(c, withoutNulls(table)) {
			if refusal.Path = slices.Concat(section.Path(), refusal.Path); refusal.Reason != "" {
				found = append(found, refusal)
			}
		}
	}
	return found
}

func (s *Summary) isOn(r *concrete.Release, c *chart.Chart) bool {
	return slices.ContainsFunc(s.Manifests, func(root *flow.Frame) bool {
		if root.Template.Chart != c {
			return false
		}
		holds, known := r.Holds(root.Enabled)
		return holds && known
	})
}

// withoutNulls returns the values as Helm has them once a null has taken its key away.
func withoutNulls(table map[string]any) map[string]any {
	kept := make(map[string]any, len(table))
	for key, value := range table {
		if section, isMap := value.(map[string]any); isMap {
			kept[key] = withoutNulls(section)
		} else if value != nil {
			kept[key] = value
		}
	}
	return kept
}
