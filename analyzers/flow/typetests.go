package flow

import "github.com/chartlint/chartlint/analyzers/values"

// TellsApart returns, for a call that tests the type of its last argument, the kinds that it tells from
// the others. Where the type's name is not known here, as for kindOf, that is every kind.
func (f *Facts) TellsApart(call *Call) (kinds values.Kind, isTest bool) {
	switch call.Func {
	case "kindOf", "typeOf":
		return values.Any, len(call.Args) == 1
	case "kindIs", "typeIs", "typeIsLike":
		if len(call.Args) != 2 {
			return 0, false
		}
		if name, _ := f.FixedText(call.Args[0]); kindsNamed(name) != 0 {
			return kindsNamed(name), true
		}
		return values.Any, true
	}
	return 0, false
}
