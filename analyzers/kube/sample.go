package kube

import (
	"github.com/chartlint/chartlint/analyzers/kubetypes"
	"github.com/chartlint/chartlint/analyzers/reach"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Sampler returns a source of values that suit the fields which they are spliced into.
func (k *Facts) Sampler() reach.Sampler {
	types := map[*values.Node]*kubetypes.Type{}
	for _, at := range k.Values {
		if v := at.Node.Value; v != nil && at.Type.Shape != kubetypes.Any {
			for _, spread := range k.flow.Spreads(v) {
				if n := spread.Value.Node; n != nil && types[n] == nil {
					types[n] = at.Type
				}
			}
		}
	}
	return func(n *values.Node) (any, bool) {
		t := types[n]
		if t == nil || !n.Kinds.May(values.KindOf(t.Sample(0))) {
			return nil, false
		}
		return t.Sample(3), true
	}
}
