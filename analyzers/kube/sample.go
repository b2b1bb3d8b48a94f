package kube

import (
	"github.com/chartlint/chartlint/analyzers/flow"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Sampler returns a source of values that suit the fields which they are spliced into.
func (k *Facts) Sampler() flow.Sampler {
	types := map[*values.Node]*Type{}
	for _, at := range k.Values {
		if v := at.Node.Value; v != nil && at.Type.Shape != Any {
			for _, spread := range k.flow.Spreads(v) {
				if n := spread.Value.Node; n != nil && types[n] == nil {
					types[n] = at.Type
				}
			}
		}
	}
	return func(n *values.Node) (any, bool) {
		t := types[n]
		if t == nil || !n.Kinds.May(values.KindOf(t.sample(0))) {
			return nil, false
		}
		return t.sample(3), true
	}
}

// sample returns a value of the type, with two entries in each collection down to a depth.
func (t *Type) sample(depth int) any {
	switch t.Shape {
	case List:
		if depth == 0 {
			return []any{}
		}
		return []any{t.Elem().sample(depth - 1), t.Elem().sample(depth - 1)}
	case Map:
		if depth == 0 {
			return map[string]any{}
		}
		return map[string]any{"key1": t.Elem().sample(depth - 1), "key2": t.Elem().sample(depth - 1)}
	case Object:
		table := map[string]any{}
		for _, name := range append([]string{"name"}, t.Fields()...) {
			if depth > 0 && len(table) < 2 && t.Field(name) != nil {
				table[name] = t.Field(name).sample(depth - 1)
			}
		}
		return table
	case Integer, Number, IntOrString, Quantity:
		return 1
	case Boolean:
		return true
	case Bytes:
		return "ZXhhbXBsZQ=="
	}
	return "example"
}
