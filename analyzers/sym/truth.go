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
			if !entry.Value.IsResultOf(ItemName) { // an item is not empty, as in the values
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
