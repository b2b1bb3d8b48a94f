package sym

import (
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/values"
)

// Truth returns the condition that if takes the value as true.
func (d *Domain) Truth(v *Value) cond.Cond {
	v = v.Current()
	if v.truth == 0 {
		v.truth = cond.True + 1 // for a map that holds itself
		v.truth = d.Simple(d.truthOf(v)) + 1
	}
	return v.truth - 1
}

// Assume settles whether an unknown value is true.
func (v *Value) Assume(truth bool) { v.truth = cond.Of(truth) + 1 }

func (d *Domain) truthOf(v *Value) cond.Cond {
	switch v.Form {
	case Const:
		return cond.Of(values.Truth(v.Const))
	case Ref:
		return d.PathTruth(v.Node)
	case Test:
		return v.Cond
	case Dict, List:
		return d.hasEntries(v)
	case Choice:
		return d.either(v.Cond, d.Truth(v.Args[0]), d.Truth(v.Args[1]))
	case Print, Seq, Repeat, Tpl:
		some := cond.False
		for _, part := range v.Args {
			if some = d.Simple(d.Conds.Or(some, d.prints(part))); some == cond.True {
				break
			}
		}
		return some
	case Trim:
		return d.Shows(v.Args[0])
	case Quote:
		return d.IsNil(v.Args[0]).Not()
	case Builtin:
		if v.Name == FilesName {
			return cond.Of(len(v.Entries) > 0)
		}
	case Unknown:
		return d.resultTruth(v)
	}
	return cond.True
}

// prints is the condition that printing the value gives any text. Even nil prints something.
func (d *Domain) prints(v *Value) cond.Cond {
	switch {
	case v.Form == Choice:
		if v.Kinds != values.String {
			return d.either(v.Cond, d.prints(v.Args[0]), d.prints(v.Args[1]))
		}
	case !v.Kinds.May(values.String):
		return cond.True
	}
	return d.Conds.Or(d.Truth(v), d.IsNil(v))
}

// Shows returns the condition that the value leaves more than white space in a finished file.
func (d *Domain) Shows(v *Value) cond.Cond {
	if text, ok := v.Str(); ok {
		return cond.Of(strings.TrimSpace(text) != "")
	}
	switch {
	case v.size > MaxWalk:
		return d.Guess(d.Result("trim", values.String, v))
	case v.Form == Choice:
		return d.either(v.Cond, d.Shows(v.Args[0]), d.Shows(v.Args[1]))
	case v.Form == Print || v.Form == Seq || v.Form == Repeat || v.Form == Indent || v.Form == Trim || v.Form == Tpl:
		some := cond.False
		for _, part := range v.Args {
			if some = d.Simple(d.Conds.Or(some, d.Shows(part))); some == cond.True {
				break
			}
		}
		return some
	case v.Kinds.May(values.String):
		return d.Truth(v)
	}
	return d.IsNil(v).Not()
}

func (d *Domain) hasEntries(v *Value) cond.Cond {
	some := cond.False
	for _, entry := range v.Entries {
		when := entry.When
		if entry.Spread {
			filled := d.Truth(entry.Value)
			if entry.Except != nil && len(d.Members(v)) == 0 && entry.Value.Form == Ref && values.Truth(entry.Value.Node.Default) {
				filled = d.Guess(v) // omit took away every default key
			}
			if entry.Value.Form != Unknown || entry.Value.Name != "item" { // an item is not empty, as in the values
				when = d.Conds.And(when, filled)
			}
		}
		some = d.Simple(d.Conds.Or(some, when))
	}
	return some
}

func (d *Domain) resultTruth(v *Value) cond.Cond {
	switch v.Name {
	case fieldName:
		return d.Conds.And(d.Truth(v.Args[0]), d.Guess(v))
	case "until":
		return d.atLeast(v.Args[0], 1)
	case "int", "int64", "float64", "len":
		if n, _ := counted(v); n != nil {
			return d.equalsNumber(v, 0).Not()
		}
	case "join":
		return d.joinTruth(v)
	case "toJson", "sha256sum", "sha1sum":
		return cond.True
	}
	switch {
	case v.Has(Random) && v.Kinds == values.String && len(v.Args) <= 1 && !v.Has(Lookup):
		return cond.True
	case v.Subject() != nil && v.Name != "tpl":
		return d.Truth(v.Subject())
	case v.Name == "b64enc" || v.Name == "keys" || v.Name == "sortAlpha" || v.Name == "uniq":
		return d.Truth(v.Args[0])
	}
	return d.Guess(v)
}

