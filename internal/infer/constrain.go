package infer

import (
	"reflect"
	"slices"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/usage/tally"
	"github.com/chartlint/chartlint/analyzers/values"
)

// jsonType is a kind of value under its name in a schema.
type jsonType struct {
	kind values.Kind
	name string
}

var jsonTypes = []jsonType{
	{values.Map, "object"}, {values.List, "array"}, {values.String, "string"}, {values.Number, "number"}, {values.Bool, "boolean"},
}

// alternatives returns the schemas of which a path's value must match one, or nil if it may be anything. The fields
// that it lands in decide. Where there are none, the functions that get it do, and then the reads of its keys.
func (b *builder) alternatives(n *values.Node) []*schema {
	u := b.of(n)
	var all []*schema
	var whens []cond.Cond
	works := values.Kind(0)
	switch {
	case len(u.landings) > 0 && b.hasUseElsewhere(n):
		return nil
	case len(u.landings) > 0:
		for _, l := range u.landings {
			if !b.mayBeFilled(n, l.when) {
				continue
			}
			s := b.definitions.landing(l)
			if s.takesAnything() {
				return nil
			}
			if whens = append(whens, l.when); !slices.ContainsFunc(all, func(other *schema) bool { return reflect.DeepEqual(s, other) }) {
				all = append(all, s)
			}
		}
	case len(u.demands) > 0:
		for _, d := range u.demands {
			works, whens = works|d.kinds, append(whens, d.when)
		}
	case b.hasReadKeys(n) && b.Usage.Extent(n) != tally.Whole && len(u.typeTests) == 0:
		works, whens = values.Map, []cond.Cond{cond.True}
	}
	var names []string
	for _, t := range jsonTypes {
		if works.May(t.kind) || !b.meetsAny(n, t.kind, whens) {
			names = append(names, t.name)
		}
	}
	switch {
	case len(names) == len(jsonTypes):
		return nil
	case names != nil:
		all = append(all, ofType(names...))
	}
	if u.handedOn || len(u.landings) > 0 {
		// A test or a default keeps an empty value from where it would fail.
		all = append(all, b.definitions.named("Empty", &schema{Enum: []any{nil, false, 0, "", []any{}, map[string]any{}}}))
	}
	return all
}

// hasUseElsewhere reports whether switches alone can have a path printed in no field, as in a file of a ConfigMap.
// A path whose type is tested is left to meetsAny.
func (b *builder) hasUseElsewhere(n *values.Node) bool {
	u, conds := b.of(n), b.Flow.Conds
	if len(u.typeTests) > 0 {
		return false
	}
	return slices.ContainsFunc(u.printed, func(when cond.Cond) bool {
		when = conds.And(when, b.Flow.PathTruth(n))
		for _, l := range u.landings {
			when = conds.And(when, l.when.Not())
		}
		return conds.Cost(when) < cond.Guess
	})
}

// mayBeFilled reports whether a path can hold more than an empty value under a condition.
func (b *builder) mayBeFilled(n *values.Node, when cond.Cond) bool {
	return b.Flow.Conds.And(when, b.Flow.PathTruth(n)) != cond.False
}

func (b *builder) hasReadKeys(n *values.Node) bool {
	return slices.ContainsFunc(n.Children(), func(child *values.Node) bool { return b.Usage.Extent(child) != tally.Unread })
}

// meetsAny reports whether a value of some kind is known to get to one of the uses. The walk follows only the kinds
// that the evidence shows, so another kind counts where every test of the type takes it for one of those.
func (b *builder) meetsAny(n *values.Node, kind values.Kind, uses []cond.Cond) bool {
	tests := b.of(n).typeTests
	if len(tests) == 0 {
		return len(uses) > 0
	}
	return slices.ContainsFunc(jsonTypes, func(walked jsonType) bool {
		differs := func(tells values.Kind) bool {
			return kind != walked.kind && (tells == values.Any || tells.May(kind) != tells.May(walked.kind))
		}
		if !n.Kinds.May(walked.kind) || slices.ContainsFunc(tests, differs) {
			return false
		}
		is := b.Flow.Conds.And(b.Flow.IsKind(b.Flow.Ref(n), walked.kind), b.Flow.PathTruth(n))
		return slices.ContainsFunc(uses, func(when cond.Cond) bool { return b.Flow.Conds.And(when, is) != cond.False })
	})
}
