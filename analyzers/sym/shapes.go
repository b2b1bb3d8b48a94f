package sym

import (
	"fmt"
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

// Operand returns the value that an action prints, or that a function of one text, such as indent or b64enc, is given.
func (v *Value) Operand() *Value { return v.Args[0] }

// HasEntries reports whether a template gave a map or a list any entry, on any path.
func (v *Value) HasEntries() bool { return len(v.Entries) > 0 }

// HasSpread reports whether a map or a list holds the entries of another, so that not all of them are known.
func (v *Value) HasSpread() bool {
	return slices.ContainsFunc(v.Entries, func(entry Entry) bool { return entry.Spread })
}

// MarksChange reports whether the value holds a checksum, a random text or the release's revision.
func (v *Value) MarksChange() bool {
	return v.Contains(0, func(part *Value) bool { return part.Has(Random) || part.IsChecksum() || part.Name == ReleaseRevision })
}

// WithoutSpace returns the one part of a text that is not white space, or the text itself.
func WithoutSpace(v *Value) *Value {
	switch v = v.Bare(); v.Form {
	case Indent, Trim:
		return WithoutSpace(v.Args[0])
	case Seq:
		var only *Value
		for _, part := range v.Args {
			if text, ok := part.Bare().Str(); ok && strings.TrimSpace(text) == "" {
				continue
			} else if only != nil {
				return v
			}
			only = part
		}
		if only != nil {
			return WithoutSpace(only)
		}
	}
	return v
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

// IsConstant reports whether a value is the same on every path.
func IsConstant(v *Value) bool {
	constant := true
	if v.Form != Const {
		v.Search(0, func(part *Value) bool {
			switch part.Form {
			case Unknown, Ref, Builtin, Test, Choice, Repeat:
				constant = false
			case Dict, List:
				constant = constant && part.Name == "" && IsPlain(part)
			}
			return constant && part.Form != Const
		})
	}
	return constant
}

// IsData reports whether a value is made from values and text alone, so that no root can be in it.
func IsData(v *Value) bool {
	data := true
	v.Search(0, func(part *Value) bool {
		if part.Kinds.Is(values.Scalar) {
			return false
		}
		data = data && !part.IsRoot() && (part.Form != Unknown || part.Name != "")
		return data
	})
	return data
}

// FirstPart returns what a text starts with.
func FirstPart(v *Value) *Value {
	for v.Form == Seq {
		v = v.Args[0]
	}
	return v
}

// Unquoted returns the value under quote and the wrappers that only make it text.
func (v *Value) Unquoted() *Value {
	for v = v.Bare(); v.Form == Quote || v.Form == Trim || v.Form == Indent; {
		v = v.Args[0].Bare()
	}
	return v
}

// IsEncoded reports whether a value is the result of b64enc.
func (v *Value) IsEncoded() bool {
	return v.Form == Unknown && v.Name == "b64enc" && len(v.Args) == 1
}

// MayBeEncoded reports whether b64enc has a part in the value.
func (v *Value) MayBeEncoded() bool { return v.Contains(0, (*Value).IsEncoded) }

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

// OnlyPath returns the one path that some output is made from, or nil. A loop counts for what it ranges over.
func (v *Value) OnlyPath() *values.Node {
	var only *values.Node
	several := false
	v.Search(Variable, func(v *Value) bool {
		if n := v.Node; n != nil {
			for n.InItem && n.Parent != nil {
				n = n.Parent
			}
			several, only = several || only != nil && only != n, n
		}
		several = several || v.Form == Builtin || v.Form == Unknown && v.Name == "" && len(v.Args) == 0
		return !several
	})
	if several {
		return nil
	}
	return only
}

// AppendTextSources adds the paths whose text is part of a string.
func AppendTextSources(paths []*values.Node, text *Value) []*values.Node {
	text.Search(Variable, func(part *Value) bool {
		if !part.Kinds.May(values.String | values.Collection) {
			return false
		}
		if part.Form == Ref && !slices.Contains(paths, part.Node) {
			paths = append(paths, part.Node)
		}
		// A value that only picks a file, or that is hashed or encoded, brings no code.
		return part.Form != Unknown || !strings.HasPrefix(part.Name, ".Files") && !strings.HasSuffix(part.Name, "sum") && part.Name != "b64enc"
	})
	return paths
}

// PrintedRaw returns the map or list among a value's parts whose default Go prints as a text, or nil.
func (v *Value) PrintedRaw(text string) (raw *values.Node) {
	v.Search(Collection, func(part *Value) bool {
		if part.Form == Ref && values.KindOf(part.Node.Default).May(values.Collection) && fmt.Sprint(part.Node.Default) == text {
			raw = part.Node
		}
		return part.Form != YAML && (part.Form != Unknown || !strings.HasSuffix(part.Name, "Json"))
	})
	return raw
}

// IsLookupTest reports whether a guess asks if lookup finds an object, or a field of one.
func (v *Value) IsLookupTest() bool {
	return v.FromLookup() || v.IsResultOf("hasKey") && v.Args[0].FromLookup()
}