// joinTruth takes a joined list as true when one of its items is.
func (d *Domain) joinTruth(v *Value) cond.Cond {
	list := v.Args[1]
	if list.Form != List {
		return d.Truth(list)
	}
	some := cond.False
	for _, entry := range list.Entries {
		some = d.Conds.Or(some, d.Conds.And(entry.When, d.Truth(entry.Value)))
	}
	return some
}

// IsNil returns the condition that the value is surely nil. It is False where that is not known.
func (d *Domain) IsNil(v *Value) cond.Cond {
	switch v = v.Current(); {
	case !v.Kinds.May(values.Nil):
		return cond.False
	case v.Form == Const:
		return cond.True
	case v.Form == Ref && !unsampled(v.Node) && !v.Node.Foreign:
		return d.PathPresent(v.Node).Not()
	case v.Form == Choice && v.size <= MaxWalk:
		return d.either(v.Cond, d.IsNil(v.Args[0]), d.IsNil(v.Args[1]))
	case v.Form == Unknown && v.Name == fieldName && v.FromLookup():
		return d.Truth(v.Args[0]).Not()
	}
	return cond.False
}

// FromLookup reports whether the value is the result of lookup, or a field of it.
func (v *Value) FromLookup() bool {
	for v.Form == Unknown && v.Name == fieldName {
		v = v.Args[0]
	}
	return v.Form == Unknown && v.Name == "lookup"
}

// unsampled reports whether a path lies in an item of which the defaults show no example.
func unsampled(n *values.Node) bool {
	for ; n != nil && n.InItem; n = n.Parent {
		if n.IsItem {
			return n.Default == nil
		}
	}
	return false
}

// KindIs is the condition that the value has one of the kinds, as kindIs would answer.
func (d *Domain) KindIs(v *Value, kinds values.Kind) cond.Cond {
	switch v = v.Current(); {
	case v.Kinds&^kinds == 0:
		return cond.True
	case !v.Kinds.May(kinds):
		return cond.False
	case v.Form == Choice && v.size <= MaxWalk:
		return d.either(v.Cond, d.KindIs(v.Args[0], kinds), d.KindIs(v.Args[1], kinds))
	case v.Form == Ref && kinds == values.Nil:
		return d.PathPresent(v.Node).Not()
	case v.Form == Ref:
		return d.Conds.And(d.PathPresent(v.Node), d.pathIs(v.Node, kinds))
	}
	return d.Guess(d.Result("kindIs", values.Bool, d.Constant(KindNames[kinds]), v))
}

// KindNames are reflect's names for the kinds.
var KindNames = map[values.Kind]string{
	values.Nil: "invalid", values.Bool: "bool", values.Int: "int64", values.Float: "float64",
	values.String: "string", values.List: "slice", values.Map: "map",
}

// IsKind returns the condition that the value has one of the kinds, and is not nil.
func (d *Domain) IsKind(v *Value, kinds values.Kind) cond.Cond { return d.KindIs(v, kinds&^values.Nil) }

// Subject returns the text that a function such as trunc or lower only retouches, or nil.
func (v *Value) Subject() *Value {
	if v.Form != Unknown || len(v.Args) == 0 {
		return nil
	}
	switch v.Name {
	case "trunc", "trimSuffix", "trimPrefix", "trimAll", "lower", "upper", "title", "replace", "nospace",
		"camelcase", "snakecase", "kebabcase":
		return v.Args[len(v.Args)-1]
	case "regexReplaceAll", "regexReplaceAllLiteral", "mustRegexReplaceAll", "mustRegexReplaceAllLiteral":
		return v.Args[1]
	}
	return nil
}

// HidesMargins reports whether the value is text whose first and last characters may be white space that the
// analysis cannot see: the output of an unknown template, or indented text that a function has retouched.
func (v *Value) HidesMargins() bool {
	original := v.Original()
	return v.Form == Unknown && (original.Form == Indent || original.Form == Unknown && original.Name == "" && original.Kinds == values.String)
}

// Original returns the value under all the functions that only retouch it, or the value itself.
func (v *Value) Original() *Value {
	for v.Subject() != nil {
		v = v.Subject().Bare()
	}
	return v
}
