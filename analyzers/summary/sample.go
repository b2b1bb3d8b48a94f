package summary

import (
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/analyzers/layout"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Sample is the text that a probe gives to a string of which nothing is known.
const Sample = values.Filler

// OtherSample is given where two strings must differ.
const OtherSample = "other"

// otherValues returns values to try for a path that is printed at a node, which may be nil.
func otherValues(n *values.Node, at *layout.Node) []any {
	var samples []any
	for _, key := range slices.Backward(at.Path()) {
		if key != "[]" {
			samples = samplesFor(key)
			break
		}
	}
	switch usual := n.Default.(type) {
	case bool:
		return []any{!usual}
	case float64:
		return []any{usual + 1}
	case []any:
		for i, sample := range samples {
			samples[i] = []any{sample}
		}
		return samples
	case string:
	default:
		if usual != nil || n.Kinds.Is(values.Map) || at != nil && at.Kind == layout.Splice {
			return []any{map[string]any{Sample: Sample}}
		}
	}
	if samples == nil && n.Enum == nil {
		return []any{Sample}
	}
	return append(samples, n.Enum...)
}

// otherValue returns a value for a path that is not its default.
func otherValue(n *values.Node) any {
	for _, other := range otherValues(n, nil) {
		if !reflect.DeepEqual(other, n.Default) {
			return other
		}
	}
	if list, _ := n.Default.([]any); len(list) > 0 {
		return list[1:]
	}
	return []any{Sample}
}

// samplesFor returns values that suit a field, for the fields that validation allows no free text in.
func samplesFor(key string) []any {
	return map[string][]any{
		"kind":                {"Deployment", "StatefulSet", "DaemonSet"},
		"accessModes":         {"ReadWriteMany", "ReadWriteOnce"},
		"clusterIP":           {"None"},
		"podManagementPolicy": {"Parallel", "OrderedReady"},
		"storage":             {"1Ti", "1Mi"},
		"type":                {"ClusterIP", "NodePort", "LoadBalancer"},
		"volumeMode":          {"Block"},
	}[key]
}

// Meant returns the values that the chart invites for a path: its default, those of its own values files, what its
// schema lists and what its templates compare it with.
func (s *Summary) Meant(n *values.Node) (meant []any) {
	add := func(value any) {
		if value != nil && !slices.ContainsFunc(meant, func(other any) bool { return reflect.DeepEqual(value, other) }) {
			meant = append(meant, value)
		}
	}
	for _, known := range n.Known {
		if known.Origin != values.FromExample {
			add(known.Value)
		}
	}
	if on, isSwitch := n.Default.(bool); isSwitch {
		add(!on)
	}
	for _, text := range s.Flow.Candidates(n) {
		add(text)
	}
	for _, allowed := range n.Enum {
		add(allowed)
	}
	return meant
}
