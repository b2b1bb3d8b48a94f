package sym

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/values"
)

// Search calls visit on the value and on all that it is built from, each once.
// It skips what has none of the traits, if any are given, and what lies below
// a value for which visit returns false.
func (v *Value) Search(traits Traits, visit func(*Value) bool) {
	if traits != 0 && !v.Has(traits) {
		return
	}
	var seen map[*Value]bool
	if v.size > 16 {
		seen = map[*Value]bool{}
	}
	v.search(traits, seen, visit)
}

func (v *Value) search(traits Traits, seen map[*Value]bool, visit func(*Value) bool) {
	if traits != 0 && !v.Has(traits) || seen[v] {
		return
	}
	if seen != nil {
		seen[v] = true
	}
	if !visit(v) || v.Form == Dict && v.Name != "" {
		return
	}
	for _, arg := range v.Args {
		arg.search(traits, seen, visit)
	}
	for _, entry := range v.Entries {
		entry.Value.search(traits, seen, visit)
	}
}

// Contains reports whether the value, or a part that Search gets to, matches.
func (v *Value) Contains(traits Traits, match func(*Value) bool) (found bool) {
	v.Search(traits, func(part *Value) bool {
		found = found || match(part)
		return !found
	})
	return found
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

// MarksChange reports whether the value holds a checksum, a random text or the release's revision.
func (v *Value) MarksChange() bool {
	return v.Contains(0, func(part *Value) bool { return part.Has(Random) || part.IsChecksum() || part.Name == ReleaseRevision })
}

// MayBeEncoded reports whether b64enc has a part in the value.
func (v *Value) MayBeEncoded() bool { return v.Contains(0, (*Value).IsEncoded) }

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
		return part.Form != Unknown || !strings.HasPrefix(part.Name, FilesName) && !part.IsChecksum() && part.Name != "b64enc"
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
