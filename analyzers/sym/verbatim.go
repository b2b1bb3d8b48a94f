package sym

import (
	"slices"
	"strings"

	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/values"
)

// The questions of this file hold for any values, not only for those that the chart
// invites: a user who has met a fault may have put a string anywhere to get around it.

// QuotesCleanly reports whether quote keeps the text that YAML reads from a value. It does not for a string
// that may bring quotes or a comment of its own, as any of the user's may, or for what may print as null.
func (v *Value) QuotesCleanly() bool {
	clean := true
	v.Search(0, func(part *Value) bool {
		switch text, isText := part.Str(); {
		case isText:
			clean = clean && text != "" && text == strings.TrimSpace(text) && !strings.Contains(text, " #") && !strings.Contains(text, "\n") &&
				!strings.HasPrefix(text, `"`) && !strings.HasPrefix(text, "'") && text != "null" && text != "~"
		case part.Form == Unknown:
			clean = clean && (part.IsChecksum() || part.isComputedNumberOrBool())
			return false
		case part.Form == Const:
			clean = clean && part.Const != nil
		default:
			clean = clean && slices.Contains([]Form{Builtin, Test, Choice, Print, Seq, Trim}, part.Form)
		}
		return clean
	})
	return clean
}

// MayBeUsersText reports whether a value may be a string of the user's as it was written, with
// whatever spaces and line breaks the user has put in it, and no text of the template's around it.
func (v *Value) MayBeUsersText() bool {
	found, inHelper := false, false
	v.Search(0, func(part *Value) bool {
		switch part.Form {
		case Ref:
			found = true
		case Unknown:
			found = found || !part.isComputedNumberOrBool() && !part.Has(FileText) && part.Name != "toJson" && part.Name != "b64enc" && !part.IsChecksum()
		case Seq:
			return !slices.ContainsFunc(part.Args, func(piece *Value) bool {
				text, _ := piece.Bare().Str()
				return strings.TrimSpace(text) != ""
			})
		case YAML:
			// A helper may have a branch that prints a string as it is, which the walk leaves out for a map.
			found = found || inHelper && part.Args[0].Has(Variable)
		case Choice, Print, Repeat, Indent, Trim, Tpl:
			inHelper = inHelper || part.Form == Print && part != v
			return !found
		}
		return false
	})
	return found
}

// isComputedNumberOrBool reports whether the value comes from a function that gives a number or a boolean for any argument.
func (v *Value) isComputedNumberOrBool() bool {
	f := funcs.Lookup(v.Name)
	return v.Form == Unknown && f != nil && f.Result.Is(values.Number|values.Bool)
}
