package sym

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartlint/chartlint/analyzers/cond"
	"github.com/chartlint/chartlint/analyzers/funcs"
	"github.com/chartlint/chartlint/analyzers/values"
)

// AnyText stands in a Wording for a part that is not known.
const AnyText = "\x03"

// The marks around the number of a blank.
const blankStart, blankEnd = "\x01", "\x02"

// Wording is what a short text, such as a name, comes to on the paths where When holds. A value that has
// a default counts with that. One that is empty until the user sets it is a blank, which is the same wherever it is printed.
type Wording struct {
	Text string
	When cond.Cond
	// Path is a value whose default is in the text, or nil.
	Path *values.Node
}

// IsExact reports whether the text has no blank and no unknown part.
func (w Wording) IsExact() bool { return !strings.ContainsAny(w.Text, AnyText+blankStart) }

// IsBlank reports whether the text is one blank and nothing else.
func (w Wording) IsBlank() bool {
	return strings.LastIndex(w.Text, blankStart) == 0 && strings.HasSuffix(w.Text, blankEnd)
}

// IsKnown reports whether the text has no unknown part.
func (w Wording) IsKnown() bool { return !strings.Contains(w.Text, AnyText) }

// MayBe reports whether the text can be another, which is known.
func (w Wording) MayBe(text string) bool {
	first, last := strings.Index(w.Text, AnyText), strings.LastIndex(w.Text, AnyText)
	if first < 0 {
		return w.Text == text
	}
	return strings.HasPrefix(text, w.Text[:first]) && strings.HasSuffix(text[first:], w.Text[last+1:])
}

// Speller works out wordings for one name of the release. Unlike Default it follows each branch, also within a call.
type Speller struct {
	domain  *Domain
	release string
	done    map[uint64][]spelt
	blanks  []*values.Node
}

// spelt is a Wording that need not be a string yet.
type spelt struct {
	value any
	when  cond.Cond
	path  *values.Node
}

var anything = []spelt{{value: AnyText, when: cond.True}}

// Speller returns a speller that has remembered nothing yet.
func (d *Domain) Speller(release string) *Speller {
	return &Speller{domain: d, release: release, done: map[uint64][]spelt{}}
}

// Append returns each of some wordings followed by each that a value may print.
func (s *Speller) Append(before []Wording, v *Value) []Wording {
	var joined []Wording
	for _, part := range s.spell(v) {
		for _, w := range before {
			if when := s.domain.Conds.And(w.When, part.when); s.domain.Conds.Possible(when) {
				joined = append(joined, Wording{w.Text + printed(part.value), when, cmp.Or(part.path, w.Path)})
			}
		}
	}
	if len(joined) > MaxCases {
		joined = slices.Clone(before)
		for i := range joined {
			joined[i].Text += AnyText
		}
	}
	return joined
}

// Blanks returns the values whose blanks are in a text.
func (s *Speller) Blanks(text string) []*values.Node {
	var paths []*values.Node
	for strings.Contains(text, blankStart) {
		_, text, _ = strings.Cut(text, blankStart)
		number, _, _ := strings.Cut(text, blankEnd)
		if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(s.blanks) {
			paths = append(paths, s.blanks[i])
		}
	}
	return paths
}

// Show returns a text for a message, with each blank as <path>.
func (s *Speller) Show(text string) string {
	for _, n := range s.Blanks(text) {
		text = strings.ReplaceAll(text, s.blank(n), "<"+n.String()+">")
	}
	return strings.ReplaceAll(text, AnyText, "…")
}

func (s *Speller) blank(n *values.Node) string {
	i := slices.Index(s.blanks, n)
	if i < 0 {
		i, s.blanks = len(s.blanks), append(s.blanks, n)
	}
	return blankStart + strconv.Itoa(i) + blankEnd
}

func printed(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case []any, map[string]any:
		return AnyText
	}
	return fmt.Sprint(value)
}

func (s *Speller) spell(v *Value) []spelt {
	list, ok := s.done[v.hash]
	if !ok {
		if list = anything; v.size <= MaxWalk {
			list = s.workOut(v)
		}
		if len(list) > MaxCases {
			list = anything
		}
		s.done[v.hash] = list
	}
	return list
}

