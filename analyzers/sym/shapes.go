package sym

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/values"
)

// IsPath reports whether the value is the one at the path Node.
func (v *Value) IsPath() bool { return v.Form == Ref }

// IsConst reports whether the value is the scalar Const.
func (v *Value) IsConst() bool { return v.Form == Const }

// IsDict reports whether the value is a map that a template built, or a built-in object.
func (v *Value) IsDict() bool { return v.Form == Dict }

// IsOwnDict reports whether the value is a map that a template built.
func (v *Value) IsOwnDict() bool { return v.Form == Dict && v.Name == "" }

// IsEmptyDict reports whether the value is a map that surely has no entry.
func (v *Value) IsEmptyDict() bool { return v.Form == Dict && !v.HasEntries() }

// IsBuiltin reports whether the value is the root context, a built-in object or a part of one.
func (v *Value) IsBuiltin() bool {
	return v.Form != Ref && v.Form != Unknown && strings.HasPrefix(v.Name, ".") || v.IsRoot()
}

// IsYAML reports whether the value is the result of toYaml.
func (v *Value) IsYAML() bool { return v.Form == YAML }

// IsUnknown reports whether the analysis cannot see into the value.
func (v *Value) IsUnknown() bool { return v.Form == Unknown }

// IsResultOf reports whether the value is the unknown result of a function.
func (v *Value) IsResultOf(function string) bool { return v.Form == Unknown && v.Name == function }

// IsOpaque reports whether not even the function that made the value is known.
func (v *Value) IsOpaque() bool { return v.IsResultOf("") }

// IsChecksum reports whether the value is the result of a hash function.
func (v *Value) IsChecksum() bool { return v.Form == Unknown && strings.HasSuffix(v.Name, "sum") }

// HasEntries reports whether a template gave a map or a list any entry, on any path.
func (v *Value) HasEntries() bool { return len(v.Entries) > 0 }

// HasSpread reports whether a map or a list holds the entries of another, so that not all of them are known.
func (v *Value) HasSpread() bool {
	return slices.ContainsFunc(v.Entries, func(entry Entry) bool { return entry.Spread })
}

// IsPlain reports whether every member of a Dict or List is known and always there.
func IsPlain(v *Value) bool {
	for _, entry := range v.Entries {
		if entry.Spread || entry.Repeated || entry.When != cond.True {
			return false
		}
	}
	return true
}

// MayDropText reports whether a value may hold only some of what it is made from, as a field or omit does.
func MayDropText(v *Value) bool {
	return v.Form == Unknown && (v.Name == "" || !v.Kinds.Is(values.String)) ||
		slices.ContainsFunc(v.Entries, func(entry Entry) bool { return entry.Except != nil })
}

// IsEncoded reports whether a value is the result of b64enc.
func (v *Value) IsEncoded() bool {
	return v.Form == Unknown && v.Name == "b64enc" && len(v.Args) == 1
}

// IsInt64 reports whether an integer is an int64, which a function that takes an int refuses.
func (v *Value) IsInt64() bool {
	if v.Form == Unknown {
		f := funcs.Lookup(v.Name)
		return f != nil && f.ResultType == "int64"
	}
	_, wide := v.Const.(int64)
	return wide || v.Form == Ref
}

// CollectionKind returns Map or List for a value that surely is one, and otherwise 0.
func (v *Value) CollectionKind() values.Kind {
	for _, kind := range []values.Kind{values.Map, values.List} {
		if v.Kinds.Is(kind) {
			return kind
		}
	}
	return 0
}

// IsLookupTest reports whether a guess asks if lookup finds an object, or a field of one.
func (v *Value) IsLookupTest() bool {
	return v.FromLookup() || v.IsResultOf("hasKey") && v.Args[0].FromLookup()
}

// IsRoot reports whether the value is the root context of a chart.
func (v *Value) IsRoot() bool { return v.Form == Dict && v.Name == RootName }

// FromLookup reports whether the value is the result of lookup, or a field of it.
func (v *Value) FromLookup() bool {
	for v.Form == Unknown && v.Name == fieldName {
		v = v.Args[0]
	}
	return v.Form == Unknown && v.Name == "lookup"
}