func (s *Speller) workOut(v *Value) []spelt {
	only := func(value any) []spelt { return []spelt{{value: value, when: cond.True}} }
	switch {
	case v.Form == Ref:
		return s.path(v)
	case v.Form == Builtin && v.Name == ReleaseName:
		return only(s.release)
	case v.Form == Choice:
		return s.choice(v.Cond, func(arm int) []spelt { return s.spell(v.Args[arm]) })
	case v.Form == Test:
		return s.choice(v.Cond, func(arm int) []spelt { return only(arm == 0) })
	case v.Form == Print, v.Form == Seq, v.Form == Trim, v.Form == Tpl, v.Form == YAML && v.Args[0].Kinds.Is(values.Scalar):
		return s.apply(v.Args, func(args []any) any {
			var text strings.Builder
			for _, arg := range args {
				text.WriteString(printed(arg))
			}
			if v.Form == Trim {
				return strings.TrimSpace(text.String())
			}
			return text.String()
		})
	case v.IsResultOf("tpl") && len(v.Args) == 2:
		// The second argument is what the default text gave.
		list := slices.Clone(s.spell(v.Args[1]))
		for i := range list {
			list[i].path = cmp.Or(WithoutSpace(v.Args[0]).Node, list[i].path)
		}
		return list
	case v.Form == Unknown:
		if f := funcs.Lookup(v.Name); f != nil && f.Foldable && !v.Has(Lookup|Random) {
			return s.apply(v.Args, func(args []any) any { return foldText(f, args) })
		}
	case !v.Has(Branching | PerItem):
		if value, known := s.domain.Default(v); known {
			return only(value)
		}
	case v.Form == Const:
		return only(v.Const)
	}
	return anything
}

// foldText folds a function. Of an argument that is partly unknown, only a result that keeps that part can be told.
func foldText(f *funcs.Func, args []any) any {
	isUnknown := func(value any) bool {
		text, _ := value.(string)
		return strings.Contains(text, AnyText)
	}
	result, ok := f.Fold(args)
	if !ok || slices.ContainsFunc(args, isUnknown) && !isUnknown(result) {
		return AnyText
	}
	return result
}

func (s *Speller) path(v *Value) []spelt {
	n := v.Node
	switch {
	case n.InItem || v.Has(Braces) || n.Foreign && !n.Declared || n.Kinds.Is(values.Collection):
		return anything
	case n.Kinds == values.Bool:
		return s.choice(s.domain.Truth(v), func(arm int) []spelt { return []spelt{{arm == 0, cond.True, n}} })
	case values.Truth(n.Default):
		return []spelt{{n.Default, cond.True, n}}
	}
	set := s.domain.Truth(v)
	return []spelt{{value: n.Default, when: set.Not()}, {value: s.blank(n), when: set}}
}

// choice joins two arms. A test that is tied to no value, such as whether the name of
// the release contains that of the chart, goes as it does by default.
func (s *Speller) choice(c cond.Cond, arm func(int) []spelt) []spelt {
	conds := s.domain.Conds
	sides := [2]cond.Cond{c, c.Not()}
	var list []spelt
	for i, side := range sides {
		if conds.Cost(side) == cond.Free && conds.Cost(side.Not()) >= cond.Guess {
			return arm(i)
		}
	}
	for i, side := range sides {
		for _, each := range arm(i) {
			each.when = conds.And(each.when, side)
			list = s.add(list, each)
		}
	}
	return list
}

// add adds an alternative to a list that has each scalar once.
func (s *Speller) add(list []spelt, each spelt) []spelt {
	if !s.domain.Conds.Possible(each.when) {
		return list
	}
	for i, other := range list {
		if !values.KindOf(each.value).May(values.Collection|values.Object) && other.value == each.value && other.path == each.path {
			list[i].when = s.domain.Both(other.when.Not(), each.when.Not()).Not()
			return list
		}
	}
	return append(list, each)
}

// apply calls a function for each way in which its arguments can come together.
func (s *Speller) apply(args []*Value, f func([]any) any) []spelt {
	var list []spelt
	plain, steps := make([]any, len(args)), 0
	var pick func(i int, sofar spelt)
	pick = func(i int, sofar spelt) {
		if steps++; !s.domain.Conds.Possible(sofar.when) || steps > MaxWalk {
			return
		}
		if i == len(args) {
			if sofar.value = f(plain); len(printed(sofar.value)) > MaxText {
				sofar.value = AnyText
			}
			list = s.add(list, sofar)
			return
		}
		for _, each := range s.spell(args[i]) {
			plain[i] = each.value
			pick(i+1, spelt{when: s.domain.Conds.And(sofar.when, each.when), path: cmp.Or(each.path, sofar.path)})
		}
	}
	if pick(0, spelt{when: cond.True}); steps > MaxWalk {
		return anything
	}
	return list
}
